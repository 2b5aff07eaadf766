"""Columns of text, which are read one after the other, as against a table's, which are read across."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median
from typing import Literal

from tool_library.documents.pdf.charts import Chart
from tool_library.documents.pdf.geometry import Box
from tool_library.documents.pdf.lines import RIGHT_TO_LEFT, Line, Phrase, lines_of

_WORDY = 4
_DEEPEST = 12
_MOST_GUTTERS = 12


@dataclass(eq=False, slots=True)
class Inset(Box):
    """A part of the page that is read as a whole: a table, a ruled column of text, a chart or a picture."""

    phrases: list[Phrase]
    table: Literal["ruled", "tagged"] | None = None
    chart: Chart | None = None


Row = Line | Inset


def in_reading_order(phrases: Sequence[Phrase], insets: Sequence[Inset], depth: int = 0) -> Iterator[list[Row]]:
    """Each column of text, from its top down."""
    rows: list[Row] = sorted([*lines_of(phrases), *insets], key=lambda row: (row.top, row.left))
    found = [(x, run) for x in _gutters(rows) for run in _runs(rows, x)] if depth < _DEEPEST else []
    if not found:
        yield from [rows] if rows else []
        return
    x, run = max(found, key=lambda pair: (round((pair[1][-1].bottom - pair[1][0].top) / 30), -pair[0]))
    start, within = rows.index(run[0]), _items(run)
    sides = [[item for item in within if item.x < x], [item for item in within if item.x >= x]]
    if 2 * sum(isinstance(item, Phrase) and bool(RIGHT_TO_LEFT.search(item.text)) for item in within) > len(within):
        sides.reverse()
    for part in (_items(rows[:start]), *sides, _items(rows[start + len(run) :])):
        own = [item for item in part if isinstance(item, Phrase)]
        yield from in_reading_order(own, [item for item in part if isinstance(item, Inset)], depth + 1)


def flows(phrases: Sequence[Phrase]) -> bool:
    """Whether these lines are running text, in which a sentence goes on from each to the next."""
    if len(phrases) < 3 or median(phrase.length for phrase in phrases) < _WORDY - 1:
        return False
    goes_on = sum(phrase.text[0].isalpha() and not phrase.text[0].isupper() for phrase in phrases[1:])
    widths = sorted(phrase.width for phrase in phrases)
    return goes_on > 0.3 * len(phrases) and median(widths) > 0.7 * widths[int(0.9 * (len(widths) - 1))]


def _items(rows: Sequence[Row]) -> list[Phrase | Inset]:
    return [item for row in rows for item in (row.phrases if isinstance(row, Line) else [row])]


def _gutters(rows: Sequence[Row]) -> list[float]:
    """Just left of where several lines of words begin, or where anything begins beside such lines."""
    lines = [row for row in rows if isinstance(row, Line)]
    wordy = [phrase for line in lines for phrase in line.phrases if phrase.length >= _WORDY - 1]
    if len(wordy) < 3:
        return []
    first_end = min(phrase.right for phrase in wordy)
    starts = Counter(round(phrase.left) for phrase in wordy if phrase.left > first_end)
    starts.update(round(b.left) for line in lines for a, b in pairwise(line.phrases) if a.length >= _WORDY > b.length)
    ends = Counter(round(phrase.right) for phrase in wordy)
    places = [(times, x - 2.5) for x, times in starts.items()] + [(times, x + 2.5) for x, times in ends.items()]
    last_start = max(item.left for item in _items(rows))
    return [x for times, x in sorted(places, reverse=True) if times > 1 and x < last_start][:_MOST_GUTTERS]


def _runs(rows: Sequence[Row], x: float) -> Iterator[list[Row]]:
    """The stretches that `x` parts into columns. Nothing crosses it there, and no table's rows reach over it."""
    bound = [isinstance(row, Line) and _is_bound(row, x) for row in rows]
    is_table = [
        here and (above or below)
        for above, here, below in zip([False, *bound], bound, [*bound[1:], False], strict=False)
    ]
    is_clear = [not any(item.left < x < item.right for item in _items([row])) for row in rows]
    for is_open, places in groupby(range(len(rows)), key=lambda at: is_clear[at] and not is_table[at]):
        own = list(places)
        run, around = [rows[at] for at in own], is_table[max(0, own[0] - 1) : own[-1] + 2]
        run = _without_sequel(run, x) if is_open else run
        if is_open and _has_columns(run, x, touches_table=any(around)):
            yield run


def _without_sequel(run: list[Row], x: float) -> list[Row]:
    """Short lines that follow the columns do not cross the gutter either, but they are drawn after both."""
    rights, before = list[int](), 0
    for at, row in enumerate(run):
        left, right = _beside(row, x) if isinstance(row, Line) else (None, None)
        if left and not right and len(rights) > 2 and before < rights[-3] <= rights[-1] < left.first:
            return run[:at]
        rights, before = rights + ([right.first] if right else []), left.first if left else before
    return run


def _beside(line: Line, x: float) -> tuple[Phrase | None, Phrase | None]:
    left = next((phrase for phrase in reversed(line.phrases) if phrase.x < x), None)
    return left, next((phrase for phrase in line.phrases if phrase.x >= x), None)


def _is_bound(line: Line, x: float) -> bool:
    left, right = _beside(line, x)
    if not (left and right):
        return False
    is_next = right.first - left.last == 1 or left.first - right.last == 1
    return is_next and min(left.length, right.length) < _WORDY - 1


def _has_columns(run: Sequence[Row], x: float, touches_table: bool) -> bool:
    lines = [row for row in run if isinstance(row, Line)]
    pairs = [_beside(line, x) for line in lines]
    left, right = [pair[0] for pair in pairs if pair[0]], [pair[1] for pair in pairs if pair[1]]
    insets = {row.x < x for row in run if isinstance(row, Inset)}
    if (flows(left) and False in insets and len(right) < 3) or (flows(right) and True in insets and len(left) < 3):
        return True
    if min(len(left), len(right)) < 1 or max(len(left), len(right)) < 3:
        return False
    phrases = sorted((phrase for line in lines for phrase in line.phrases), key=lambda phrase: phrase.first)
    crossings = sum((one.x < x) != (other.x < x) for one, other in pairwise(phrases))
    if crossings > min(5, len(lines) // 6 + 1):
        # Drawn across the page: line by line it may be prose, but cell by cell it is a table.
        return flows(left) and flows(right) and crossings > 1.4 * min(len(left), len(right))
    if flows(left) != flows(right):
        # Or it is a table's column of long cells.
        if touches_table or crossings > 1 + 2 * (len(lines) > 15) or min(len(left), len(right)) < 2:
            return False
        other = right if flows(left) else left
        side = [phrase for phrase in phrases if (phrase.x < x) == (other is left)]
        return max(phrase.right for phrase in side) - min(phrase.left for phrase in side) > 7 * other[0].size
    return flows(left) or min(median(phrase.length for phrase in side) for side in (left, right, phrases)) >= _WORDY
