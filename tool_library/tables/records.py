"""A small table as plain text, as a person sees it: from CSV, TSV, a workbook, JSON or JSON Lines."""

import itertools
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from engine.tool import Progress, StoredFile, ToolError
from tool_library.support.encodings import text_of
from tool_library.support.isolation import isolated
from tool_library.tables.layout import Layout
from tool_library.tables.readers import WORKBOOKS, sheets_of
from tool_library.tables.sheet import CORRECTABLE, Sheet, listed, text

SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS, ".jsonl", ".ndjson", ".json")
LARGEST = 50_000_000
_LOOKED_AT = 60
IsHeader = Callable[[Sequence[str]], object]


@dataclass(frozen=True)
class Records:
    columns: list[str]
    rows: list[Sequence[str]]
    notes: list[str]


def read_records(file: StoredFile, is_header: IsHeader, has_header: bool = True) -> Records:
    """`is_header` knows the row of names when it sees it. Failing that, the row is found as for any table.

    It must be a module-level function, since the file is read in another process.
    """
    check_readable(file)
    return isolated(file.name, _read, file, is_header, has_header)


def check_readable(file: StoredFile) -> None:
    if PurePosixPath(file.name).suffix.lower() not in SUFFIXES:
        raise ToolError(f"“{file.name}” is not a CSV, XLSX, XLS, ODS or JSONL file. Save it as one of those.")
    if file.path.stat().st_size > LARGEST:
        raise ToolError(f"“{file.name}” is over 50 MB. Split it up.")


def _read(file: StoredFile, is_header: IsHeader, has_header: bool, progress: Progress) -> Records:
    if "json" in PurePosixPath(file.name).suffix.lower():
        return from_json(file)
    sheets = list(sheets_of(file, lambda share: progress(f"Reading {file.name}", share), as_shown=True))
    for sheet in sorted(sheets, key=lambda sheet: _header_row(sheet, is_header) is None):
        layout = Layout(sheet, f"“{file.name}”", _header_row(sheet, is_header) if has_header else 0, is_plain=True)
        if not layout.is_empty:
            batches = list(layout.batches())
            rows: list[Sequence[str]] = [tuple(map(text, row)) for b in batches for row in zip(*b.columns, strict=True)]
            notes = [f"Only the sheet “{sheet.name}” was read."] * (len(sheets) > 1)
            if hidden := [str(n + 1) for batch in batches for n in batch.numbers if n in sheet.markup.hidden_rows]:
                notes.append(f"Rows that are hidden in the workbook were read too: {listed(hidden)}.")
            notes += [*sheet.notes, *(note for note in layout.notes if not note.endswith(CORRECTABLE))]
            return Records(layout.names, rows, notes)
    raise ToolError(f"“{file.name}” is empty.")


def _header_row(sheet: Sheet, is_header: IsHeader) -> int | None:
    rows = enumerate(itertools.islice(sheet.rows(), _LOOKED_AT), 1)
    return next((number for number, row in rows if is_header(list(map(text, row)))), None)


def from_json(file: StoredFile) -> Records:
    content, notes = text_of(file)
    try:
        whole = _parsed(content)
        lists = [value for value in whole.values() if isinstance(value, list)] if isinstance(whole, dict) else []
        is_wrapped = len(lists) == 1 and all(isinstance(item, dict) for item in lists[0]) and len(whole) == 1
        items = whole if isinstance(whole, list) else lists[0] if is_wrapped else [whole]
    except (ValueError, RecursionError):
        items = [_line(file, number, line) for number, line in enumerate(content.split("\n"), 1) if line.strip()]
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict):
            raise ToolError(f'Entry {number} of “{file.name}” should be like {{"task": "…", "expected": "…"}}.')
    if not items:
        raise ToolError(f"“{file.name}” is empty.")
    columns = list(dict.fromkeys(name for item in items for name in item))[:100]
    return Records(columns, [[_text(item.get(name)) for name in columns] for item in items], notes)


def _line(file: StoredFile, number: int, line: str) -> Any:
    try:
        return _parsed(line)
    except (ValueError, RecursionError):
        raise ToolError(f"Line {number} of “{file.name}” is not valid JSON. Put one object on each line.") from None


def _parsed(text: str) -> Any:
    return json.loads(text, parse_int=str, parse_float=str)  # Numbers stay as they were written.


def _text(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return ", ".join(value)
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
