"""A table's phrases, put in their cells."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from tool_library.documents.grid import Cell, Row, is_figure
from tool_library.documents.pdf.aligned import columns_of, parted_at
from tool_library.documents.pdf.artwork import Artwork
from tool_library.documents.pdf.geometry import Box, around, distinct
from tool_library.documents.pdf.lines import Line, Phrase, lines_of
from tool_library.documents.pdf.rows import Entries, Entry, header_lines, rows_of
from tool_library.documents.pdf.wrapping import unwrapped

_CROWDED = "its columns are uneven, so a figure may stand under the wrong name. Check it against the page."


@dataclass
class Grid:
    rows: list[Row]
    columns: list[Box]
    doubt: str = ""


def ruled_grid(box: Box, phrases: list[Phrase], art: Artwork) -> Grid:
    down = [
        rule for rule in art.down if rule.overlap(box) > -2 and rule.top < box.bottom - 2 and rule.bottom > box.top + 2
    ]
    across = [rule for rule in art.across if rule.overlap(box) > 3 and box.top - 2 < rule.y < box.bottom + 2]
    lines, edges = lines_of(phrases), distinct([box.left, box.right, *(rule.x for rule in down)])
    walls_at = [sorted(rule.x for rule in down if rule.top - 1 < line.y < rule.bottom + 1) for line in lines]
    usual = [x for x in edges if 3 * sum(any(abs(x - wall) <= 3 for wall in walls) for walls in walls_at) >= len(lines)]
    columns = [column for left, right in pairwise(edges) for column in _within(Box(left, 0, right, 0), phrases)]
    floors, middles, placed = distinct(rule.y for rule in across), [column.x for column in columns], []
    by_band = {
        band: list(own) for band, own in groupby(sorted(phrases, key=lambda p: p.y), lambda p: bisect(floors, p.y))
    }
    for line, walls in zip(lines, walls_at, strict=True):
        entries = []
        # Text that is too long for its cell runs on over the next.
        for room, together in groupby(line.phrases, key=lambda phrase: bisect(walls, min(phrase.x, phrase.left + 4))):
            left, right = [box.left, *walls][room], [*walls, box.right + 1][room]
            whole, held = range(bisect(middles, left), bisect(middles, right)), list(together)
            others = (p for p in by_band.get(bisect(floors, line.y), ()) if left < p.x < right)
            is_alone = len(held) == 1 and (len(whole) < 2 or all(p.overlap(held[0]) > 0 for p in others))
            is_merged = is_alone and all(columns[at].left in usual for at in whole[1:])
            for phrase in held:
                own = columns_under(phrase, columns)
                span = whole if is_merged else range(max(own.start, whole.start), min(own.stop, whole.stop))
                is_centred = left > box.left + 3 and abs(phrase.x - (left + right) / 2) < phrase.size
                is_group = len(held) == 1 and is_centred and not is_figure(phrase.text)
                entries.append(
                    Entry(
                        phrase, (whole if is_group else span) or own, bisect(floors, phrase.y), is_figure(phrase.text)
                    )
                )
        placed.append(entries)
    return _grid(placed, columns, _merged_down(placed, columns, floors, across))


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
    for upper, lower in pairwise(placed[: header_lines(placed)]):
        spread_names(upper, lower, columns, across)
    return _grid(placed, columns, {})


def _within(strip: Box, phrases: Sequence[Phrase]) -> list[Box]:
    """A table may have rules only between groups of its columns."""
    lines = lines_of(
        [phrase for phrase in phrases if strip.left - 2 <= phrase.left and phrase.right <= strip.right + 2]
    )
    parted = sum(len(line.phrases) > 1 for line in lines)
    inner = columns_of(lines) if parted > 2 and 2 * parted > len(lines) else []
    edges = [strip.left, *((one.right + other.left) / 2 for one, other in pairwise(inner)), strip.right]
    return [Box(left, 0, right, 0) for left, right in pairwise(edges)]


def columns_under(phrase: Phrase, columns: Sequence[Box]) -> range:
    overlaps = [column.overlap(phrase) for column in columns]
    met = [at for at, overlap in enumerate(overlaps) if overlap > 2] or [overlaps.index(max(overlaps))]
    return range(met[0], met[-1] + 1)


def spread_names(upper: Entries, lower: Entries, columns: Sequence[Box], across: Sequence[Box]) -> None:
    """A name over several columns is seldom as wide as they are."""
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


def _grid(lines: list[Entries], columns: list[Box], merged: dict[Entry, range]) -> Grid:
    own = [kept for line in lines if (kept := [entry for entry in line if entry not in merged])]
    if not own:
        own, merged = lines, {}
    depth = header_lines(own)
    header: list[Entries] = []
    for line in own[:depth]:
        # Alone in a row, a line of the first column's name would pass for a label.
        is_part = header and 1 in (line[-1].columns.stop, max(entry.columns.stop for entry in header[-1]))
        header.append([*header.pop(), *line] if is_part else line)
    rows = [*header, *rows_of(own[depth:], columns)]
    grid = [row_of(entries, len(columns), is_header=number < len(header)) for number, entries in enumerate(rows)]
    for (bands, _), together in groupby(merged, key=lambda entry: (merged[entry], entry.columns.start)):
        held = list(together)
        cell = cell_of([entry.phrase for entry in held], is_header=False)
        covered = [number for number, entries in enumerate(rows) if entries[0].band in bands]
        if not covered or any(grid[number][held[0].columns.start].text for number in covered):
            return _grid(lines, columns, {})
        cell.is_header |= covered[-1] < len(header)
        for number in covered:
            grid[number][held[0].columns.start : held[0].columns.stop] = [cell] * len(held[0].columns)
    is_crowded = any(
        row[one.columns.start] is row[other.columns.start] and (one.is_figure or other.is_figure)
        for row, entries in zip(grid[len(header) :], rows[len(header) :], strict=True)
        for one, other in pairwise(entries)
        if other.phrase.left > one.phrase.right and abs(other.phrase.y - one.phrase.y) < 2
    )
    return Grid(grid, columns, _CROWDED * is_crowded)


def row_of(entries: Entries, width: int, is_header: bool) -> Row:
    row = [Cell() for _ in range(width)]
    cells: list[tuple[range, Entries]] = []
    for entry in sorted(entries, key=lambda entry: entry.columns.start):
        span, held = cells.pop() if cells and entry.columns.start < cells[-1][0].stop else (entry.columns, [])
        cells.append((range(span.start, max(span.stop, entry.columns.stop)), [*held, entry]))
    for span, held in cells:
        is_label = len(cells) == 1 and span.start == 0 and len(span) > 1 and not is_header
        span = range(width) if is_label else span
        row[span.start : span.stop] = [cell_of([entry.phrase for entry in held], is_header)] * len(span)
    return row


def cell_of(phrases: Sequence[Phrase], is_header: bool) -> Cell:
    texts = [line.text.replace(" | ", "; ") for line in lines_of(phrases)]
    return Cell(unwrapped(texts), is_header or all(phrase.is_bold for phrase in phrases))
