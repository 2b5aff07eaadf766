"""Telling a text's language, and what follows from it: stems, stop words and compounds.

A language goes by the name of its Snowball stemmer.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

from tool_library.search.words import folded, spellings

# By script, then by ISO 639-1 code. The first of a script is taken wherever it is plausible.
# fmt: off
LANGUAGES = {
    "LATIN": {
        "en": "english", "bs": "serbian", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german",
        "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque", "fi": "finnish", "fr": "french",
        "ga": "irish", "hr": "serbian", "hu": "hungarian", "id": "indonesian", "it": "italian", "lt": "lithuanian",
        "nl": "dutch", "nn": "norwegian", "no": "norwegian", "pl": "polish", "pt": "portuguese", "ro": "romanian",
        "sr": "serbian", "st": "sesotho", "sv": "swedish", "tr": "turkish",
    },
    "CYRILLIC": {"ru": "russian", "sr": "serbian", "uk": "ukrainian"},
    "ARABIC": {"ar": "arabic", "fa": "persian"},
    "DEVANAGARI": {"hi": "hindi", "ne": "nepali"},
    "ARMENIAN": {"hy": "armenian"},
    "GREEK": {"el": "greek"},
    "HEBREW": {"he": "yiddish"},
    "TAMIL": {"ta": "tamil"},
}
# fmt: on
COMPOUNDING = frozenset({"danish", "dutch", "estonian", "finnish", "german", "hungarian", "norwegian", "swedish"})
LEFT_OUT = {
    "english": frozenset(
        "a an and are as at be by did do does for from has have how i in is it many much of on or s "  # noqa: SIM905
        "that the there to was were what when where which who with".split()
    ),
    "russian": frozenset(
        "а в во где для до же за и из к как какая какой когда кто ли на о об от по при с сколько у что это".split()  # noqa: SIM905
    ),
}
_MARGIN = 20  # In log probability. A sentence mostly sets its language further apart than this, and a few names do not.
_MOST_PLAUSIBLE = 3


def plausible(script: str, words: Sequence[str]) -> list[str]:
    """The languages that these words of one script may be in, likeliest first."""
    candidates = LANGUAGES[script]
    usual = next(iter(candidates.values()))
    if len(candidates) == 1:
        return [usual]
    import py3langid  # type: ignore[import-untyped]

    ranked = [(candidates[code], score) for code, score in py3langid.rank(" ".join(words)) if code in candidates]
    close = [language for language, score in ranked if score >= ranked[0][1] - _MARGIN]
    return list(dict.fromkeys([*close[:_MOST_PLAUSIBLE], *[usual] * (usual in close)]))


@lru_cache(maxsize=200_000)
def stems(word: str, language: str) -> frozenset[str]:
    """A stemmer needs the accents, which a query may lack. So each spelling is stemmed, and then folded."""
    import snowballstemmer

    stemmer = snowballstemmer.stemmer(language)  # It keeps state, so threads cannot share one.
    return frozenset(folded(stemmer.stemWord(spelling) or spelling) for spelling in spellings(word))


def query_stems(word: str, language: str) -> frozenset[str]:
    """Many stemmers cut a word's bare form further than they cut its other forms, so both depths are tried."""
    own = stems(word, language)
    if language == "english":
        return own
    further = {again for stem in own for again in stems(stem, language) if len(again) >= len(stem) - 2}
    return own | further | {folded(word)}


def is_left_out(word: str, language: str) -> bool:
    return word in LEFT_OUT.get(language, ())


def is_stop_word(word: str, language: str) -> bool:
    """Such a word counts for little. It is not left out, since the published lists hold words such as "days"."""
    return any(word in listed for listed in LEFT_OUT.values()) or folded(word) in _stop_words(language)


@cache
def _stop_words(language: str) -> frozenset[str]:
    if language in LEFT_OUT:
        return frozenset()
    import stopwordsiso

    codes = [code for script in LANGUAGES.values() for code, name in script.items() if name == language]
    return frozenset(map(folded, stopwordsiso.stopwords(codes)))
