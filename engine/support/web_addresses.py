"""Finding web addresses in text, in a form in which two can be compared word for word."""

import re
from collections.abc import Iterator

_WORD = re.compile(r"[^\s<>\"`|“”«»「」，。、；！？（）]+")
_SCHEME = re.compile(r"(https?://|mailto:)", re.I)
_HOST = re.compile(r"([\w.+-]+@)?([\w-]+\.)+[^\W\d_]{2,}(:\d+)?([/?#]|$)|(localhost|[\d.]{7,15}):\d+")
_OPENERS, _CLOSERS = "([{'‘*_", ".,;:!?)]}'’*_"
_LONGEST = 4_000


def comparable(address: str) -> str:
    """People leave out the scheme and the last slash. Any other difference could carry text."""
    found = _SCHEME.match(address)
    return address[found.end() if found else 0 :].removesuffix("/")


def addresses_in(text: str) -> set[str]:
    words = (word for word in _WORD.findall(text.replace("](", " ")) if len(word) <= _LONGEST)
    return {comparable(address) for word in words if "." in word or ":" in word for address in _readings(word)}


def _readings(word: str) -> Iterator[str]:
    """A full stop or a bracket at the end may be the sentence's, or the address's own."""
    scheme = _SCHEME.search(word)
    word = word[scheme.start() :] if scheme else word.lstrip(_OPENERS)
    shortest = len(word.rstrip(_CLOSERS))
    # Chinese and Japanese put no space after an address.
    readings = [word[:end] for end in range(shortest, min(shortest + 3, len(word)) + 1)]
    readings += [re.split(r"[\u3000-\u9fff]", word)[0]]
    return (reading for reading in readings if scheme or _HOST.match(reading))
