"""An agent with its files, as one ZIP."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from engine.agents.yaml_file import MAX_BYTES
from engine.errors import UserError
from engine.support.text import file_size
from engine.tools.blobs import LARGEST_FILE, too_large
from engine.values.supplies import StoredFile

LARGEST_UNPACKED = 2_000_000_000
_AGENT, _LISTING = "agent.yaml", "collections.json"


class ZipEntry(BaseModel):
    name: str
    path: str
    settings: dict[str, Any] = {}


_COLLECTIONS = TypeAdapter(dict[str, list[ZipEntry]])


def is_bundle(content: IO[bytes]) -> bool:
    start = content.read(4)
    content.seek(0)
    return start == b"PK\x03\x04"


def write_bundle(output: IO[bytes], agent: str, collections: Mapping[str, Sequence[StoredFile]]) -> None:
    listing: dict[str, list[ZipEntry]] = {}
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        archive.writestr(_AGENT, agent)
        for number, (collection, files) in enumerate(collections.items(), 1):
            entries = [ZipEntry(name=f.name, path=f"files/{number}/{f.name}", settings=dict(f.settings)) for f in files]
            listing[collection] = entries
            for file, entry in zip(files, entries, strict=True):
                archive.write(file.path, entry.path)
        archive.writestr(_LISTING, _COLLECTIONS.dump_json(listing, indent=2, exclude_defaults=True))


class Bundle:
    """Nothing is unpacked to a path that the ZIP names."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.agent = self._small(_AGENT)
        self.collections = _COLLECTIONS.validate_json(self._small(_LISTING))
        entries = [entry for entries in self.collections.values() for entry in entries]
        sizes = [archive.getinfo(entry.path).file_size for entry in entries]
        if sum(sizes) > LARGEST_UNPACKED:
            raise UserError(f"This ZIP unpacks to over {file_size(LARGEST_UNPACKED)}. Export it without its files.")
        for entry, size in zip(entries, sizes, strict=True):
            if size > LARGEST_FILE:
                raise too_large(entry.name)

    def open(self, entry: ZipEntry) -> IO[bytes]:
        return self._archive.open(entry.path)

    def _small(self, name: str) -> bytes:
        with self._archive.open(name) as content:
            return content.read(10 * MAX_BYTES)


@contextmanager
def opened_bundle(content: IO[bytes]) -> Iterator[Bundle]:
    try:
        with zipfile.ZipFile(content) as archive:
            yield Bundle(archive)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValidationError, RuntimeError, EOFError) as error:
        raise UserError("This ZIP is damaged, or is not an agent that Loopglass exported. Export it again.") from error
