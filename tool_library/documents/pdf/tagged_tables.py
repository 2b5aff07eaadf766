"""A table whose cells the PDF's tags give. Tags leave empty cells out, so the columns still come from the page."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, product

from tool_library.documents.grid import is_figure
from tool_library.documents.pdf.aligned import columns_of
from tool_library.documents.pdf.aligned_cells import spread_names
from tool_library.documents.pdf.artwork import Artwork
from tool_library.documents.pdf.cells import Grid, cell_of, columns_under, row_of
from tool_library.documents.pdf.geometry import around
from tool_library.documents.pdf.lines import Line, Phrase, line_of
from tool_library.documents.pdf.reading_order import Inset
from tool_library.documents.pdf.rows import Entry, header_lines
from tool_library.documents.pdf.tags import TaggedCell

_MOST_LINES_IN_A_CELL = 15  # Beyond that, the table only lays out a page.

Cells = dict[TaggedCell, list[Phrase]]


def tagged_insets(phrases: Sequence[Phrase]) -> tuple[list[Inset], list[Phrase]]:
    """With the phrases that are in none of them. Tags that do not agree with the page are passed over."""
    tables: dict[int, list[Phrase]] = defaultdict(list)
    for phrase in phrases:
        if cell := phrase.words[0].pen.cell:
            tables[cell.table].append(phrase)
    insets = []
    for own in tables.values():
        box, cells = around(own), _cells(own)
        rows = list(_rows(cells).values())
        is_whole = sum(map(box.holds, phrases)) == len(own) and max(map(len, cells.values())) <= _MOST_LINES_IN_A_CELL
        is_orderly = all(one.overlap(other) < 1 for row in rows for one, other in pairwise(row.phrases))
        if is_whole and is_orderly and sum(len(row.phrases) > 1 for row in rows) > 1:
            insets.append(Inset(box.left, box.top, box.right, box.bottom, own, "tagged"))
    taken = {phrase for inset in insets for phrase in inset.phrases}
    return insets, [phrase for phrase in phrases if phrase not in taken]


def tagged_grid(phrases: Sequence[Phrase], art: Artwork) -> Grid:
    rows = _rows(_cells(phrases))
    columns = columns_of(list(rows.values()))
    placed = [[Entry(p, columns_under(p, columns), 0, is_figure(p.text)) for p in row.phrases] for row in rows.values()]
    tags = [[entry.phrase.words[0].pen.cell for entry in entries] for entries in placed]
    named = next((at for at, row in enumerate(tags) if not all(tag and tag.is_header for tag in row)), 0)
    depth = named or header_lines(placed)
    spread_names(placed, depth, columns, art.across)
    grid = {
        number: row_of(entries, len(columns), at < depth)
        for at, (number, entries) in enumerate(zip(rows, placed, strict=True))
    }
    for entry in (entry for entries in placed for entry in entries):
        if tag := entry.phrase.words[0].pen.cell:
            below = (grid[number] for number in range(tag.row + 1, tag.row + tag.rows) if number in grid)
            for row, at in product(below, entry.columns):
                row[at] = row[at] if row[at].text else grid[tag.row][at]
    return Grid(list(grid.values()), columns)


def _cells(phrases: Sequence[Phrase]) -> Cells:
    cells: Cells = defaultdict(list)
    for phrase in phrases:
        if cell := phrase.words[0].pen.cell:
            cells[cell].append(phrase)
    return cells


def _rows(cells: Cells) -> dict[int, Line]:
    """Each as one line, with a phrase for each cell."""
    rows: dict[int, list[Phrase]] = defaultdict(list)
    for cell, own in cells.items():
        box, first, text = around(own), own[0], cell_of(own, is_header=False).text
        rows[cell.row].append(
            Phrase(
                box.left, box.top, box.right, box.bottom, first.words[:1], text, first.size, first.first, own[-1].last
            )
        )
    return {number: line_of(sorted(rows[number], key=lambda phrase: phrase.left)) for number in sorted(rows)}
