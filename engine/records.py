"""What the workspace hands out about stored things."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel

from engine.errors import UserError
from engine.events import Reason
from engine.spec import AgentSpec, PinnedFile, ToolUse

Status = Reason | Literal["running", "waiting", "interrupted"]
OWNER = "owner"
"""The member who exists from the first start."""
GOING = ("running", "waiting")
RECORDED = "recorded-"
"""Starts the id of every run that comes with Loopglass or with a lesson."""
Origin = Literal[
    "fork",
    "follow_up",
    "imported",
    "test",
    "judge",
    "api",
    "ask",
    "lesson",
    "sheet",
    "link",
    "schedule",
    "webhook",
    "mcp",
    "assistant",
]


@dataclass(frozen=True)
class SavedAgent:
    id: str
    version: int
    spec: AgentSpec
    saved_at: datetime
    locked: tuple[str, ...] | None = None
    """For a published agent that is handed out for the Studio: the parts that members cannot change."""


@dataclass(frozen=True)
class Member:
    id: str
    name: str
    joined_at: datetime | None
    is_removed: bool


@dataclass(frozen=True)
class RunSummary:
    id: str
    status: Status
    task: str
    agent_name: str
    agent_id: str | None
    started_at: datetime
    steps: int | None
    is_recording: bool = False
    agent_version: int | None = None
    strategy: str = ""
    model: str = ""
    origin: Origin | None = None
    starred: bool = False
    tokens: int | None = None
    cost_usd: float | None = None
    seconds: float | None = None
    answer: str | None = None
    """Its start, if it is long."""
    parent_id: str | None = None
    """The run that it follows or was forked from, or if that was deleted, the one before."""
    is_good: bool | None = None
    """A thumb up or down from whoever asked."""
    comment: str | None = None


@dataclass(frozen=True)
class Filing:
    """What a new run is stored under."""

    agent_id: str | None = None
    version: int | None = None
    """None when the agent had unsaved changes."""
    origin: Origin | None = None
    batch_id: str | None = None
    trigger_id: str | None = None
    chat: str | None = None
    run_id: str | None = None
    """Set where the run must not be started twice."""

    @classmethod
    def of(cls, spec: AgentSpec, saved: SavedAgent | None, origin: Origin | None = None) -> "Filing":
        return cls(saved.id, saved.version if saved.spec == spec else None, origin) if saved else cls(origin=origin)


@dataclass(frozen=True)
class RunFilter:
    text: str = ""
    agent: str | None = None
    """A saved agent's id, or the name of one that was never saved."""
    version: int | None = None
    strategy: str | None = None
    ending: str | None = None
    """A reason, or "unfinished"."""
    since: datetime | None = None
    until: datetime | None = None
    starred: bool = False
    is_good: bool | None = None
    with_tests: bool = True
    """And the rows of sheets."""


@dataclass(frozen=True)
class Upload:
    name: str
    sha256: str
    size: int
    added_at: datetime
    settings: dict[str, Any]
    summary: str
    notes: list[str]

    def pinned(self, name: str = "") -> PinnedFile:
        return PinnedFile(name=name or self.name, sha256=self.sha256, settings=self.settings)


@dataclass(frozen=True)
class Collection:
    id: str
    name: str
    files: list[Upload]

    def file(self, name: str) -> Upload | None:
        return next((file for file in self.files if file.name.casefold() == name.casefold()), None)


@dataclass(frozen=True)
class SavedTool:
    id: str
    definition: ToolUse
    is_deleted: bool = False

    @property
    def name(self) -> str:
        return str(self.definition.name)


class EditConflict(UserError):
    """Another tab or program saved or deleted the agent first."""

    def __init__(self, name: str, newest: SavedAgent | None) -> None:
        what = f"saved as version {newest.version}" if newest else "deleted"
        super().__init__(f"“{name}” was {what} somewhere else after you opened it, so this change was not saved.")
        self.newest = newest


class Controls(BaseModel):
    """Where a run should pause. They can be changed while it goes."""

    stepping: bool = False
    before_tools: list[str] = []
    """By their titles."""
    after_failure: bool = False


@dataclass(frozen=True)
class LiveSnapshot:
    """What is going on in a run right now, beyond what it has logged."""

    seq: int = 0
    drafts: dict[str, list[str]] = field(default_factory=dict)
    """By their steps' paths: the thought, the answer, and how much of the packet has been read."""
    elapsed: float = 0
    ticking: bool = False
    place: int = 0
    """In the line for a model or a worker, from 1."""
