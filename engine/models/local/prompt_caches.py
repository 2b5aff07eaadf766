"""The files in which llama.cpp saves a prefix that it has read. They hold its text, and any of them may be lost.

A file is called MODEL-BUILD-PROMPT-CHECKSUM.kv. Other processes share the folder, so each appears whole, by a rename.
"""

import hashlib
import os
import secrets
import shutil
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.models.local.weights import Weights

MOST_BYTES = 2 * 10**9
KEEP_DAYS = 14
_SPARE_ROOM = 10**9
_WRITING_SECONDS = 10 * 60  # An unfinished file that is older than this has no writer.


def cache_name(weights: Weights, build: str, prompt: str) -> str:
    return "-".join(map(_digest, (weights.id, build, prompt)))


@dataclass(frozen=True)
class PromptCaches:
    folder: Path

    @property
    def size(self) -> int:
        return sum(size for _, size, _ in self._oldest_first("*.kv"))

    def find(self, name: str) -> Path | None:
        """llama.cpp would take damaged numbers for sound ones, and answer wrongly, so the whole file is checked."""
        for _, _, file in self._oldest_first(f"{name}-*.kv"):
            with suppress(OSError):
                if file.name == f"{name}-{_checksum(file)}.kv":
                    with suppress(OSError):  # A disk that can only be read still serves.
                        os.utime(file)
                    return file
            self.discard(file)
        return None

    def place_for(self, size: int) -> Path | None:
        """Where a new file may be written, after making room for it. None if there is no room."""
        with suppress(OSError):
            self.folder.mkdir(0o700, exist_ok=True)
            self.folder.chmod(0o700)
            if size <= min(MOST_BYTES, self.size + shutil.disk_usage(self.folder).free - _SPARE_ROOM):
                self.trim(room_for=size)
                return self.folder / f"{secrets.token_hex(8)}.part"
        return None

    def keep(self, written: Path, name: str) -> None:
        with suppress(OSError):
            written.replace(self.folder / f"{name}-{_checksum(written)}.kv")
        self.trim()

    def trim(self, days: float = KEEP_DAYS, room_for: int = 0) -> None:
        """Drop those unused for so many days, then the least recently used while they take too much room."""
        for used, _, file in self._oldest_first("*.part"):
            if time.time() - used > _WRITING_SECONDS:
                self.discard(file)
        with suppress(OSError):
            files = self._oldest_first("*.kv")
            total = sum(size for _, size, _ in files)
            allowed = min(MOST_BYTES, total + shutil.disk_usage(self.folder).free - _SPARE_ROOM) - room_for
            for used, size, file in files:
                if total > allowed or time.time() - used > days * 24 * 60 * 60:
                    self.discard(file)
                    total -= size

    def drop(self, weights: Weights | None = None, except_build: str | None = None) -> None:
        """One model's, or with none named all that there are."""
        for _, _, file in self._oldest_first(f"{_digest(weights.id)}-*" if weights else "*"):
            if except_build is None or f"-{_digest(except_build)}-" not in file.name:
                self.discard(file)

    def discard(self, file: Path) -> None:
        with suppress(OSError):
            file.unlink()

    def _oldest_first(self, pattern: str) -> list[tuple[float, int, Path]]:
        found = []
        with suppress(OSError):
            for file in self.folder.glob(pattern):
                with suppress(OSError):  # Another process may have just removed it.
                    about = file.stat()
                    found.append((about.st_mtime, about.st_size, file))
        return sorted(found)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _checksum(file: Path) -> str:
    checksum = 0
    with file.open("rb") as content:
        while piece := content.read(2**20):
            checksum = zlib.crc32(piece, checksum)
    return f"{checksum:08x}"
