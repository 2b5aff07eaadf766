"""Placing the phrases of a table that has no rules between its columns."""

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise

from tool_library.documents.grid import is_figure
from tool_library.documents.pdf.aligned import columns_of, parted_at
from tool_library.documents.pdf.artwork import Artwork
from tool_library.documents.pdf.cells import Grid, columns_under, grid_of
from tool_library.documents.pdf.geometry import Box, around, distinct
from tool_library.documents.pdf.lines import Line
from tool_library.documents.pdf.rows import Entries, Entry, header_lines


def aligned_grid(lines: Sequence[Line], art: Artwork) -> Grid:
    columns, box = columns_of(lines), around(lines)
    across = [rule for rule in art.across if rule.overlap(box) > 0 and box.top < rule.y < box.bottom]
    floors = distinct(rule.y for rule in across if rule.overlap(box) > 0.7 * box.width)
    placed = [
        [
            Entry(p, columns_under(p, columns), bisect(floors, line.y), is_figure(p.text))
            for p in parted_at(line, columns).phrases
        ]
        for line in lines
    ]
    spread_names(placed, header_lines(placed), columns, across)
    return grid_of(placed, columns, {})


def spread_names(lines: Sequence[Entries], depth: int, columns: Sequence[Box], across: Sequence[Box]) -> None:
    """A name over several columns is seldom as wide as they are. `depth` lines are the header."""
    for at, (upper, lower) in enumerate(pairwise(lines[:depth]), 1):
        before = [entry.columns for entry in upper]
        _spread_by_rules_and_repeats(upper, lower, columns, across)
        if before == [entry.columns for entry in upper]:
            _spread_by_place(upper, lower, _rooms(lines[at:], columns), at == 1)


def _spread_by_rules_and_repeats(upper: Entries, lower: Entries, columns: Sequence[Box], across: Sequence[Box]) -> None:
    groups = [entry for entry in upper if entry.columns.start]
    named = [entry for entry in lower if entry.columns.start]
    texts = [entry.phrase.text for entry in named]
    for entry in groups:
        phrase = entry.phrase
        rules = [rule for rule in across if phrase.y < rule.y < lower[0].phrase.y and rule.left < phrase.x < rule.right]
        covered = [at for at, column in enumerate(columns) if rules and rules[0].left < column.x < rules[0].right]
        if covered and sum(rules[0].overlap(other.phrase) > 0 for other in upper) == 1 and covered[0]:
            entry.columns = range(covered[0], covered[-1] + 1)
    repeated = [at for at, text in enumerate(texts) if texts.count(text) == len(groups) > 1]
    if len(repeated) > len(groups) and repeated[-1] - repeated[0] + 1 == len(repeated):
        size = len(repeated) // len(groups)
        for entry, start in zip(groups, repeated[::size], strict=False):
            entry.columns = range(named[start].columns.start, named[start + size - 1].columns.stop)


def _spread_by_place(upper: Entries, lower: Entries, rooms: Sequence[Box], is_top: bool) -> None:
    """A name that is only broken over two lines is in line with its second half."""
    named = {at: entry.phrase for entry in lower for at in entry.columns if at}
    # Where names start on the top line, one that starts lower must be under another.
    hangs = is_top and upper[0].columns.start == 0 < lower[0].columns.start
    for entry in (entry for entry in upper if entry.columns.start in named):
        phrase, own, below = entry.phrase, entry.columns, named[entry.columns.start]
        free = named.keys() - {at for other in upper if other is not entry for at in other.columns}
        first = next(at for at in range(own.start, -1, -1) if at - 1 not in free)
        last = next(at for at in range(own.stop, len(rooms) + 1) if at not in free)
        is_in_line = min(abs(phrase.right - below.right), abs(phrase.x - below.x)) < 1.5
        if abs(phrase.left - below.left) < 1.5:
            entry.columns = range(own.start, last) if hangs else own
        elif hangs or not (is_in_line or phrase.last + 1 == below.first):
            spans = [range(a, b) for a in range(first, own.start + 1) for b in range(own.stop, last + 1)]
            misses = {span: abs((rooms[span[0]].left + rooms[span[-1]].right) / 2 - phrase.x) for span in spans}
            wide = [span for span in spans if len(span) > 1 and misses[span] < 1.5 * phrase.size + misses[own] / 2]
            is_alone = hangs and not any(other.columns.start in named for other in upper if other is not entry)
            entry.columns = range(first, last) if is_alone else min(wide, key=misses.__getitem__, default=own)


def _rooms(lines: Sequence[Entries], columns: Sequence[Box]) -> list[Box]:
    """How far each column's cells reach. The gap between two belongs to the one whose text is ragged on that side."""
    held: list[list[Box]] = [[] for _ in columns]
    for entry in (entry for line in lines for entry in line if len(entry.columns) == 1):
        held[entry.columns.start].append(entry.phrase)
    boxes = [around(own or [column]) for own, column in zip(held, columns, strict=True)]
    edges = [boxes[0].left]
    for at, (one, other) in enumerate(pairwise(boxes)):
        ends_flush = all(one.right - box.right < 1 for box in held[at])
        starts_flush = all(box.left - other.left < 1 for box in held[at + 1])
        share = 0.5 if ends_flush == starts_flush else float(starts_flush)
        edges.append(one.right + share * (other.left - one.right))
    rooms = [Box(left, 0, right, 0) for left, right in pairwise([*edges, boxes[-1].right])]
    for room, box, own in zip(rooms, boxes, held, strict=True):
        if all(abs(one.x - box.x) < 1 for one in own) and any(one.width < box.width - 2 for one in own):  # Centred.
            half = min((abs(other.x - box.x) for other in boxes if other is not box), default=0) / 2
            room.left, room.right = box.x - half, box.x + half
    return rooms
