"""A table read so that it can be given back as it came: every row in its place, and every cell as it was saved."""

import itertools
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath

from engine.tool import Progress, StoredFile, ToolError, key_of
from tool_library.support.isolation import isolated
from tool_library.tables.headers import distinct
from tool_library.tables.layout import Layout
from tool_library.tables.readers import sheets_of
from tool_library.tables.records import check_readable, from_json
from tool_library.tables.sheet import Saved, Sheet, filled, stripped, text

_LOOKED_AT = 60


@dataclass(frozen=True)
class Untouched:
    columns: list[str]
    top: list[list[Saved]]
    """Any titles, and last the row of names."""
    rows: list[list[Saved]]
    separator: str
    notes: list[str]


def read_untouched(file: StoredFile, known: Collection[str], most_rows: int) -> Untouched:
    """A row with a `known` name in it is the row of names. Failing that, it is found as for any table."""
    check_readable(file)
    return isolated(file.name, _read, file, set(map(key_of, known)), most_rows)


def _read(file: StoredFile, known: set[str], most_rows: int, progress: Progress) -> Untouched:
    if "json" in PurePosixPath(file.name).suffix.lower():
        records = from_json(file)
        return Untouched(records.columns, [[*records.columns]], [[*row] for row in records.rows], ",", records.notes)
    sheets = list(sheets_of(file, lambda share: progress(f"Reading {file.name}", share), as_shown=True))
    for sheet in sorted(sheets, key=lambda sheet: _known_row(sheet, known) is None):
        layout = Layout(sheet, f"“{file.name}”", _known_row(sheet, known), is_plain=True)
        if layout.is_empty:
            continue
        assert sheet.as_saved
        first = layout.header_row or next(n for n, row in enumerate(sheet.rows(), 1) if filled(stripped(row)))
        rows = _up_to_last_filled(sheet, first + most_rows, file.name)
        width = max(_reach(row) for row in rows[first - 1 :])
        for row in rows:
            row[max(width, _reach(row)) :] = [""] * (width - len(row))
        notes = [*[f"Only the sheet “{sheet.name}” was read."] * (len(sheets) > 1), *sheet.notes]
        notes += ["Rows that are hidden in the workbook were read too."] * bool(sheet.markup.hidden_rows)
        names = distinct([" ".join(_shown(cell).split()) for cell in rows[first - 1]])
        return Untouched(
            names, rows[:first], rows[first:], sheet.separator if sheet.separator in (";", "\t") else ",", notes
        )
    raise ToolError(f"“{file.name}” is empty.")


def _known_row(sheet: Sheet, known: set[str]) -> int | None:
    """The first that holds a known name, unless a row above it could be the row of names. Then it is a cell's text."""
    rows = [
        [key_of(text(cell)) for cell in filled(stripped(row))] for row in itertools.islice(sheet.rows(), _LOOKED_AT)
    ]
    naming = [number for number, row in enumerate(rows) if known.intersection(row)]
    is_first = naming and all(len(above) < max(2, len(rows[naming[0]])) for above in rows[: naming[0]])
    return naming[0] + 1 if is_first and (len(rows[naming[0]]) > 1 or not any(rows[: naming[0]])) else None


def _up_to_last_filled(sheet: Sheet, most: int, name: str) -> list[list[Saved]]:
    rows: list[list[Saved]] = []
    for number, row in enumerate(sheet.as_saved() if sheet.as_saved else ()):
        if _reach(row):
            if number >= most:
                raise ToolError(f"“{name}” has too many rows: the last that can be run is row {most:,}. Split it up.")
            rows += [*([] for _ in range(number - len(rows))), row]
    return rows


def _reach(row: list[Saved]) -> int:
    return max((place for place, cell in enumerate(row, 1) if _shown(cell).strip()), default=0)


def _shown(cell: Saved) -> str:
    return cell if isinstance(cell, str) else cell[0]
