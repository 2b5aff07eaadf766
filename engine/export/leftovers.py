"""Clearing away what an upload, a backup or a restore left when its process was killed."""

import os
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from engine.records import OWNER
from engine.store import file_uses
from engine.store.database import Database
from engine.store.files import MemberBlobs

SCRATCH = "unfinished-"
"""Starts the name of each folder that a backup or a restore works in."""

_COPY_SECONDS = 10 * 60  # A copy that has not grown for this long has no writer.
_GRACE_SECONDS = 24 * 60 * 60  # A run keeps a file before its log names it.


class Leftovers:
    """Only while no other backup or restore is under way. Uploads and runs may be."""

    def __init__(self, home: Path, database: Database) -> None:
        self._home, self._database = home, database
        self._blobs = MemberBlobs(home, database, OWNER, lambda _: False)

    def mark(self, hashes: Iterable[str]) -> None:
        """`clear` will erase this content, unless the database names it by then."""
        self._blobs.locks.mkdir(parents=True, exist_ok=True)
        for sha256 in hashes:
            (self._blobs.locks / sha256).touch()

    def clear(self) -> None:
        for scratch in (*self._home.glob(f"{SCRATCH}*"), *self._home.glob(f"backups/{SCRATCH}*")):
            shutil.rmtree(scratch, ignore_errors=True)
        for part in self._home.glob("files/*.part"):
            with suppress(OSError):
                if _is_older(part, _COPY_SECONDS):
                    part.unlink()
        self._clear_content()
        for part in (*self._blobs.derived.glob("*.part"), *self._blobs.derived.glob("*/*.part")):
            with suppress(OSError), FileLock(part.with_suffix(".lock"), timeout=0):  # Its builder holds this.
                shutil.rmtree(part)

    def _clear_content(self) -> None:
        """An upload removes its lock when it ends, so one that is still there marks the content of a killed one."""
        marked = {lock.name for lock in self._blobs.locks.glob("?" * 64)}
        old = {file.name: file for file in self._home.glob(f"files/{'?' * 64}") if _is_older(file, _GRACE_SECONDS)}
        if not (marked or old):
            return
        with self._database.connection() as connection:
            named, kept = file_uses.all_named(connection), file_uses.ever_kept(connection)
        for sha256 in marked:
            self._blobs.erase_unless(sha256, named.__contains__ if sha256 in named else self._is_named)
        for sha256, file in old.items():
            if sha256 in named or sha256 not in kept:  # What this database never kept may be another's.
                with suppress(OSError):
                    os.utime(file)  # So the logs are searched for it once a day.
            elif _is_older(file, _GRACE_SECONDS):
                self._blobs.erase_unless(sha256, self._is_named)

    def _is_named(self, sha256: str) -> bool:
        with self._database.connection() as connection:
            return file_uses.is_named(connection, sha256)


def _is_older(file: Path, seconds: float) -> bool:
    try:
        return time.time() - file.stat().st_mtime > seconds
    except FileNotFoundError:
        return False
