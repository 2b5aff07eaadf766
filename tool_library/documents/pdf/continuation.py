"""A table that goes on from the page before keeps the header that it had there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tool_library.documents.grid import Cell, Row, header_depth, is_figure
from tool_library.documents.inline import notes_in
from tool_library.documents.pdf.cells import Grid
from tool_library.documents.pdf.geometry import Box
from tool_library.documents.pdf.page import Part
from tool_library.documents.pdf.paragraphs import Text

_MOST_MARGIN_LINES = 2
_MOST_PARTS_BETWEEN = 4
_GUESSED = "this page does not name its columns. The names are those of the table on the page before."
_UNNAMED = "this page does not name its columns. It may go on from the page before, where they are: {}."


@dataclass
class Continuation:
    """It is given each page in turn."""

    tables: Sequence[tuple[Grid, bool]] = ()
    """Those that may go on from the page before, the last first, and whether only the margin followed each."""
    running: frozenset[str] = frozenset()
    """What began the page before, and is a running head if it begins this one too."""

    def carried_into(self, parts: list[Part]) -> list[Part]:
        parts = list(parts)
        for at, part in enumerate(parts[: _MOST_PARTS_BETWEEN + 1]):
            grid = part if isinstance(part, Grid) else _as_row(part)
            before = [own for own in parts[:at] if _key(own) not in self.running]
            found = [
                whole
                for table, is_last in self.tables
                if grid and (whole := _carried(table, grid, is_last and _is_margin(before), is_lone=grid is not part))
            ]
            if found:
                parts[at] = max(found, key=lambda whole: whole.goes_on)
            if found or _is_large(part):
                break
        self.running = frozenset(filter(None, map(_key, parts[:_MOST_PARTS_BETWEEN])))
        self.tables = list(_last_tables([part for part in parts if not _is_note(part)]))
        return parts


def _last_tables(parts: Sequence[Part]) -> Iterator[tuple[Grid, bool]]:
    for at in reversed(range(len(parts))[-_MOST_PARTS_BETWEEN - 1 :]):
        if isinstance(part := parts[at], Grid):
            yield part, _is_margin(parts[at + 1 :])
        if _is_large(part):
            return


def _is_large(part: Part) -> bool:
    """A small table may be only a running head or foot."""
    return isinstance(part, Grid) and len(part.rows) > _MOST_MARGIN_LINES + 1


def _carried(table: Grid, grid: Grid, is_next: bool, is_lone: bool) -> Grid | None:
    """`is_next` if only margins lie between the two. Where it is not sure, the table says so."""
    header = table.rows[: header_depth(table.rows)]
    if not header:
        return None
    first = [cell.text for cell in grid.rows[0]]
    if first == [cell.text for cell in header[0]]:
        return replace(grid, goes_on=is_next) if not is_lone else None
    figures = [any(is_figure(cell.text) for cell in row) for row in grid.rows[:4]]
    has_own = all(cell.is_header for cell in grid.rows[0] if cell.text) and header_depth(grid.rows)
    if has_own or (len(figures) > 1 and all(figures[1:]) and not figures[0] and all(first)):
        return None
    places = _paths(table.columns, grid.columns)
    is_sure = bool(places) and is_next
    if not is_sure:
        names = [" ".join(dict.fromkeys(cell.text for cell in own)).strip() for own in zip(*header, strict=True)]
        if is_lone or header_depth(grid.rows) or not any(figures) or not all(names[1:]):
            return None
        if not (places or _figure_columns(table.rows[len(header) :]) == _figure_columns(grid.rows)):
            return replace(grid, doubt=_UNNAMED.format(", ".join(names))) if is_next else None
    rows = [dict(zip(places or range(len(row)), row, strict=True)) for row in grid.rows]
    spread = [[row.get(at) or Cell() for at in range(len(table.columns))] for row in rows]
    for cell in (cell for row in header for cell in row):
        cell.is_header = True
    # A guess stays one on the pages that follow.
    doubt = _GUESSED if not is_sure or _GUESSED in table.doubt else ""
    return Grid([*header, *spread], list(table.columns), f"{grid.doubt} {doubt}".strip(), goes_on=True)


def _paths(named: Sequence[Box], columns: Sequence[Box]) -> list[int]:
    """Which named column each stands under, or nothing. Columns are as wide as each page's own text."""
    places = []
    for column in columns:
        overlaps = [own.overlap(column) for own in named]
        met = [at for at, overlap in enumerate(overlaps) if overlap > 3]
        # With a column missing, one that reaches under two may be both.
        if not met or (len(met) > 1 and len(columns) != len(named)):
            return []
        places.append(overlaps.index(max(overlaps)))
    return places if len(set(places)) >= max(len(places), len(named) / 2) else []


def _figure_columns(rows: Sequence[Row]) -> list[bool]:
    columns = zip(*rows, strict=True)
    return [2 * sum(is_figure(cell.text) for cell in own) > sum(bool(cell.text) for cell in own) for own in columns]


def _key(part: Part) -> str:
    return re.sub(r"\b\d{1,3}\b", "", part.text) if isinstance(part, Text) else ""


def _is_note(part: Part) -> bool:
    return isinstance(part, Text) and bool(notes_in(part.text))


def _as_row(part: Part) -> Grid | None:
    """A single row that is left over does not look like a table."""
    if not (isinstance(part, Text) and len(part.lines) == 1 and len(phrases := part.lines[0].phrases) > 2):
        return None
    return Grid([[Cell(phrase.text) for phrase in phrases]], list(phrases))


def _is_margin(parts: Sequence[Part]) -> bool:
    """No more than a running head or foot: no sentence, and no heading."""
    texts = [part for part in parts if isinstance(part, Text)]
    lines = sum(len(text.lines) for text in texts)
    is_small = all(text.size < 13 and not (text.text.endswith(".") and text.text.count(" ") > 3) for text in texts)
    return len(texts) == len(parts) and lines <= _MOST_MARGIN_LINES and is_small
