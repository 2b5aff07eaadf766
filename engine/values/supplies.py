"""What a tool is given from outside its own settings: files, a folder, and the owner's connections."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from pydantic import BaseModel

Progress = Callable[[str, float], None]
"""Told what is being done, and the share of it that is finished."""
Embed = Callable[[Sequence[str]], list[list[float]]]
"""Gives each text's vector. Raises `ToolError` if the model is missing or does not work."""


def no_progress(text: str, share: float) -> None:
    """For work that nobody watches."""


@dataclass(frozen=True)
class StoredFile:
    name: str
    sha256: str
    path: Path
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The person's corrections, such as a column's type."""
    is_sample: bool = False


class Folder(Protocol):
    """A run's own files. Its names are keys, not paths on any disk, so none can lead outside it."""

    files: dict[str, StoredFile]

    def write(self, name: str, content: bytes) -> StoredFile: ...


class Session(Protocol):
    def close(self) -> Awaitable[None]: ...


class Services(BaseModel):
    """The owner's choices. No agent can change them."""

    allowed_hosts: list[str] = []
    """Private addresses that tools may reach, each as `host` or `host:port`."""
    search: Literal["claude", "searxng", "brave"] = "claude"
    searxng_url: str = ""
    brave_url: str = "https://api.search.brave.com"
    wikipedia_url: str = "https://{language}.wikipedia.org"
    weather_url: str = "https://api.open-meteo.com"
    places_url: str = "https://geocoding-api.open-meteo.com"
    contact: str = ""
    """Sent to Wikipedia, which allows more requests to a client that says who runs it."""
    by_meaning: bool = False
    meaning_declined: bool = False
    """The owner has said no to search by meaning, so it is not offered again."""


class Secret(BaseModel):
    value: str
    origin: str
    """The scheme, host and port that it may be sent to."""


class Program(BaseModel):
    """An MCP server that runs on this computer."""

    command: str
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str | None = None


class ToolAccess(Protocol):
    @property
    def services(self) -> Services: ...

    @property
    def secrets(self) -> Mapping[str, Secret]: ...

    @property
    def programs(self) -> Mapping[str, Program]: ...

    @property
    def has_claude(self) -> bool: ...

    @property
    def embed(self) -> Embed | None:
        """None while search by meaning is off."""


@dataclass(frozen=True)
class Supplies:
    connections: ToolAccess
    derived: Path
    """For indexes and tables. Whatever is here can be built again from the files."""
    folder: Folder
    sessions: dict[str, Session] = field(default_factory=dict)
    """Connections that last as long as the run, which closes them."""
    files: Sequence[StoredFile] = ()
    attached: Sequence[tuple[str, StoredFile]] = ()
    """The run's attachments that go to tools, each with the kind of tool that is given it."""
    progress: Progress = no_progress

    async def close(self) -> None:
        while self.sessions:
            await self.sessions.popitem()[1].close()
