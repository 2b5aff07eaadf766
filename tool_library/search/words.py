"""Cutting text into words, and folding their spellings. SQLite's own tokenizers do this for few scripts."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

_LONGEST_WORD = 60
_CJK = "\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_SOUTHEAST_ASIAN = "\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3"  # Thai, Lao, Burmese and Khmer.
# Joiners, selectors, and the vowel marks that Hebrew and Arabic are mostly written without.
_OPTIONAL = re.compile(
    "[\xad\u200c\u200d\u2060\ufe00-\ufe0f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u0652\u0670]|(?<=i)\u0307"
)
_RAISED = re.compile(r"(?<=\d)(?=[⁰¹²³⁴-⁹¼-¾⅐-⅞])")
_GROUPED_FIGURE = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([,.'’ ])(?:\d{2,3}\1){0,6}\d{3}(?!\d)")
_ACCENTS = re.compile("[\u0300-\u036f\u0653-\u0655]")
_LETTERS = str.maketrans("øłđðħŧıŋيىكة", "olddhtinییکه") | str.maketrans({"æ": "ae", "œ": "oe", "þ": "th"})
_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def words(text: str, *, is_query: bool = False) -> list[str]:
    """In lower case. A figure such as 2,248 is there both in parts and whole."""
    plain = unicodedata.normalize("NFKC", _RAISED.sub(" ", text)).casefold()
    plain = _OPTIONAL.sub("", plain).replace("ё", "е").replace("\u0301", "")
    plain = re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), plain)
    found: list[str] = []
    for cjk, southeast_asian, word in _patterns()[0].findall(plain):
        if word:
            found.append(word[:_LONGEST_WORD])
        else:
            found += _ngrams(cjk or southeast_asian, 2 if cjk else 3, is_query)
    return found + [re.sub(r"\D", "", figure[0]) for figure in _GROUPED_FIGURE.finditer(plain)]


def spellings(word: str) -> set[str]:
    """As it is written, and as it is typed on a keyboard that lacks its letters."""
    return {word, folded(word), folded(word.translate(_DIGRAPHS))}


def folded(word: str) -> str:
    if word.isascii() or script_of(word) == "CYRILLIC":  # There, й is a letter of its own.
        return word
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", bare).translate(_LETTERS)


@lru_cache(maxsize=100_000)
def script_of(word: str) -> str:
    """As Unicode names it, such as LATIN. A figure has none."""
    return next((unicodedata.name(letter, "").partition(" ")[0] for letter in word if letter.isalpha()), "")


def _ngrams(run: str, longest: int, is_query: bool) -> Iterator[str]:
    """For scripts without spaces. A query takes the longest it has, so the shorter are there for short words."""
    letters = _patterns()[1].findall(run)
    longest = min(longest, len(letters))
    for size in range(longest if is_query else 1, longest + 1):
        yield from ("".join(letters[start : start + size]) for start in range(len(letters) - size + 1))


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Of a word, and of a letter. To `re`, a combining mark is no part of either."""
    marks = "".join(char for char in map(chr, range(0x300, 0xAC00)) if unicodedata.category(char)[0] == "M")
    letters = rf"[^\W_{_CJK}{_SOUTHEAST_ASIAN}]+"
    word = rf"([{_CJK}]+)|([{_SOUTHEAST_ASIAN}]+)|({letters}(?:[{marks}]+(?:{letters})?)*)"
    return re.compile(word), re.compile(f".[{marks}]*")
