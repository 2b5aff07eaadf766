"""Joining lines that were only wrapped, and the words that were broken over them."""

import re
from collections.abc import Callable, Iterable

_BROKEN = "\ufdd4"  # Stands for a hyphen at the end of a line, until the whole document can say what it is.
_BREAK = re.compile(rf"(?<![^\W\d_])([^\W\d_]+){_BROKEN}([^\W\d_]+)")
_WORD = re.compile(rf"[^\W\d_]+(?:[-{_BROKEN}][^\W\d_]+)*")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u9fff\uff00-\uffef]{2}")
_ADDRESS = re.compile(r"@|://|www\.|\w\.\w+/")
_KEEP_THEIR_HYPHEN = frozenset(
    ["self", "non", "well", "anti", "half", "full", "part", "long", "short", "third", "cross"]
)
_JOINING_WORDS = frozenset(["and", "or", "to", "und", "oder", "bzw", "en", "of", "och", "eller", "og"])


def unwrapped(lines: Iterable[str]) -> str:
    parts: list[str] = []
    for line in lines:
        if parts:
            last, first = parts[-1].rpartition(" ")[2], line.partition(" ")[0]
            parts[-1] = parts[-1].removesuffix(last) + _ending(last, first)
        parts.append(line)
    return "".join(parts)


def mender(texts: Iterable[str]) -> Callable[[str], str]:
    """A broken word is spelt as the document spells it elsewhere."""
    known: set[str] = set()
    for text in texts:
        known.update(_WORD.findall(text.lower()))

    def mended(found: re.Match[str]) -> str:
        start, end = found[1].lower(), found[2].lower()
        are_words = min(len(start), len(end)) > 3 and start in known and end in known
        keeps = f"{start}-{end}" in known or are_words or (start in _KEEP_THEIR_HYPHEN and len(end) > 3)
        return f"{found[1]}{'-' * (keeps and start + end not in known)}{found[2]}"

    return lambda text: _BREAK.sub(mended, text).replace(_BROKEN, "") if _BROKEN in text else text


def _ending(last: str, first: str) -> str:
    """A line's last word, with whatever parts it from the next line's first."""
    is_address = _ADDRESS.search(last + first)
    if len(last) > 1 and last[-1] in "-‐–" and first.rstrip(".") not in _JOINING_WORDS:
        is_broken = last[-1] != "–" and last[-2].isalpha() and (first[:1].islower() or (last + first).isupper())
        is_compound = is_address or "-" in last[:-1] or any(map(str.isdigit, last + first))
        return f"{last[:-1]}{_BROKEN}" if is_broken and not is_compound else last
    goes_on = is_address and (last.endswith(("/", "@", "www.")) or first.startswith(("@", ".", "/")))
    return last if goes_on or _UNSPACED.fullmatch(last[-1:] + first[:1]) else f"{last} "
