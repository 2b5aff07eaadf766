"""What the workspace hands out about stored things."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from engine.events import Reason
from engine.spec import AgentSpec

Status = Reason | Literal["running", "waiting", "interrupted"]
GOING = ("running", "waiting")


@dataclass(frozen=True)
class SavedAgent:
    id: str
    version: int
    spec: AgentSpec
    saved_at: datetime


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
