"""Spreadsheets, which travel as the SQLite tables that Loopglass made of them."""

import re
import sqlite3
import time
from functools import cache
from typing import Any

from engine.tool import ToolError
from python_export.parts.packed import database_in

tables_in = cache(database_in)
SQL_TOKEN = re.compile(r"""'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|--[^\n]*|/\*.*?\*/|/""", re.DOTALL)


def run_sql(packed: str, most_rows: int, seconds: int, /, sql: str) -> str:
    """One read-only query."""
    database, deadline = tables_in(packed), time.monotonic() + seconds
    reading = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
    database.set_authorizer(lambda action, name, *_: 0 if action in reading or name == "table_info" else 1)
    database.set_progress_handler(lambda: time.monotonic() > deadline, 200)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 10_000_000)
    # SQLite takes a misspelt "name" for text. A `name` is only ever a name.
    sql = SQL_TOKEN.sub(lambda one: f"`{one[0][1:-1].replace('`', '``')}`" if one[0][0] == '"' else one[0], sql)
    exact_sql = SQL_TOKEN.sub(lambda one: "* 1.0 /" if one[0] == "/" else one[0], sql)
    try:
        names, *rows = rows_of(database, sql, most_rows + 1)
        exact = rows if exact_sql == sql else rows_of(database, exact_sql, most_rows + 1)[1:]
    except (sqlite3.Error, sqlite3.Warning) as error:
        raise ToolError(f"SQLite could not run that: {error}. Send one SELECT statement.") from None
    notes = ["The query found no rows. Check each value's spelling, and dates that have a time."] * (not rows)
    if len(rows) > most_rows:
        notes.append(f"There are more than these {most_rows} rows. Narrow the query, or use COUNT and SUM for totals.")
    if exact != rows:
        notes.append(f"Warning: SQLite dropped a fraction. With exact division the result is: {'; '.join(exact[:10])}")
    return "\n".join([*notes, *([names, *rows[:most_rows]] if rows else [])])


def rows_of(database: sqlite3.Connection, sql: str, most: int) -> list[str]:
    """The columns' names, and then each row."""
    cursor = database.execute(sql)
    rows = [[column[0].replace("`", '"') for column in cursor.description or ()], *cursor.fetchmany(most)]
    return [" | ".join(map(cell_text, row)) for row in rows]


def cell_text(value: Any) -> str:
    """Sums of prices pick up noise in their last digits."""
    return "NULL" if value is None else f"{value:.14g}" if isinstance(value, float) else str(value)


def chart(packed: str, /, sql: str, title: str = "", shape: str = "") -> str:
    return f"No chart can be shown here, so put these rows in your answer.\n{run_sql(packed, 400, 10, sql)}"
