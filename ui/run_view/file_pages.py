"""A page of a document or of a table, as plain values for Preview and for a source's dialog to draw."""

import math
from collections.abc import Collection
from itertools import groupby

from engine.support.text import count
from engine.tool import StoredFile, Supplies, ToolError
from engine.values.event_parts import Json
from tool_library.documents.stored import StoredDocument
from tool_library.documents.writer import is_row, table_in
from tool_library.tables.catalogue import quoted
from tool_library.tables.load import tables_of
from tool_library.tables.query import run_query

_ROWS_A_PAGE = 50


def document_page(
    document: StoredDocument, page: int, found: Collection[int] = (), chosen: Collection[int] = ()
) -> Json:
    page = min(max(page, 1), document.pages)
    passages = [
        {"parts": _parts(p.text), "level": p.level, "found": p.number in found, "chosen": p.number in chosen}
        for p in document.on_pages(page, page)
    ]
    notes = [*document.facts["gaps"], *document.facts["doubts"]]
    return {"page": page, "pages": document.pages, "passages": passages, "notes": notes}


def table_page(file: StoredFile, supplies: Supplies, name: str, page: int) -> Json:
    tables = tables_of([file], supplies)
    if (table := next((table for table in tables.infos if table.name == name), None)) is None:
        raise ToolError(f"“{file.name}” no longer has a table called {name}. The timeline shows what the run saw.")
    pages = max(1, math.ceil(table.rows / _ROWS_A_PAGE))
    page = min(max(page, 1), pages)
    query = f"SELECT * FROM {quoted(name)} LIMIT {_ROWS_A_PAGE} OFFSET {(page - 1) * _ROWS_A_PAGE}"
    result = run_query(tables, query, _ROWS_A_PAGE, seconds=10).table
    rows = [["" if cell is None else str(cell) for cell in row] for row in (result.rows if result else [])]
    parts = [
        {"text": f"Table {name}, {count(table.rows, 'row')}"},
        {"header": [c.name for c in table.columns], "rows": rows},
    ]
    return {"page": page, "pages": pages, "passages": [{"parts": parts}], "notes": table.notes}


def text_page(text: str, why: str) -> Json:
    return {"page": 1, "pages": 1, "passages": [{"parts": _parts(part)} for part in text.split("\n\n")], "notes": [why]}


def _parts(text: str) -> list[Json]:
    parts: list[Json] = []
    for is_table, lines in groupby(text.split("\n"), key=is_row):
        header, rows = table_in(joined := "\n".join(lines))
        parts.append({"header": header, "rows": rows} if is_table else {"text": joined})
    return parts
