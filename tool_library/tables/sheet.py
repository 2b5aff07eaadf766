"""A grid of cells, as each kind of file yields it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from engine.tool import ToolError, one_line

Cell = str | float
"""A float is a workbook's number cell, and is never read again as text. Dates come as ISO text, which is exact."""
Row = list[Cell]
Saved = str | tuple[str, float | bool, str]
"""Text, or a workbook's other cell: as it is shown, as it is stored, and its number format."""

MOST_ROWS = 5_000_000
MOST_COLUMNS = 1_000
MOST_CELLS = 20_000_000
CORRECTABLE = " This can be corrected under Preview, in the Library."
"""Ends a note for the person. A query's result leaves it out."""


@dataclass
class Markup:
    """What a person sees in a workbook's sheet besides its values. Rows and columns count from 0."""

    formats: defaultdict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    """Number formats, by column and then by row."""
    texts: defaultdict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    """By row and then by column, text that stands in for a value: an error, or text with raised characters."""
    durations: defaultdict[int, dict[int, timedelta]] = field(default_factory=lambda: defaultdict(dict))
    """By row and then by column, those that the workbook reader gives as text or as times of day."""
    merges: list[tuple[int, int, int, int]] = field(default_factory=list)
    """The top, left, bottom and right of each."""
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    formula_rows: dict[int, bool] = field(default_factory=dict)
    """Rows with a formula over other cells of its own column, and whether that is a function such as SUM."""
    lacks_results: bool = False


@dataclass(frozen=True)
class Sheet:
    name: str
    """Empty for a text file."""
    rows: Callable[[], Iterator[Row]]
    """Called more than once, so that no table need fit in memory."""
    separator: str = ""
    notes: list[str] = field(default_factory=list)
    markup: Markup = field(default_factory=Markup)
    left: int = 0
    """How many empty columns come before the first cell of each row."""
    as_saved: Callable[[], Iterator[list[Saved]]] | None = None
    """The same rows with nothing tidied, for a sheet that is to be given back."""


def text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"  # As many digits as a spreadsheet keeps.


def stripped(row: Sequence[Cell]) -> Row:
    return [cell.strip() if isinstance(cell, str) else cell for cell in row]


def filled(row: Sequence[Cell]) -> Row:
    return [cell for cell in row if cell != ""]


def margin(row: Sequence[Cell]) -> int:
    return next((place for place, cell in enumerate(row) if cell != ""), len(row))


def reach(row: Sequence[Cell]) -> int:
    return len(row) - margin(row[::-1])


def at(row: Sequence[Cell], place: int) -> Cell:
    return row[place] if place < len(row) else ""


def quotation(rows: Sequence[Sequence[Cell]], longest: int = 160) -> str:
    line = one_line(" / ".join(", ".join(map(text, filled(row))) for row in rows if filled(row)), longest)
    return f"“{line}”" if line else ""


def listed(items: Sequence[str], total: int | None = None, most: int = 4) -> str:
    """`total` is for when `items` are only the first few."""
    more = (len(items) if total is None else total) - len(items[:most])
    *others, last = [*items[:most], *[f"{more:,} more"] * (more > 0)]
    return f"{', '.join(others)} and {last}" if others else last


def too_many_rows(subject: str) -> ToolError:
    return ToolError(f"{subject} has over {MOST_ROWS:,} rows, the most that a table can have. Split it up.")


def check_size(name: str, rows: int, columns: int) -> None:
    """The workbook reader sets aside memory for every cell up to the farthest one."""
    if rows * columns > MOST_CELLS:
        raise ToolError(
            f"A sheet of “{name}” reaches row {rows:,} and column {columns:,}, which is over {MOST_CELLS:,} cells. "
            "Delete any stray cell far from the table, or save it as CSV."
        )
