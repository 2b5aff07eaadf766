"""`Run` is a strategy's only way to a model, a tool or the person. It logs, enforces the limits, and replays.

Whatever the log already holds is answered from the log. So running a strategy again is resuming it.
"""

from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

from pydantic import BaseModel

from engine.conversation import result_fields
from engine.conversation.conversation import Conversation
from engine.conversation.exchange import Call
from engine.conversation.scope import Scope
from engine.conversation.structured import Form, consult
from engine.events import Change, NoticeKind, Observation, Response, SectionKind
from engine.log import endings
from engine.log.log import Log, Logged
from engine.models.base import Model
from engine.runtime.breakpoints import PersonInput, Stepper
from engine.runtime.budget import Ledger
from engine.runtime.execute import Answer
from engine.runtime.model_calls import ModelCaller, ReadPicture, WaitInLine
from engine.runtime.tool_calls import ToolCaller
from engine.spec import AgentSpec
from engine.support.tasks import together
from engine.tools.toolbox import ReadyTool, Toolbox
from engine.values.event_parts import Secrecy, Subtask

T = TypeVar("T")
Shape = TypeVar("Shape", bound=BaseModel)
Loop = Callable[["Run", str], Coroutine[Any, Any, str]]


@dataclass(frozen=True)
class ReadyAgent:
    """An agent with its tools set up, its strategy's loop, and the agents that it can hand work to."""

    agent: AgentSpec
    toolbox: Toolbox
    loop: Loop
    team: Mapping[str, "ReadyAgent"] = field(default_factory=dict)

    @property
    def all_tools(self) -> list[ReadyTool]:
        """Those of its team too."""
        return [*self.toolbox.tools, *(tool for member in self.team.values() for tool in member.all_tools)]

    @property
    def needs_searching_model(self) -> bool:
        return any(tool.tool.uses_model_search for tool in self.all_tools)

    @property
    def secrecy(self) -> Secrecy:
        """Of its tools' descriptions."""
        return "private" if any(tool.reach.private == "description" for tool in self.all_tools) else "public"


@dataclass(frozen=True)
class Run:
    """One place in a run. Its copies for other places and roles share its log and its limits."""

    scope: Scope
    ready_agent: ReadyAgent
    _tools: ToolCaller

    @classmethod
    def of(
        cls,
        log: Log,
        models: Mapping[str, Model],
        ready_agent: ReadyAgent,
        person_input: PersonInput,
        ledger: Ledger | None = None,
        in_line: WaitInLine | None = None,
        read_picture: ReadPicture | None = None,
    ) -> "Run":
        stepper, changes = Stepper(log, person_input), [event for event in log.events if isinstance(event, Change)]
        steps = ModelCaller(log, models, stepper, ledger, in_line, read_picture)
        scope = Scope(log, models, steps, stepper.wait_for, changes, ready_agent.agent, ready_agent.toolbox)
        return cls(scope, ready_agent, ToolCaller(log, stepper))

    @property
    def agent(self) -> AgentSpec:
        return self.scope.agent

    @property
    def path(self) -> str:
        return self.scope.path

    async def answer(self) -> Answer:
        """The whole run: the strategy on the task, and then any result fields."""
        start = self.scope.log.start
        if left_out := " ".join(one.note for one in start.attachments if one.note):
            self.notice("pictures_left_out", left_out)
        text = await self.ready_agent.loop(self.changed(result_fields.wanted(self.agent.output)), start.brief)
        return Answer(text, await result_fields.fill(self.scope.branch("fields"), text) if self.agent.output else None)

    # Doing the work

    def options(self, shape: type[Shape]) -> Shape:
        return shape.model_validate(self.agent.strategy.options)

    def conversation(self, task: str) -> Conversation:
        return Conversation(self.scope, task, self._act_in)

    async def consult(self, form: Form[Shape], question: str) -> Shape:
        """Have the model fill in a form. A reply that cannot be used is sent back twice at most."""
        return await consult(self.scope, form, question)

    async def fill_in(self, task: str) -> str:
        """Do the task in one step, whose reply is the agent's result fields."""
        return await result_fields.fill_at_once(self.scope, task)

    async def act(self, calls: list[Call]) -> list[Observation]:
        """Run the calls at the same time."""
        return await self._act_in(self.scope, calls)

    async def delegate(self, teammate: str, task: str) -> str:
        """Another agent does the task here, with its own instructions, tools, strategy and memory."""
        other, scope = (
            self.ready_agent.team[teammate],
            self.scope.with_role(model=None, tools=True, thoughts=None, most_steps=None),
        )
        scope = replace(scope, agent=other.agent, toolbox=other.toolbox, agent_path=self.path)
        return await other.loop(replace(self, scope=scope, ready_agent=other), task)

    async def ask_person(self, text: str, plan: list[Subtask] | None = None) -> Response:
        """The wait is not run time."""
        return await self.scope.ask_person(text, plan)

    # Dividing it up

    def branch(self, name: str) -> "Run":
        return self._at(self.scope.branch(name))

    def below(self, path: str) -> "Run":
        return self._at(self.scope.below(path))

    async def parallel(self, branches: Mapping[str, Callable[["Run"], Coroutine[Any, Any, T]]]) -> list[T]:
        """Run branches at the same time, each under its own path. Results keep the order given."""
        return await together(work(self.branch(name)) for name, work in branches.items())

    def changed(self, prompt: str = "", **role: Any) -> "Run":
        """The same place, in another role. `prompt` adds to the prompts that it has already."""
        return self._at(self.scope.with_role(prompt, **role))

    def with_default_role(self) -> "Run":
        """The same place, with nothing carried over from the present role or from earlier turns."""
        return self._at(self.scope.with_default_role())

    # Showing it

    def begin(self, kind: SectionKind, title: str, text: str = "") -> "Run":
        self.scope.begin(kind, title, text)
        return self

    def finish(self, text: str, status: Literal["done", "failed", "skipped"] = "done") -> str:
        return self.scope.finish(text, status)

    def record(self, event: Logged) -> Logged:
        """Log an event at this place, which holds one of each type."""
        return self.scope.record(event)

    def notice(self, kind: NoticeKind, text: str) -> None:
        self.scope.notice(self.path, kind, text)

    def findings(self) -> list[str]:
        """The latest results that were found at this place."""
        return endings.found_so_far([event for event in self.scope.log.events if event.path.startswith(self.path)])

    async def _act_in(self, scope: Scope, calls: list[Call]) -> list[Observation]:
        return await self._tools.make(scope, calls, lambda scope, *job: self._at(scope).delegate(*job))

    def _at(self, scope: Scope) -> "Run":
        return replace(self, scope=scope)
