"""The files that travel at the end of a script."""

import base64
import sqlite3
import zlib

from python_export.parts.filled_in import PACKED


def unpacked(name: str) -> bytes:
    return zlib.decompress(base64.b64decode(PACKED[name]))


def database_in(name: str) -> sqlite3.Connection:
    database = sqlite3.connect(":memory:")
    database.deserialize(unpacked(name))
    database.text_factory = lambda text: text.decode(errors="replace")
    return database
