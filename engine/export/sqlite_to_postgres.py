"""Copying a home that uses SQLite into PostgreSQL."""

import re
from pathlib import Path

from sqlalchemy import delete, func, insert, select
from sqlmodel import SQLModel

from engine.errors import UserError
from engine.settings.settings import PREFERENCES, Settings
from engine.store.database import Database
from engine.store.files import store_content
from engine.store.tables import DocumentRow
from engine.store.writer_lock import LockFile

_ALWAYS_THERE = {"members": 1, "documents": 2, "passes": 9, "leases": 10**9}  # What a first start may have written.


def copy_home(home: Path) -> dict[str, int]:
    """All or nothing, and the home stays as it is. Returns how many rows each table got, and how many files."""
    if not (home / "loopglass.db").is_file():
        raise UserError(f"{home} has no loopglass.db. Set LOOPGLASS_HOME to the folder that you want to copy.")
    if any(LockFile(lock.parent, lock.stem).is_held() for lock in home.glob("locks/*.lock")):
        raise UserError("A run or a test is going in that home. Close Loopglass, then copy it.")
    source, target, tables = Database(home, own_file=True), Database(home), SQLModel.metadata.sorted_tables
    if not target.is_postgres:
        raise UserError("Set LOOPGLASS_DATABASE_URL to the PostgreSQL database that you want to copy it into.")

    copied: dict[str, int] = {}
    with source.connection() as reading, target.alone() as writing:
        reading.exec_driver_sql("BEGIN")  # One moment of it.
        for table in reversed(tables):
            if (writing.scalar(select(func.count()).select_from(table)) or 0) > _ALWAYS_THERE.get(table.name, 0):
                raise UserError("That PostgreSQL database is in use already, so nothing was copied. Make an empty one.")
            writing.execute(delete(table))
        for table in tables:
            copied[table.name] = 0
            for rows in reading.execute(select(table)).mappings().partitions(500):
                writing.execute(insert(table), list(map(dict, rows)))
                copied[table.name] += len(rows)
        writing.execute(insert(DocumentRow).values(key=PREFERENCES, text=Settings(home).preferences.model_dump_json()))
        files = [file for file in home.glob("files/*") if re.fullmatch("[0-9a-f]{64}", file.name)]
        for file in files:
            store_content(writing, file)
    return copied | {"files": len(files)}
