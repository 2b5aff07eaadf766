"""A table that goes on from the page before keeps the header that it had there."""

from collections.abc import Sequence
from dataclasses import dataclass

from tool_library.documents.grid import Cell, Row, header_depth, is_figure
from tool_library.documents.pdf.cells import Grid
from tool_library.documents.pdf.geometry import Box
from tool_library.documents.pdf.page import Part
from tool_library.documents.pdf.paragraphs import Text

_MOST_MARGIN_LINES = 2


@dataclass
class Continuation:
    """It is given each page in turn."""

    header: Sequence[Row] = ()
    columns: Sequence[Box] = ()

    def carried_into(self, parts: list[Part]) -> list[Part]:
        parts = list(parts)
        for at, part in enumerate(parts if self.header else []):
            grid = part if isinstance(part, Grid) else _as_row(part)
            if grid and _is_margin(parts[:at]) and (whole := self._under_header(grid)):
                parts[at] = whole
            if isinstance(parts[at], Grid) or at > _MOST_MARGIN_LINES:
                break
        last = max((at for at, part in enumerate(parts) if isinstance(part, Grid)), default=None)
        self.header = ()
        if last is not None and isinstance(table := parts[last], Grid) and _is_margin(parts[last + 1 :]):
            self.header, self.columns = table.rows[: header_depth(table.rows)], table.columns
        return parts

    def _under_header(self, grid: Grid) -> Grid | None:
        first, names = [cell.text for cell in grid.rows[0]], [cell.text for cell in self.header[0]]
        has_own = all(cell.is_header for cell in grid.rows[0] if cell.text) and header_depth(grid.rows)
        figures = [any(is_figure(cell.text) for cell in row) for row in grid.rows[:4]]
        has_own = has_own or (len(figures) > 1 and all(figures[1:]) and not figures[0] and all(first))
        places = [self._place_of(column) for column in grid.columns]
        if first == names or has_own or None in places or len(set(places)) < max(len(places), len(self.columns) / 2):
            return None
        rows = [dict(zip(places, row, strict=True)) for row in grid.rows]
        spread = [[row.get(at) or Cell() for at in range(len(self.columns))] for row in rows]
        for cell in (cell for row in self.header for cell in row):
            cell.is_header = True
        return Grid([*self.header, *spread], list(self.columns), grid.doubt)

    def _place_of(self, column: Box) -> int | None:
        met = [at for at, own in enumerate(self.columns) if own.overlap(column) > 3]
        return met[0] if len(met) == 1 else None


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
