"""The rows of dots that lead the eye from a name to its figure. They are a gap between two cells."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from tool_library.documents.pdf.words import Word

_SIGNS = ".…_·"
_LEADER = re.compile(rf"([^{_SIGNS}].*?)??[{_SIGNS}]{{4,}}+(.*)")


def without_leaders(words: Sequence[Word]) -> Iterator[Word]:
    is_led = False
    for is_dots, together in groupby(words, key=lambda word: not word.text.strip(_SIGNS)):
        held = list(together)
        if is_dots and sum(len(word.text) for word in held) > 3:
            is_led = True
            continue
        for word in held:
            word.follows_space, is_led = word.follows_space and not is_led, False
            found = len(word.text) > 4 and not word.is_turned and _LEADER.fullmatch(word.text)
            yield from _ends(word, found[1], found[2]) if found else [word]


def _ends(word: Word, start: str | None, end: str) -> Iterator[Word]:
    """Their widths are not known, only that a letter is about twice as wide as a dot."""
    letters = len(start or "") + len(end)
    each = 2 * word.width / (len(word.text) + letters)
    if start:
        yield replace(word, text=start, right=word.left + each * len(start))
    if end:
        yield replace(word, text=end, left=word.right - each * len(end), follows_space=False)
