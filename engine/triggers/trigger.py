"""The settings of a link, a schedule and a webhook, and the record of each time that one fires."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, Field

from engine.errors import UserError
from engine.spec import AgentSpec, Text
from engine.support.text import key_of, one_line, paragraphs
from engine.values.task import Task

State = Literal["due", "running", "posting", "answered", "failed", "missed", "skipped"]


def _address(text: str) -> str:
    parts = urlsplit(text := text.strip())
    if text and (parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"\s", text)):
        raise ValueError("write an address that starts with https://")
    return text


def _site(text: str) -> str:
    """It goes into a header, so nothing but an origin may pass."""
    found = re.fullmatch(
        r"(https?://)?((?:\*\.)?[a-z0-9-]+(?:\.[a-z0-9-]+)*(?::\d{1,5})?)(/\S*)?", text.strip().lower()
    )
    if not found or re.fullmatch(r"\*\.[^.]+", found[2]):
        raise ValueError(f"“{one_line(text, 60)}” is not a site. Write one like https://intranet.example.org")
    return f"{found[1] or 'https://'}{found[2]}"


class Link(BaseModel):
    kind: Literal["link"] = "link"
    per_minute: int = Field(default=60, ge=1, le=120)
    """Questions, from all visitors together."""
    sites: list[Annotated[str, AfterValidator(_site)]] = Field(default=[], max_length=20)
    """Those that may show it in a frame."""


class Schedule(BaseModel):
    kind: Literal["schedule"] = "schedule"
    when: str = Field(max_length=200)
    zone: str
    task: Task
    post_to: Annotated[str, Field(max_length=2000), AfterValidator(_address)] = ""


class Webhook(BaseModel):
    """Each path leads into a delivery, as `ticket.messages[0].text` does."""

    kind: Literal["webhook"] = "webhook"
    task: Text = ""
    """The same for every delivery. It comes first."""
    task_path: str = ""
    input_paths: dict[str, str] = {}
    id_path: str = ""
    post_to: Annotated[str, Field(max_length=2000), AfterValidator(_address)] = ""

    def task_for(self, agent: AgentSpec, delivery: Any) -> Task:
        """With no paths, fields called `task` and like the inputs fill them. Without a task, the rest is the task."""
        inputs = {one.name: at(delivery, self.input_paths.get(one.name) or one.name) for one in agent.inputs}
        inputs = {name: value for name, value in inputs.items() if value is not None}
        own = at(delivery, self.task_path or "task")
        if own is None and self.task_path:
            raise UserError(f"The delivery has nothing at “{self.task_path}”, where the task should be.")
        if own is None and not inputs and delivery not in ({}, None):
            own = delivery
        elif own is None and not any(self.input_paths.values()) and isinstance(delivery, dict):
            own = {name: value for name, value in delivery.items() if key_of(name) not in map(key_of, inputs)} or None
        text = "" if own is None else own if isinstance(own, str) else json.dumps(own, ensure_ascii=False)
        return Task(text=paragraphs(self.task, text), inputs=inputs)


def at(value: Any, path: str) -> Any:
    """None where the path leads nowhere. A name may itself hold a dot."""
    path = re.sub(r"\[(\d+)\]", r".\1", path.strip().removeprefix("$")).strip(".")
    if not path:
        return value
    first, _, rest = path.partition(".")
    if isinstance(value, list):
        return at(value[int(first)], rest) if re.fullmatch(r"[0-9]{1,9}", first) and int(first) < len(value) else None
    if not isinstance(value, dict):
        return None
    if path in value:
        return value[path]
    name = first if first in value else next((name for name in value if key_of(name) == key_of(first)), None)
    return None if name is None else at(value[name], rest)


Settings = Annotated[Link | Schedule | Webhook, Field(discriminator="kind")]


@dataclass(frozen=True)
class Trigger:
    id: str
    agent_id: str
    settings: Link | Schedule | Webhook
    budget: float
    """In dollars a day."""
    secret: str | None
    due_at: datetime | None
    paused: str | None
    last_delivery: str | None


@dataclass(frozen=True)
class Firing:
    id: str
    """Also its run's, if it has one."""
    trigger_id: str
    at: datetime
    state: State
    task: Task | None = None
    note: str = ""
    posts: int = 0
    next_at: datetime | None = None
