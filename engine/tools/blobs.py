"""The content of every file that a collection or a run holds, each kept once under its SHA-256."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from pathlib import Path
from typing import IO

from engine.errors import StorageError, UserError
from engine.spec import PinnedFile
from engine.support.disk_errors import remedy
from engine.support.open_files import put_under_hash
from engine.support.text import file_size
from engine.values.supplies import StoredFile

LARGEST_FILE = 200_000_000


class Blobs:
    def __init__(self, home: Path) -> None:
        self._folder, self.derived = home / "files", home / "derived"

    def path(self, sha256: str) -> Path:
        return self._folder / sha256

    def file(self, pinned: PinnedFile) -> StoredFile:
        if not self.path(pinned.sha256).is_file():
            raise UserError(f"The file “{pinned.name}” is no longer here. Add it again in the Library.")
        return StoredFile(pinned.name, pinned.sha256, self.path(pinned.sha256), pinned.settings, pinned.is_sample)

    def keep(self, name: str, content: IO[bytes], held: ExitStack | None = None) -> str:
        """Returns the content's hash. Until `held` closes, no process erases it, though nothing names it yet."""
        try:
            self._folder.mkdir(exist_ok=True)
            handle, scratch = tempfile.mkstemp(dir=self._folder, suffix=".part")
            try:
                with os.fdopen(handle, "wb") as output:
                    sha256 = _copy(name, content, output)
                if held is not None:
                    held.enter_context(self._locked(sha256))
                try:
                    os.utime(self._folder / sha256)  # Its date says when it was last wanted.
                except OSError:
                    put_under_hash(Path(scratch), self._folder / sha256)
                return sha256
            finally:
                Path(scratch).unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(
                f"“{name}” cannot be kept in {self._folder} ({error.strerror}). {remedy(error)}"
            ) from error

    def erase_unless(self, sha256: str, is_needed: Callable[[str], bool]) -> None:
        """Content that is being uploaded is left to that upload."""
        with suppress(OSError), self._locked(sha256, patience=0):
            if not is_needed(sha256):
                self.erase(sha256)

    def erase(self, sha256: str) -> None:
        """With everything that was built from it."""
        with suppress(OSError):  # Nothing names it any longer, and Windows cannot remove a file that is open.
            (self._folder / sha256).unlink()
        shutil.rmtree(self.derived / sha256, ignore_errors=True)
        for listing in self.derived.glob("*/members.txt"):
            with suppress(OSError):  # Another process may have just removed it.
                if sha256 in listing.read_text(encoding="ascii"):
                    shutil.rmtree(listing.parent, ignore_errors=True)

    def _locked(self, sha256: str, patience: float = -1) -> AbstractContextManager[None]:
        """An exported script shares its folder with nobody. A home does, so `MemberBlobs` takes a real lock."""
        return nullcontext()


def too_large(name: str) -> UserError:
    return UserError(f"“{name}” is over {file_size(LARGEST_FILE)}, the most that one file may be. Split it up.")


def _copy(name: str, content: IO[bytes], output: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while chunk := content.read(1 << 20):
        digest.update(chunk)
        output.write(chunk)
        if output.tell() > LARGEST_FILE:
            raise too_large(name)
    return digest.hexdigest()
