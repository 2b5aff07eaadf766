"""SQLite compares text exactly, so a filter on 'large' misses every 'Large' and says nothing."""

import re
import sqlite3
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from tool_library.tables.catalogue import TableInfo, quoted

_TEXT = r"'(?:[^']|'')*+'"
_FILTER = re.compile(
    rf"(`[^`]++`|\[[^\]]++\]|\b\w++)\s*+(?:(?:==?|!=|<>)\s*+({_TEXT})(?!\s*collate)"
    rf"|(?:not\s++)?in\s*+\(((?:\s*+{_TEXT}\s*+,?)++)\))",
    re.IGNORECASE,
)
_MOST_VALUES, _MOST_FILTERS, _MOST_NAMED = 20_000, 10, 5


def spelling_warning(database: sqlite3.Connection, sql: str, tables: Sequence[TableInfo]) -> str:
    """Names the values that a filter missed only by letter case, accents or spaces."""
    asked: dict[str, set[str]] = {}
    for name, one, several in _FILTER.findall(sql)[:_MOST_FILTERS]:
        written = (text[1:-1].replace("''", "'") for text in re.findall(_TEXT, one or several))
        asked.setdefault(name.strip("`[]").casefold(), set()).update(written)
    warnings = []
    text_columns = [(table, column) for table in tables for column in table.columns if column.type == "TEXT"]
    for table, column in text_columns:
        if (texts := asked.get(column.name.casefold())) and (missed := _missed(database, table, column.name, texts)):
            listed = ", ".join("'" + value.replace("'", "''") + "'" for value in missed[:_MOST_NAMED])
            warnings.append(f"Warning: text is compared exactly, and {column.name} holds {listed}. Ask again for that.")
    return " ".join(warnings)


def _missed(database: sqlite3.Connection, table: TableInfo, column: str, texts: set[str]) -> list[str]:
    meant = set(map(_folded, texts))
    with suppress(sqlite3.Error):  # The query has had the time that there was.
        values = database.execute(f"SELECT DISTINCT {quoted(column)} FROM {quoted(table.name)} LIMIT {_MOST_VALUES}")
        return [
            value for (value,) in values if isinstance(value, str) and value not in texts and _folded(value) in meant
        ]
    return []


def _folded(text: str) -> str:
    return re.sub(r"[\s\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
