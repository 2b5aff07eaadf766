"""Indexes and tables that are built from files when they are first needed, and can always be built again."""

import hashlib
import json
import re
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from engine.tool import StoredFile, ToolError

_SETS_KEPT = 24
Build = Callable[[Path], None]


def of_file(root: Path, file: StoredFile, what: str, build: Build) -> Path:
    """The folder that `build` filled. `what` has a number, which is raised whenever `build` changes."""

    def build_and_tidy(folder: Path) -> None:
        build(folder)
        for other in folder.parent.glob(f"{re.split('[0-9]', what)[0]}[0-9]*"):
            if not other.name.startswith(f"{what}-"):  # An earlier Loopglass built it.
                shutil.rmtree(other, ignore_errors=True)

    return _built(root / file.sha256 / f"{what}-{_key([file])}", build_and_tidy)


def of_set(root: Path, files: Sequence[StoredFile], what: str, build: Build) -> Path:
    def build_and_list(folder: Path) -> None:
        build(folder)
        # The list says which sets go when a file is erased, and its date says which were used last.
        (folder / "members.txt").write_text("\n".join(file.sha256 for file in files), encoding="ascii")
        for stale in sorted(root.glob("*/members.txt"), key=lambda listing: -listing.stat().st_mtime)[_SETS_KEPT:]:
            shutil.rmtree(stale.parent, ignore_errors=True)

    folder = _built(root / f"{what}-{_key(files)}", build_and_list)
    (folder / "members.txt").touch()
    return folder


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(_address(path), uri=True, isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")  # A half-built file is never used.
        yield database


def reading(path: Path) -> "closing[sqlite3.Connection]":
    database = sqlite3.connect(read_only(path), uri=True)
    database.text_factory = lambda text: text.decode(errors="replace")
    return closing(database)


def read_only(path: Path) -> str:
    return f"{_address(path)}?mode=ro&immutable=1"


def _address(path: Path) -> str:
    """SQLite refuses a host's name in an address, so that of a Windows share becomes part of the path."""
    address = path.as_uri()
    return address if address.startswith("file:///") else address.replace("file:", "file://", 1)


def _key(files: Sequence[StoredFile]) -> str:
    described = json.dumps([(file.name, file.sha256, file.settings) for file in files], sort_keys=True)
    return hashlib.sha256(described.encode()).hexdigest()[:20]


def _built(folder: Path, build: Build) -> Path:
    if folder.exists():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():
                scratch = folder.with_suffix(".part")
                shutil.rmtree(scratch, ignore_errors=True)  # Left by a process that died.
                scratch.mkdir()
                try:
                    build(scratch)
                    scratch.rename(folder)
                finally:
                    shutil.rmtree(scratch, ignore_errors=True)
    except (OSError, sqlite3.OperationalError) as error:
        raise ToolError(f"{folder.parent} cannot be written ({error}). Free some space, then try again.") from error
    return folder
