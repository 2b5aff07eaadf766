"""Placing the phrases of a ruled table. A cell is merged where a rule is missing."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tool_library.documents.grid import is_figure
from tool_library.documents.pdf.aligned import columns_of
from tool_library.documents.pdf.artwork import Artwork
from tool_library.documents.pdf.cells import Grid, columns_under, grid_of
from tool_library.documents.pdf.geometry import Box, distinct
from tool_library.documents.pdf.lines import Line, Phrase, lines_of
from tool_library.documents.pdf.rows import Entries, Entry


def ruled_grid(box: Box, phrases: list[Phrase], art: Artwork) -> Grid:
    table = _RuledTable(box, phrases, art)
    placed = [list(table.entries(line)) for line in table.lines]
    return grid_of(placed, table.columns, _merged_down(placed, table.columns, table.floors, table.across))


class _RuledTable:
    """A wall is a vertical rule and a floor a horizontal one. A band lies between two floors."""

    def __init__(self, box: Box, phrases: list[Phrase], art: Artwork) -> None:
        self._box, self.lines = box, lines_of(phrases)
        down = [r for r in art.down if r.overlap(box) > -2 and r.top < box.bottom - 2 and r.bottom > box.top + 2]
        self.across = [r for r in art.across if r.overlap(box) > 3 and box.top - 2 < r.y < box.bottom + 2]
        self.floors = distinct(rule.y for rule in self.across)
        self._walls = {line: sorted(r.x for r in down if r.top - 1 < line.y < r.bottom + 1) for line in self.lines}
        edges = distinct([box.left, box.right, *(rule.x for rule in down)])
        self.columns = [
            column for left, right in pairwise(edges) for column in _within(Box(left, 0, right, 0), phrases)
        ]
        self._middles = [column.x for column in self.columns]
        self._usual_walls = {x for x in edges if 3 * self._lines_walled_at(x) >= len(self.lines)}
        self._bands: dict[int, list[Phrase]] = defaultdict(list)
        for phrase in phrases:
            self._bands[bisect(self.floors, phrase.y)].append(phrase)

    def entries(self, line: Line) -> Iterator[Entry]:
        walls = self._walls[line]
        # By where each begins, since text that is too long for its cell runs on over the next.
        for room, together in groupby(line.phrases, key=lambda phrase: bisect(walls, min(phrase.x, phrase.left + 4))):
            between, held = (
                Box([self._box.left, *walls][room], 0, [*walls, self._box.right + 1][room], 0),
                list(together),
            )
            whole = range(bisect(self._middles, between.left), bisect(self._middles, between.right))
            for phrase in held:
                own, band = columns_under(phrase, self.columns), bisect(self.floors, phrase.y)
                span = range(max(own.start, whole.start), min(own.stop, whole.stop))
                is_merged = len(held) == 1 and self._fills(phrase, between, whole, band)
                yield Entry(phrase, (whole if is_merged else span) or own, band, is_figure(phrase.text))

    def _fills(self, phrase: Phrase, between: Box, whole: range, band: int) -> bool:
        """Whether it stands for every column between its two walls, as a name that is centred over them does."""
        is_centred = between.left > self._box.left + 3 and abs(phrase.x - between.x) < phrase.size
        if len(whole) < 2 or (is_centred and not is_figure(phrase.text)):
            return True
        is_alone = all(
            other.overlap(phrase) > 0 for other in self._bands[band] if between.left < other.x < between.right
        )
        return is_alone and all(self.columns[at].left in self._usual_walls for at in whole[1:])

    def _lines_walled_at(self, x: float) -> int:
        return sum(any(abs(x - wall) <= 3 for wall in walls) for walls in self._walls.values())


def _within(strip: Box, phrases: Sequence[Phrase]) -> list[Box]:
    """A table may have rules only between groups of its columns."""
    lines = lines_of(
        [phrase for phrase in phrases if strip.left - 2 <= phrase.left and phrase.right <= strip.right + 2]
    )
    parted = sum(len(line.phrases) > 1 for line in lines)
    inner = columns_of(lines) if parted > 2 and 2 * parted > len(lines) else []
    edges = [strip.left, *((one.right + other.left) / 2 for one, other in pairwise(inner)), strip.right]
    return [Box(left, 0, right, 0) for left, right in pairwise(edges)]


def _merged_down(
    lines: list[Entries], columns: Sequence[Box], floors: list[float], across: Sequence[Box]
) -> dict[Entry, range]:
    """The bands that an entry stands for, where the rule between them stops short of its column."""
    bands = sorted({entry.band for line in lines for entry in line})
    by_column: dict[int, Entries] = defaultdict(list)
    for entry in (entry for line in lines for entry in line):
        by_column[entry.columns.start].append(entry)
    merged: dict[Entry, range] = {}
    for at, entries in by_column.items():
        ruled = [rule.y for rule in across if rule.left < columns[at].x < rule.right]
        place_of = {band: sum(y <= floors[band - 1] + 3 for y in ruled) if band else 0 for band in bands}
        for cell, together in groupby(entries, key=lambda entry: place_of[entry.band]):
            held, covered = list(together), [band for band in bands if place_of[band] == cell]
            is_one = all(
                b.phrase.first - a.phrase.last == 1 and b.phrase.top - a.phrase.bottom < 0.6 * a.phrase.size
                for a, b in pairwise(held)
            )
            if len(covered) > 1 and is_one and sum(entry.is_figure for entry in held) < 2:
                merged |= dict.fromkeys(held, range(covered[0], covered[-1] + 1))
    return merged
