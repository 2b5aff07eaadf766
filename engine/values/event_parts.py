"""The values that events hold."""

import operator
from typing import Any, Literal

from pydantic import BaseModel, Field

from engine.spec import AgentSpec, ProtocolName, ToolUse

Json = dict[str, Any]

Outcome = Literal["done", "cut", "paused", "refused", "overflow", "unusable", "tools_refused"]
"""How a reply ended, in the same words for every back end."""

Secrecy = Literal["public", "internal", "private"]
"""`internal` is a page from the owner's own network."""

Part = Literal["example", "documents", "earlier", "task", "reply", "result"]


class ToolInfo(BaseModel):
    name: str
    """As the person wrote it."""
    title: str
    sent_as: str
    """Unique in the run, and valid for every API."""
    description: str
    parameters: Json
    files: dict[str, str] = {}
    """The SHA-256 of each file that the tool reads."""
    entry: int | None = None
    """Its place in the agent's `tools`, which it may share with others that come with it."""


class ModelInfo(BaseModel):
    label: str
    protocol: ProtocolName
    free: bool = False
    always_thinks: bool = False
    scripted: bool = Field(default=False, exclude_if=operator.not_)
    """True in a written example, where no model gave the replies."""
    is_small: bool = Field(default=False, exclude_if=operator.not_)
    sees: bool = Field(default=False, exclude_if=operator.not_)
    """It can be sent pictures."""


class AgentSnapshot(BaseModel):
    """An agent that a run may hand work to, as it was when the run began."""

    agent: AgentSpec
    tools: list[ToolInfo]
    resolved: list[ToolUse] | None = None
    """The agent's tools, with each custom one written out and each file pinned. Older logs have none."""
    team: dict[str, "AgentSnapshot"] = {}


def members_of(team: dict[str, AgentSnapshot]) -> list[AgentSnapshot]:
    """With the members of their own teams, the nearest first."""
    found = list(team.values())
    for member in found:
        found += member.team.values()
    return found


class EarlierTurn(BaseModel):
    """What a follow-up remembers of a run before it."""

    task: str
    answer: str
    found: list[str] = []
    unsourced: list[str] = Field(default=[], exclude_if=operator.not_)


class NativeCall(BaseModel):
    """A tool call as the provider sent it, before any checking."""

    id: str
    name: str
    arguments: str


class Completion(BaseModel):
    """What a model wrote."""

    text: str = ""
    thinking: str = ""
    calls: list[NativeCall] = []
    outcome: Outcome = "done"
    detail: str = ""
    """The provider's explanation of an outcome other than `done`."""
    raw: Json = {}
    """The reply in the provider's format. Signed thinking goes back from here, untouched."""


class PacketEntry(BaseModel):
    """One message of a packet, in the provider's format."""

    part: Part
    message: Json
    task_length: int | None = None
    """Set in a hand-over, where only this many characters are the task and the rest is history."""
    task_start: int = Field(default=0, exclude_if=operator.not_)
    """How many characters come before the task: the date, and what guidance found for it."""


class Opening(BaseModel):
    """What every request of a conversation starts with."""

    instructions: str
    tools: str
    body: Json
    """The request without the conversation's messages. Its token cap is null, since that varies."""


class Subtask(BaseModel):
    id: int
    task: str
    depends_on: list[int] = []


class PendingCall(BaseModel):
    title: str
    does: str
    """In the tool's own words, which no rewording changes."""
    args: Json
    parameters: Json
    may_have_run: bool = False
    why: Literal["approval", "breakpoint", "played"] = "approval"
    """With `played`, the person is the tool."""


class Loss(BaseModel):
    """An estimate of what a reply cost that never arrived whole. Providers charge for those too."""

    tokens: int = Field(ge=0)
    cost_usd: float = Field(ge=0)


class Written(BaseModel):
    """A reply that a person wrote in a model's place: a call, an answer, or in `args` alone, a form."""

    thought: str = ""
    tool: str | None = None
    args: Json = {}
    answer: str = ""


class Fork(BaseModel):
    """How a run differs from its parent."""

    at: int
    """The `seq` of the parent's event that was changed."""
    what: str
