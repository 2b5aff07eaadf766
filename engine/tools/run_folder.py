"""A run's own files: what its tools were seeded with, and what its log says that they wrote."""

from collections.abc import Sequence
from io import BytesIO

from engine.events import AnyEvent, Observation, Start
from engine.tools.blobs import Blobs
from engine.values.supplies import StoredFile


class RunFolder:
    def __init__(self, blobs: Blobs, events: Sequence[AnyEvent] = ()) -> None:
        self._blobs = blobs
        self.files = {name: StoredFile(name, sha256, blobs.path(sha256)) for name, sha256 in written(events).items()}

    def write(self, name: str, content: bytes) -> StoredFile:
        sha256 = self._blobs.keep(name, BytesIO(content))
        file = self.files[name] = StoredFile(name, sha256, self._blobs.path(sha256))
        return file


def written(events: Sequence[AnyEvent]) -> dict[str, str]:
    """The hash of each written file's latest version, those of earlier turns too."""
    files: dict[str, str] = {}
    for event in events:
        files |= event.inherited if isinstance(event, Start) else event.wrote if isinstance(event, Observation) else {}
    return files


def files_in(events: Sequence[AnyEvent]) -> set[str]:
    """The hash of everything that a run was given or wrote."""
    hashes = {sha256 for event in events if isinstance(event, Observation) for sha256 in event.wrote.values()}
    for start in (event for event in events if isinstance(event, Start)):
        hashes |= {*start.inherited.values(), *(one.file.sha256 for one in start.attachments)}
        hashes |= {picture.sha256 for picture in start.pictures}
        hashes |= {sha256 for member in start.everyone() for tool in member.tools for sha256 in tool.files.values()}
    return hashes
