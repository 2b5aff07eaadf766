"""From a table's entries to its rows of cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from tool_library.documents.grid import Cell, Row
from tool_library.documents.pdf.geometry import Box
from tool_library.documents.pdf.lines import Phrase, lines_of
from tool_library.documents.pdf.rows import Entries, Entry, header_lines, rows_of
from tool_library.documents.pdf.wrapping import unwrapped

_CROWDED = "its columns are uneven, so a figure may stand under the wrong name. Check it against the page."


@dataclass
class Grid:
    rows: list[Row]
    columns: list[Box]
    doubt: str = ""
    goes_on: bool = False
    """From the page before."""


def columns_under(phrase: Phrase, columns: Sequence[Box]) -> range:
    overlaps = [column.overlap(phrase) for column in columns]
    met = [at for at, overlap in enumerate(overlaps) if overlap > 2] or [overlaps.index(max(overlaps))]
    return range(met[0], met[-1] + 1)


def grid_of(lines: list[Entries], columns: list[Box], merged: dict[Entry, range]) -> Grid:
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
            return grid_of(lines, columns, {})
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
