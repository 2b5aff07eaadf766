"""SQLite's errors, as a cause and a next step."""

import os
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path

from engine.support.disk_errors import ALLOW_WRITING, FREE_SPACE

_NEARLY_FULL = 1 << 16  # Bytes.


def sqlite_error(code: int) -> sqlite3.OperationalError:
    """For a fault that SQLite would let pass."""
    error = sqlite3.OperationalError(f"SQLite error {code}")
    error.sqlite_errorcode = code
    return error


def cause_and_remedy(error: object, file: Path | None) -> str:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return "another program has it locked. Close that program or let it finish, then try again."
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return "it is damaged. Move it elsewhere with its -wal and -shm files, then use “loopglass restore”."
    # When it cannot make its side files, SQLite does not say why.
    folder = file.parent if file and code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN) else None
    if code == sqlite3.SQLITE_READONLY or (folder and _is_read_only(folder)):
        return f"it or its folder is read-only. {ALLOW_WRITING}"
    if code == sqlite3.SQLITE_FULL or (folder and _is_full(folder)):
        return f"the disk is full. {FREE_SPACE}"
    return f"{error}. Check that the disk has room, that you may write there, and that no other program has it locked."


def _is_read_only(folder: Path) -> bool:
    return os.access(folder, os.F_OK) and not os.access(folder, os.W_OK)


def _is_full(folder: Path) -> bool:
    with suppress(OSError):
        return shutil.disk_usage(folder).free < _NEARLY_FULL
    return False
