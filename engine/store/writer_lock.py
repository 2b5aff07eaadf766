"""A run, or a go at a test set, has one writer."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from filelock import FileLock, Timeout

from engine.support.disk_errors import cannot_write

if TYPE_CHECKING:
    from sqlalchemy import Connection


class WriterLock(Protocol):
    def acquire(self) -> bool: ...

    def release(self, run_ended: bool = False) -> None: ...

    def is_held(self) -> bool:
        """By anyone."""

    def confirm(self, transaction: "Connection | None" = None) -> None:
        """Raises `TakenOver` if it has been lost. Otherwise it cannot be lost before the transaction ends."""


Locks = Callable[[str], WriterLock]


class LockFile:
    """The operating system lets go of it when its process dies, and never before."""

    def __init__(self, folder: Path, id: str) -> None:
        self._file = folder / f"{id}.lock"
        self._lock = FileLock(self._file, thread_local=False)

    def acquire(self, patience: float = 0.5) -> bool:
        """Patient, because a process that only asks whether the run is alive holds the lock for a moment."""
        try:
            self._lock.acquire(timeout=patience, poll_interval=0.01)
        except Timeout:
            return False
        except OSError as error:
            raise cannot_write(self._file.parent, error) from error
        return True

    def release(self, run_ended: bool = False) -> None:
        self._lock.release()
        if run_ended:
            with suppress(OSError):
                self._file.unlink()

    def is_held(self) -> bool:
        if not self.acquire(patience=0.03):
            return True
        self.release()
        return False

    def confirm(self, transaction: "Connection | None" = None) -> None:
        """It cannot be lost."""
