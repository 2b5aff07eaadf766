"""One member's view of the files. On PostgreSQL the database has their content, and the disk is a cache."""

import hashlib
import itertools
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from filelock import FileLock
from sqlalchemy import Connection, delete, insert
from sqlalchemy.exc import IntegrityError
from sqlmodel import col, select

from engine.store.database import Database
from engine.store.tables import FileHolderRow, FilePieceRow
from engine.tools.blobs import Blobs

_PIECE = 4 << 20


class MemberBlobs(Blobs):
    def __init__(self, home: Path, database: Database, member: str, is_lent: Callable[[str], bool]) -> None:
        super().__init__(home)
        self._database, self._member, self._is_lent = database, member, is_lent
        self._known: set[str] = set()
        self.locks = home / "locks" / "files"

    def path(self, sha256: str) -> Path:
        """Another member's file is as good as missing."""
        if not (self._is_mine(sha256) or self._is_lent(sha256)):
            return super().path("none")
        if self._database.is_postgres and not super().path(sha256).exists():
            self._fetch(sha256)
        return super().path(sha256)

    def keep(self, name: str, content: IO[bytes], held: ExitStack | None = None) -> str:
        sha256 = super().keep(name, content, held)
        if self._database.is_postgres:
            self._store(sha256)
            if held is not None:
                held.callback(self._store, sha256)  # Another machine does not see the lock, and may have erased it.
        if not self._is_stored_as_mine(sha256):
            with suppress(IntegrityError), self._database.connection() as connection:
                connection.execute(insert(FileHolderRow).values(owner_id=self._member, sha256=sha256))
        return sha256

    def erase(self, sha256: str) -> None:
        with self._database.connection() as connection:
            connection.execute(delete(FilePieceRow).where(col(FilePieceRow.sha256) == sha256))
        super().erase(sha256)

    @contextmanager
    def _locked(self, sha256: str, patience: float = -1) -> Iterator[None]:
        with FileLock(self.locks / sha256, timeout=patience):
            try:
                yield
            finally:
                with suppress(OSError):  # On Windows, releasing it removes it.
                    (self.locks / sha256).unlink()

    def _store(self, sha256: str) -> None:
        with suppress(IntegrityError), self._database.connection() as connection:
            if not connection.scalar(select(FilePieceRow.sha256).where(FilePieceRow.sha256 == sha256).limit(1)):
                store_content(connection, super().path(sha256))

    def _is_mine(self, sha256: str) -> bool:
        if sha256 not in self._known and self._is_stored_as_mine(sha256):
            self._known.add(sha256)
        return sha256 in self._known

    def _is_stored_as_mine(self, sha256: str) -> bool:
        mine = FileHolderRow.owner_id == self._member, FileHolderRow.sha256 == sha256
        with self._database.connection() as connection:
            return connection.scalar(select(FileHolderRow.sha256).where(*mine)) is not None

    def _fetch(self, sha256: str) -> None:
        piece = select(FilePieceRow.content).where(FilePieceRow.sha256 == sha256)
        with TemporaryFile() as whole:
            for number in itertools.count():
                with self._database.connection() as connection:
                    if (content := connection.scalar(piece.where(FilePieceRow.number == number))) is None:
                        break
                whole.write(content)
            whole.seek(0)
            if number and hashlib.file_digest(whole, "sha256").hexdigest() == sha256:
                whole.seek(0)
                super().keep(sha256, whole)


def store_content(connection: Connection, file: Path) -> None:
    """The file's name is its hash. An empty one has one piece too."""
    with file.open("rb") as content:
        pieces = itertools.chain([content.read(_PIECE)], iter(partial(content.read, _PIECE), b""))
        for number, piece in enumerate(pieces):
            connection.execute(insert(FilePieceRow).values(sha256=file.name, number=number, content=piece))
