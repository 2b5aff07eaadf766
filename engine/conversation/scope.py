"""One place in a run: its path, its agent and role, and the model calls and log entries that are made there."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol

from engine.conversation.packet import Packet
from engine.conversation.role import Role
from engine.conversation.system_prompt import RequestSetup
from engine.events import (
    Change,
    Notice,
    NoticeKind,
    Question,
    Reply,
    Request,
    Response,
    Section,
    SectionEnd,
    SectionKind,
)
from engine.log.log import Log, Logged
from engine.models.base import Model
from engine.spec import AgentSpec
from engine.tools.toolbox import Toolbox
from engine.values.event_parts import Subtask

WaitFor = Callable[[Question], Awaitable[Response]]
_NO_CHANGE = Change()


class StepTaker(Protocol):
    """Makes model calls within the run's limits."""

    @property
    def steps_left(self) -> int: ...

    @property
    def share_used(self) -> float:
        """Of the token limit or the cost limit, whichever is nearer."""

    async def take(self, path: str, setup: RequestSetup, packet: Packet, longest: int) -> Reply: ...


@dataclass(frozen=True)
class Scope:
    log: Log
    models: Mapping[str, Model]
    steps: StepTaker
    wait_for: WaitFor
    changes: Sequence[Change]
    """Those that forks have made."""
    agent: AgentSpec
    toolbox: Toolbox
    role: Role = field(default_factory=Role)
    path: str = ""
    agent_path: str = ""
    """Where the present agent's work began."""
    steps_at: Counter[str] = field(default_factory=Counter)
    """Shared by all of a run's scopes."""
    room_for_result: int = 0
    """More than the models would usually be shown."""

    # Other places and roles

    def branch(self, name: str) -> "Scope":
        return self.below(f"{self.path}{name}")

    def below(self, path: str) -> "Scope":
        return replace(self, path=f"{path}/")

    def with_role(self, prompt: str = "", **role: Any) -> "Scope":
        return replace(self, role=replace(self.role, prompt=f"{self.role.prompt}\n\n{prompt}".strip(), **role))

    def with_default_role(self) -> "Scope":
        return replace(self, role=Role(sees_earlier_turns=False))

    # Writing to the log

    def begin(self, kind: SectionKind, title: str, text: str = "") -> None:
        self.record(Section(kind=kind, title=title, text=text))

    def finish(self, text: str, status: Literal["done", "failed", "skipped"] = "done") -> str:
        self.record(SectionEnd(status=status, text=text))
        return text

    def record(self, event: Logged) -> Logged:
        event.path = self.path.rstrip("/")
        return self.log.add(event)

    def notice(self, beside: str, kind: NoticeKind, text: str, **details: Any) -> Notice:
        """Logged once for each path and kind."""
        return self.log.add(Notice(path=f"{beside.rstrip('/')}/{kind}".lstrip("/"), kind=kind, text=text, **details))

    async def ask_person(self, text: str, plan: list[Subtask] | None = None) -> Response:
        return await self.wait_for(Question(path=f"{self.path}question", text=text, plan=plan))

    # Steps

    @property
    def longest_result(self) -> int:
        return max(self.room_for_result, min(model.longest_result for model in self.models.values()))

    @property
    def steps_here(self) -> int:
        return self.steps_at[self.path]

    @property
    def next_step(self) -> str:
        return f"{self.path}step/{self.steps_here + 1}"

    def change_at(self, path: str) -> Change:
        """What a fork has changed for the step at this path."""
        logged = self.log.find(Request, path)
        return next((c for c in reversed(self.changes) if not logged or c.seq < logged.seq), _NO_CHANGE)

    def agent_now(self) -> AgentSpec:
        instructions = self.change_at(self.next_step).instructions.get(self.agent.name)
        return self.agent if instructions is None else self.agent.model_copy(update={"instructions": instructions})

    def setup_for(self, model: Model, toolbox: Toolbox) -> RequestSetup:
        info = self.log.start.models[model.id]
        setup = RequestSetup.of(self.agent, self.role, model, info, toolbox)
        if info.protocol == "native" and setup.toolbox.tools and self._has_moved_to_json(model):
            return RequestSetup.of(self.agent, self.role, model, info.model_copy(update={"protocol": "json"}), toolbox)
        return setup

    def _has_moved_to_json(self, model: Model) -> bool:
        """A logged request has the last word, since another branch may have been refused before or after it."""
        logged, paused = self.log.find(Request, self.next_step), self.log.find(Question, f"{self.next_step}/pause")
        if (request := logged or (paused and paused.step and paused.step.request)) and request.opening:
            return "response_format" in request.opening.body
        replies = (event for event in self.log.events if isinstance(event, Reply) and event.model == model.id)
        return any(reply.content.outcome == "tools_refused" for reply in replies)

    async def call_model(self, setup: RequestSetup, packet: Packet) -> Reply:
        path = self.next_step
        self.steps_at[self.path] += 1
        return await self.steps.take(path, setup, packet, self.agent.reply_tokens or setup.model.reply_tokens)
