"""From a table's cells, merged or not, to its header and its rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile

from engine.tool import ToolError
from tool_library.documents.blocks import BLANK, Block, ListItem, Paragraph, Table, tick
from tool_library.documents.inline import without_raised

MOST_CELLS = 5_000_000
_MOST_HEADER_ROWS = 6
_SHORT_TABLE = 8
_ONLY_IN_FORMS = (":", BLANK, tick(True), tick(False))
_FIGURE = re.compile(r"[^\w]{0,3}(?:[A-Z]{3} ?)?\d[\d\s.,'’:/–-]*(?:[^\W\d]{1,3}\.?)?[^\w]{0,4}")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[/–-](?:20)?\d\d)?")


@dataclass(eq=False)
class Cell:
    """A merged cell is one object, which stands in each place that it covers."""

    text: str = ""
    is_header: bool = False
    """The file says so, or sets it in bold."""
    page: int = 0
    """Where a table runs over several."""


Row = list[Cell]


def is_figure(text: str) -> bool:
    return len(text) < 40 and bool(_FIGURE.fullmatch(without_raised(text).strip()))


def is_year(text: str) -> bool:
    return bool(_YEAR.fullmatch(text))


def spread(rows: Sequence[Sequence[tuple[Cell, int, int]]]) -> list[Row]:
    """Each cell comes with the numbers of rows and of columns that it covers, as in HTML."""
    places: list[dict[int, Cell]] = [{} for _ in rows]
    filled = 0
    for number, row in enumerate(rows):
        column = 0
        for cell, down, across in row:
            while column in places[number]:
                column += 1
            for covered in places[number : number + down]:
                covered.update(dict.fromkeys(range(column, column + across), cell))
                if (filled := filled + across) > MOST_CELLS:
                    raise ToolError(f"A table in it has over {MOST_CELLS:,} cells. Add that as a spreadsheet.")
    return [[row.get(column) or Cell() for column in range(max(row, default=-1) + 1)] for row in places]


def table_blocks(grid: Sequence[Row], page: int | None = None, doubt: str = "") -> Iterator[Paragraph | Table]:
    """The table, after any title that is set across its top."""
    rows = _without_empty(grid)
    titles = list(takewhile(lambda row: len(row) == 1 or _is_title(row), rows))
    yield from (Paragraph(_label(row), page) for row in titles)
    rows = rows[len(titles) :]
    depth = header_depth(rows) if rows else 0
    names = (dict.fromkeys(cell.text for cell in column if cell.text) for column in zip(*rows[:depth], strict=True))
    header = [" ".join(name) for name in names]
    yield from [Table(header, [], page, doubt)] if 0 < depth == len(rows) else []
    for own_page, places in groupby(range(depth, len(rows)), key=lambda at: max(cell.page for cell in rows[at])):
        yield Table(
            header, [_texts(rows[at], rows[at - 1] if at > depth else []) for at in places], own_page or page, doubt
        )


def flattened(blocks: Iterable[Block]) -> str:
    """What a cell holds, as one line."""
    texts = []
    for block in blocks:
        if isinstance(block, Table):
            texts.append(f"({'; '.join(' / '.join(row) for row in (block.header, *block.rows) if row)})")
        else:
            texts += f"{block.marker if isinstance(block, ListItem) else ''} {block.text}".replace(" | ", "\n").split(
                "\n"
            )
    texts = list(filter(None, map(str.strip, texts)))
    # Two figures on lines of their own must not read as one with a space in it.
    gaps = ["; " if one[-1].isdigit() and not other[0].isalpha() else " " for one, other in pairwise(texts)]
    return "".join(text + gap for text, gap in zip(texts, [*gaps, ""], strict=False))


def header_depth(rows: Sequence[Row]) -> int:
    top = rows[: _MOST_HEADER_ROWS + 1]
    marked = next((number for number, row in enumerate(top) if not _is_marked(row) or _is_label(row)), 0)
    if marked and not _has_figures(rows[marked - 1]):
        depth = marked
    elif marked or (len(rows) == 1 and _is_marked(rows[0]) and not _has_figures(rows[0])):
        depth = 1
    else:
        depth = int(_names_its_columns(rows))
    while 0 < depth < min(len(rows) - 1, _MOST_HEADER_ROWS) and _subdivides(rows[depth], rows[depth - 1]):
        depth += 1
    return depth


def _without_empty(grid: Sequence[Row]) -> list[Row]:
    """Blank rows and columns only space a table out, and so does a column that merely widens its neighbour."""
    rows = [row for row in grid if any(cell.text for cell in row)]
    width = max(map(len, rows), default=0)
    if width * len(rows) > MOST_CELLS:
        raise ToolError(f"A table in it has over {MOST_CELLS:,} cells. Add that as a spreadsheet.")
    rows = [row + [Cell()] * (width - len(row)) for row in rows]
    kept = [at for at in range(width) if any(row[at].text and (not at or row[at] is not row[at - 1]) for row in rows)]
    return [[row[at] for at in kept] for row in rows]


def _is_label(row: Row) -> bool:
    return len(row) > 1 and row[0] is row[-1]


def _is_title(row: Row) -> bool:
    """One cell across every column, or across all of a wide table but its first."""
    return _is_label(row) or (len(row) > 6 and not row[0].text and row[1] is row[-1])


def _label(row: Row) -> str:
    return row[-1].text


def _is_marked(row: Row) -> bool:
    """A row with only its first cell is the label of those below."""
    return all(cell.is_header for cell in row if cell.text) and any(cell.text for cell in row[1:])


def _has_figures(row: Row) -> bool:
    return any(is_figure(cell.text) and not is_year(cell.text) for cell in row)


def _names_its_columns(rows: Sequence[Row]) -> bool:
    """Where nothing marks a header. A short list of labels and values, such as Tenant and Rent, has none."""
    first, *body = (row for row in rows[:50] if not _is_label(row))
    if (
        not body
        or _has_figures(first)
        or any(len(cell.text) > 80 or cell.text.endswith(_ONLY_IN_FORMS) for cell in first)
    ):
        return False
    has_corner_or_years = not first[0].text or any(is_year(cell.text) for cell in first)
    if len(rows) > _SHORT_TABLE or len(first) not in (2, 4) or len(set(first)) < len(first) or has_corner_or_years:
        return True
    # Labels and values alternate, so figures stand only in every second column.
    return any(is_figure(cell.text) for row in body for cell in row[::2])


def _subdivides(row: Row, above: Row) -> bool:
    """Whether it goes on with the header, under a name that covers several columns."""
    splits = any(
        above[at] is above[at - 1] and above[at].text and row[at] is not row[at - 1] for at in range(1, len(row))
    )
    return bool(splits) and not _has_figures(row)


def _texts(row: Row, above: Row) -> list[str]:
    """A merged cell is repeated in each place. A figure says so, since it must not be added up twice."""
    if _is_label(row):
        return [_label(row)]
    texts = []
    for at, cell in enumerate(row):
        is_beside, is_below = bool(at) and row[at - 1] is cell, bool(above) and above[at] is cell
        if (is_beside or is_below) and is_figure(cell.text) and at:
            texts.append(f"{cell.text} (same cell as {'above' if is_below else 'on the left'})")
        else:
            texts.append("(same cell as on the left)" if is_beside and len(cell.text) > 40 else cell.text)
    return texts
