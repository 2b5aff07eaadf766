"""Words as lines, and each line as the phrases that wide gaps or rules part it into."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from tool_library.documents import inline
from tool_library.documents.blocks import tick
from tool_library.documents.pdf.geometry import Box, around
from tool_library.documents.pdf.words import UNKNOWN, Word

BULLET = re.compile(rf"[-–•·▪◦‣●○■□➢►*o{UNKNOWN}]")
NUMBERING = re.compile(r"\(?(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{1,5})[.)]|\d{1,2}(?:\.\d{1,2}){1,4}\.?")
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdcf\ufe70-\ufefc]")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u9fff\uff00-\uffef]")
_FIXED_WIDTH = re.compile(rb"courier|mono|consol", re.IGNORECASE)


@dataclass(eq=False, slots=True)
class Phrase(Box):
    words: list[Word]
    text: str
    size: float
    first: int
    last: int
    """The first and last of its words in the order of drawing."""

    @property
    def is_bold(self) -> bool:
        return all(word.pen.is_bold or not word.text[0].isalnum() for word in self.words) and self.words[0].pen.is_bold

    @property
    def length(self) -> int:
        """In words, or what amounts to them in a script without spaces."""
        return self.text.count(" ") + 1 + (0 if self.text.isascii() else len(_UNSPACED.findall(self.text)) // 3)


@dataclass(eq=False, slots=True)
class Line(Box):
    phrases: list[Phrase]
    size: float

    @property
    def text(self) -> str:
        """Phrases that stand far apart stay apart, so that two figures never read as one."""
        parts = [self.phrases[0].text]
        for before, phrase in pairwise(self.phrases):
            is_far = phrase.left - before.right > 2.5 * self.size and not before.text.endswith(":")
            meet = before.text[-1].isdigit() and phrase.text[0].isdigit()
            parts += [" | " if is_far or meet else " ", phrase.text]
        return "".join(parts)


def phrase_of(words: list[Word]) -> Phrase:
    """`words` go from left to right."""
    runs: list[inline.Run] = []
    is_backward = not all(word.text.isascii() for word in words) and any(RIGHT_TO_LEFT.search(w.text) for w in words)
    ordered = _right_to_left(words) if is_backward else words
    for before, word in zip([None, *ordered], ordered, strict=False):
        if before and -word.overlap(before) > (0.02 if word.follows_space else 0.13) * max(
            word.pen.size, before.pen.size
        ):
            runs.append((" ", word.style if word.style == before.style else ""))
        elif before and word.overlap(before) > 0.5 * min(word.width, before.width) and len(word.text + before.text) > 2:
            runs.append((" ", ""))  # One is printed over the other.
        runs.append((word.text, word.style))
    box, orders, text = around(words), [word.order for word in words], inline.joined(runs)
    size = max(words, key=lambda word: (not word.style, len(word.text))).pen.size
    return Phrase(box.left, box.top, box.right, box.bottom, words, text, size, min(orders), max(orders))


def line_of(phrases: list[Phrase]) -> Line:
    longest = max(phrases, key=lambda phrase: len(phrase.text))
    baseline = max(longest.words, key=lambda word: (not word.style, len(word.text))).baseline
    top, bottom = baseline - 0.8 * longest.size, baseline + 0.2 * longest.size
    return Line(phrases[0].left, top, max(phrase.right for phrase in phrases), bottom, phrases, longest.size)


def phrases_in(words: Sequence[Word], down: Sequence[Box]) -> list[Phrase]:
    """`down` are the page's vertical rules."""
    has_spaces = sum(word.follows_space for word in words) > max(1, len(words) / 50)
    down = sorted(down, key=lambda rule: rule.x)
    places, phrases = [rule.x for rule in down], []

    def is_ruled(before: Word, word: Word) -> bool:
        near = down[
            bisect_left(places, max(before.x, before.right - 2)) : bisect_left(places, min(word.x, word.left + 2))
        ]
        return any(rule.top < word.y < rule.bottom for rule in near)

    for level in _levels([word for word in words if not word.is_turned]):
        held, starts_line = level[:1], True
        for word in level[1:]:
            if word.text == held[-1].text and abs(word.left - held[-1].left) < 0.1 * word.pen.size:
                continue  # Drawn twice, to look bold.
            is_led = len(held) == 1 and held[0].pen.cell is word.pen.cell and _leads(held[0], word, starts_line)
            is_apart = not is_led and _is_gap(held[-1], word, has_spaces)
            if is_apart or (down and is_ruled(held[-1], word)):
                phrases.append(phrase_of(held))
                held, starts_line = [], word.order - held[-1].order > 40
            held.append(word)
        phrases.append(phrase_of(held))
    return phrases


