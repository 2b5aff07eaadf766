"""Windows refuses to replace a file that is open, and to open one that is being replaced."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
WAITS = (0.01, 0.05, 0.2, 0.5) if sys.platform == "win32" else ()


def patiently(use_file: Callable[[], T]) -> T:
    for wait in WAITS:
        try:
            return use_file()
        except PermissionError:
            time.sleep(wait)
    return use_file()


def put_under_hash(file: Path, target: Path) -> None:
    """A target that is in use may stay, since its name says that it holds the same."""
    try:
        file.replace(target)
    except PermissionError:
        if not target.exists():
            raise
