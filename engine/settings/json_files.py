"""Reading and changing the files of settings and secrets, which several processes share."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from engine.errors import StorageError
from engine.support.disk_errors import cannot_write
from engine.support.open_files import patiently

Stored = TypeVar("Stored", bound=BaseModel)


def stamp(file: Path) -> object:
    """It changes whenever the file does. The time alone is too coarse, so a file that is new gets no lasting stamp."""
    try:
        found = file.stat()
    except FileNotFoundError:
        return None
    except OSError:
        return object()
    return (found.st_ino, found.st_mtime_ns, found.st_size) if time.time() - found.st_mtime > 2 else object()


def read(file: Path, shape: type[Stored]) -> Stored:
    try:
        return shape.model_validate_json(patiently(lambda: file.read_text(encoding="utf-8-sig")))
    except FileNotFoundError:
        return shape()
    except PermissionError:
        raise StorageError(f"{file} cannot be read. Make it readable for your user, then try again.") from None
    except (OSError, ValidationError, UnicodeError):  # Not chained: the error would quote the keys.
        raise StorageError(f"{file} cannot be read. Mend it, or delete it and enter its settings again.") from None


@contextmanager
def changing(file: Path, shape: type[Stored]) -> Iterator[Stored]:
    try:
        with FileLock(file.with_suffix(".lock")):
            value = read(file, shape)
            yield value
            # A new temporary file can be read by its owner alone, and the swap is all or nothing.
            handle, name = tempfile.mkstemp(dir=file.parent)
            try:
                with os.fdopen(handle, "w", encoding="utf-8") as output:
                    output.write(value.model_dump_json(indent=2))
                    output.flush()
                    os.fsync(handle)  # Some disks say only now that they are full.
                patiently(lambda: Path(name).replace(file))
            finally:
                Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(file, error) from error