def turned_phrases(words: Sequence[Word]) -> list[Phrase]:
    """Text that runs another way than the rest, such as a narrow column's name or a watermark."""
    groups: list[list[Word]] = []
    for word in (word for word in words if word.is_turned):
        last = groups[-1][-1] if groups else None
        gap = max(-word.overlap(last), word.top - last.bottom, last.top - word.bottom) if last else 0
        goes_on = (
            last and last.pen.turns == word.pen.turns and word.order == last.order + 1 and gap < 0.6 * word.pen.size
        )
        groups += [] if goes_on else [[]]
        if goes_on and (gap > 0.13 * word.pen.size or word.follows_space):
            word.text = f" {word.text}"
        groups[-1].append(word)
    phrases = []
    for group in groups:
        box, text, first = around(group), "".join(word.text for word in group), group[0]
        phrases.append(
            Phrase(box.left, box.top, box.right, box.bottom, group, text, first.pen.size, first.order, group[-1].order)
        )
    return phrases


def lines_of(phrases: Sequence[Phrase]) -> list[Line]:
    """From the top down."""
    levels: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=_baseline):
        if not levels or _baseline(phrase) - _baseline(levels[-1][0]) > 0.35 * min(phrase.size, levels[-1][0].size):
            levels.append([])
        levels[-1].append(phrase)
    return [line_of(sorted(level, key=lambda phrase: phrase.left)) for level in levels]


def _baseline(phrase: Phrase) -> float:
    words = phrase.words
    return (words[0] if not words[0].style else words[-1] if not words[-1].style else words[len(words) // 2]).baseline


def _is_gap(before: Word, word: Word, has_spaces: bool) -> bool:
    gap = (word.left - before.right) / max(word.pen.size, before.pen.size)
    if word.pen.cell and before.pen.cell and word.pen.cell is not before.pen.cell:
        return True
    if gap < (0.2 if word.pen.content == before.pen.content or word.style or before.style else 0.12):
        return False
    if word.pen is before.pen and word.follows_space:  # Justified text stretches its spaces.
        return gap > 1.7 or (gap > 1.1 and bool(word.text[-1].isdigit() or _FIXED_WIDTH.search(word.pen.font)))
    is_next = abs(word.order - before.order) < 2
    is_unspaced = has_spaces and not word.follows_space and not RIGHT_TO_LEFT.search(word.text + before.text)
    return gap > (0.95 if is_next else 0.45) or (is_unspaced and word.pen is not before.pen)


def _leads(sign: Word, word: Word, starts_line: bool) -> bool:
    """A currency's sign belongs to its figure, and a bullet or a clause's number to its text."""
    gap = (word.left - sign.right) / word.pen.size
    if sign.text in (tick(True), tick(False)):
        return gap < 1.6
    if sign.text in ("$", "€", "£", "¥"):
        return gap < 8 and word.text.lstrip("(-")[:1].isdigit() and word.order == sign.order + 1
    if gap > 3.5 or not starts_line or word.text.lstrip("($€£-")[:1].isdigit():
        return False
    is_heading = sign.text.isdigit() and len(sign.text) < 3 and sign.pen.is_bold and word.pen.is_bold and gap < 1.6
    return is_heading or bool(BULLET.fullmatch(sign.text) or NUMBERING.fullmatch(sign.text))


def _levels(words: list[Word]) -> list[list[Word]]:
    """The words on each baseline from left to right, with those that are raised above it or lowered below it."""
    for at, word in enumerate(words):
        for other in (*words[max(0, at - 1) : at], *words[at + 1 : at + 2]) if not word.style else ():
            _attach(word, other, is_leading=other.order > word.order)
    levels: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.baseline):
        if not levels or word.baseline - levels[-1][0].baseline > 0.2 * min(word.pen.size, levels[-1][0].pen.size):
            levels.append([])
        levels[-1].append(word)
    return [sorted(level, key=lambda word: word.left) for level in levels]


def _attach(word: Word, other: Word, is_leading: bool) -> None:
    """`other` was drawn just before `word`, or just after."""
    if word.pen is other.pen and other.style in ("raised", "lowered") and not is_leading:
        word.style, word.baseline = other.style, other.baseline
    if word.style or word.baseline == other.baseline:
        return
    size = other.pen.size
    if other.style in ("raised", "lowered"):
        is_alike = abs(word.top - other.top) < 0.1 * size and abs(word.pen.size - size) < 0.1 * size
        if is_alike and not is_leading and -word.overlap(other) < 0.5 * size:
            word.style, word.baseline = other.style, other.baseline
        return
    rise, gap = (other.baseline - word.baseline) / size, -word.overlap(other) / size
    is_small = word.pen.size < 0.93 * size
    if not -0.3 < gap < (0.9 if is_leading else 0.35) or word.pen.size > 1.01 * size or word.pen.size < 0.35 * size:
        return
    if 0.15 < rise < 0.75 and (is_small or (len(word.text) < 4 and not is_leading and gap < 0.15)):
        word.style, word.baseline = "raised", other.baseline
    elif -0.55 < rise < -0.08 and is_small and not is_leading:
        word.style, word.baseline = "lowered", other.baseline


def _right_to_left(words: list[Word]) -> list[Word]:
    """Latin words and figures within such a line still go from left to right."""
    runs: list[list[Word]] = []
    for word in words:
        is_latin = not RIGHT_TO_LEFT.search(word.text) and any(map(str.isalnum, word.text))
        runs += [] if is_latin and runs and runs[-1][-1].text.isascii() and runs[-1][-1].text[-1].isalnum() else [[]]
        runs[-1].append(word)
    return [word for run in reversed(runs) for word in run]
