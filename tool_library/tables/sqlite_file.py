"""An uploaded SQLite file. Only its data is copied, so its triggers and the like never run."""

import sqlite3
import time
from collections.abc import Mapping
from functools import partial
from typing import Any

from engine.tool import StoredFile, ToolError
from tool_library.support import derived
from tool_library.support.office import damaged
from tool_library.tables.catalogue import ColumnInfo, TableInfo, create, quoted
from tool_library.tables.sheet import MOST_ROWS, too_many_rows
from tool_library.tables.values import AMOUNTS, DURATION, READERS, hours

_READERS = READERS | {DURATION: hours}
_VIEW_SECONDS = 20
_MOST_PAGES = 250_000  # A gigabyte. A view can be endless.


def is_sqlite(file: StoredFile) -> bool:
    with file.path.open("rb") as content:
        return content.read(16) == b"SQLite format 3\0"


def copy_tables(file: StoredFile, database: sqlite3.Connection) -> list[TableInfo]:
    database.executescript(f"PRAGMA trusted_schema=OFF; PRAGMA cell_size_check=ON; PRAGMA max_page_count={_MOST_PAGES}")
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 50_000_000)
    database.text_factory = lambda text: text.decode(errors="replace")
    database.create_function("corrected", 2, _corrected)
    tables, skipped = [], []
    try:
        database.execute("ATTACH ? AS upload", [derived.read_only(file.path)])
        listing = "SELECT name, type FROM pragma_table_list WHERE schema = 'upload' AND name NOT LIKE 'sqlite_%'"
        deadline = time.monotonic() + _VIEW_SECONDS
        for name, kind in sorted(database.execute(listing), key=lambda entry: (entry[1] == "view", entry[0])):
            if kind == "table":
                tables.append(_copy(file, database, name))
            elif kind != "shadow":
                database.set_progress_handler(partial(_is_past, deadline), 10_000)
                try:
                    tables.append(_copy(file, database, name))
                except (sqlite3.Error, ToolError):
                    skipped.append(name)
                database.set_progress_handler(None, 0)
                if name in skipped:
                    database.execute(f"DROP TABLE IF EXISTS main.{quoted(name)}")
    except (sqlite3.DatabaseError, UnicodeError) as error:
        raise damaged(file, "SQLite") from error
    if tables and skipped:
        tables[0].notes.append(f"These views could not be read, and were left out: {', '.join(skipped)}.")
    return tables


def _is_past(deadline: float) -> bool:
    return time.monotonic() > deadline


def _copy(file: StoredFile, database: sqlite3.Connection, name: str) -> TableInfo:
    chosen: Mapping[str, str] = file.settings.get("types", {}).get(name, {})
    listed = database.execute("SELECT name, type FROM pragma_table_xinfo(?, 'upload') WHERE hidden != 1", [name])
    columns = [_column(column, declared, chosen.get(column)) for column, declared in listed]
    keys = database.execute("""SELECT "from", "table", "to" FROM pragma_foreign_key_list(?, 'upload')""", [name])
    links = [f"{column} refers to {table}{f'.{target}' if target else ''}." for column, table, target in keys][::-1]
    table = TableInfo(name=name, sheet=name, columns=columns, links=links)
    table.notes += [f"“{c.name}” is in hours: 7:30 is 7.5." for c in columns if c.kind == DURATION]
    create(database, table)
    values = (
        f"corrected('{c.kind}', {quoted(c.name)})" if chosen.get(c.name) in _READERS else quoted(c.name)
        for c in columns
    )
    copying = f"INSERT INTO main.{quoted(name)} SELECT {', '.join(values)} FROM upload.{quoted(name)} LIMIT ?"
    if database.execute(copying, [MOST_ROWS + 1]).rowcount > MOST_ROWS:
        raise too_many_rows(f"The table {name} in “{file.name}”")
    return table


def _column(name: str, declared: str, chosen: str | None) -> ColumnInfo:
    if chosen in ("text", *_READERS):
        return ColumnInfo(name=name, type="NUMERIC" if chosen in AMOUNTS else "TEXT", kind=chosen)
    # SQLite's own rules for what a declared type means, in its order.
    meanings = {"INT": "INTEGER", "CHAR": "TEXT", "CLOB": "TEXT", "TEXT": "TEXT", "BLOB": "BLOB"}
    meanings |= {"REAL": "REAL", "FLOA": "REAL", "DOUB": "REAL", "DATE": "DATE", "TIME": "DATE"}
    type = next((meaning for part, meaning in meanings.items() if part in declared.upper()), declared and "NUMERIC")
    kind = "number" if type in ("INTEGER", "REAL", "NUMERIC") else "date" if type == "DATE" else "text"
    return ColumnInfo(name=name, type=type, kind=kind)


def _corrected(kind: str, value: Any) -> Any:
    return _READERS[kind](value.strip()) if isinstance(value, str) else value
