"""The database, the files and the settings as one ZIP. Keys and secrets stay out of it."""

import hashlib
import re
import shutil
import tempfile
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from engine.errors import StorageError, UserError
from engine.export.leftovers import SCRATCH, Leftovers
from engine.store import file_uses
from engine.store.database import Database, copy_database
from engine.store.tables import now
from engine.store.writer_lock import LockFile
from engine.support.disk_errors import cannot_write
from engine.support.open_files import put_under_hash

_DATABASE, _SETTINGS = "loopglass.db", "settings.json"
_FILE = re.compile(r"files/[0-9a-f]{64}")


class Backups:
    def __init__(self, home: Path, database: Database) -> None:
        self._home, self._database = home, database
        self._turn, self._leftovers = FileLock(home / "backup.lock"), Leftovers(home, database)

    def make(self, target: Path | None = None) -> Path:
        self._database_file()
        name = f"loopglass-{now():%Y%m%d-%H%M%S}.zip"
        target = (self._home / "backups" / name) if target is None else target / name if target.is_dir() else target
        if target.exists():
            raise UserError(f"{target} is there already. Choose another name, so that nothing is overwritten.")
        try:
            (self._home / "backups").mkdir(exist_ok=True)
            with self._turn, tempfile.TemporaryDirectory(prefix=SCRATCH, dir=target.parent) as scratch:
                self._write(Path(scratch) / name, Path(scratch) / _DATABASE)
                (Path(scratch) / name).chmod(0o600)
                (Path(scratch) / name).replace(target)
        except OSError as error:
            raise cannot_write(target, error) from error
        return target

    def restore(self, source: Path) -> Path:
        """Returns a backup of what was here before. A backup that cannot be used changes nothing."""
        live = self._database_file()
        if any(LockFile(lock.parent, lock.stem).is_held() for lock in self._home.glob("locks/*.lock")):
            raise UserError("A run or a test is going. Stop it, or wait for it, then restore.")
        try:
            with self._turn:
                self.clear_leftovers()  # They may take the room that unpacking needs.
                before = self._restore(source, live)
                self.clear_leftovers()
                return before
        except OSError as error:
            raise cannot_write(self._home, error) from error

    def clear_leftovers(self) -> None:
        """Those of killed uploads, backups and restores. It does nothing during a backup or a restore."""
        with suppress(OSError, StorageError), self._turn.acquire(timeout=0):
            self._leftovers.clear()

    def _restore(self, source: Path, live: Path) -> Path:
        with tempfile.TemporaryDirectory(prefix=SCRATCH, dir=self._home, ignore_cleanup_errors=True) as folder:
            scratch = _unpacked(source, Path(folder))
            Database(scratch, own_file=True).engine.dispose()  # This migrates it, or refuses a newer one.
            before = self.make(self._home / "backups" / f"before-restore-{now():%Y%m%d-%H%M%S-%f}.zip")
            (self._home / "files").mkdir(exist_ok=True)
            # Whichever database is here when this stops, the other's files are left over. `before` holds today's.
            with zipfile.ZipFile(before) as archive:
                leaving = {Path(name).name for name in filter(_FILE.fullmatch, archive.namelist())}
            self._leftovers.mark(leaving | (_hashes_in(scratch) - _hashes_in(self._home)))
            for file in scratch.glob("files/*"):
                put_under_hash(file, self._home / "files" / file.name)
            copy_database(scratch / _DATABASE, live)
            if (scratch / _SETTINGS).exists() and not (self._home / _SETTINGS).exists():
                (scratch / _SETTINGS).replace(self._home / _SETTINGS)  # Present settings say where present keys go.
        return before

    def _database_file(self) -> Path:
        if self._database.file is None:
            raise UserError("Only a SQLite database can be backed up here. For PostgreSQL, use pg_dump.")
        return self._database.file

    def _write(self, path: Path, snapshot: Path) -> None:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            self._add_files(archive, self._database_file())  # Before and after, since files come and go meanwhile.
            self._database.copy_to(snapshot)
            self._add_files(archive, snapshot)
            archive.write(snapshot, _DATABASE)
            with suppress(FileNotFoundError):
                archive.write(self._home / _SETTINGS, _SETTINGS)

    def _add_files(self, archive: zipfile.ZipFile, database: Path) -> None:
        """Only those that the database names, so nothing of an upload that failed or is under way."""
        hashes = _hashes_in(self._home)
        with suppress(DBAPIError):  # A damaged database cannot say, and must not stand in the way of a restore.
            hashes &= _named_in(database)
        for name in sorted({f"files/{sha256}" for sha256 in hashes} - set(archive.namelist())):
            with suppress(FileNotFoundError):
                archive.write(self._home / name, name)


def _hashes_in(home: Path) -> set[str]:
    return {file.name for file in home.glob("files/*") if _FILE.fullmatch(f"files/{file.name}")}


def _named_in(database: Path) -> set[str]:
    with create_engine(URL.create("sqlite", database=str(database)), poolclass=NullPool).connect() as connection:
        return file_uses.all_named(connection)


def _unpacked(source: Path, folder: Path) -> Path:
    try:
        with zipfile.ZipFile(source) as archive:
            wanted = [one for one in archive.infolist() if one.filename == _SETTINGS or _FILE.fullmatch(one.filename)]
            wanted.append(archive.getinfo(_DATABASE))
            if sum(one.file_size for one in wanted) > shutil.disk_usage(folder).free / 2:
                raise UserError("The disk has too little room to unpack this backup. Free some space.")
            archive.extractall(folder, wanted)
        for file in folder.glob("files/*"):
            with file.open("rb") as content:
                if hashlib.file_digest(content, "sha256").hexdigest() != file.name:
                    raise zipfile.BadZipFile
        if not (folder / _DATABASE).stat().st_size:
            raise zipfile.BadZipFile
    except OSError as error:
        raise UserError(f"{source} cannot be read ({error.strerror}). Check the path.") from error
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError) as error:
        raise UserError(f"{source} is damaged, or was not made by “loopglass backup”. Nothing was changed.") from error
    return folder
