"""The entries of a run's log. Everything that Loopglass shows about a run is read from these."""

import operator
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from engine.spec import AgentSpec, Fault, ToolUse
from engine.support.text import paragraphs
from engine.tool import Chart, Source, Table
from engine.values.event_parts import (
    AgentSnapshot,
    Completion,
    EarlierTurn,
    Fork,
    Json,
    Loss,
    ModelInfo,
    Opening,
    PacketEntry,
    PendingCall,
    Secrecy,
    Subtask,
    ToolInfo,
    Written,
    members_of,
)
from engine.values.fields import shown
from engine.values.task import Attachment, Picture, Task

Reason = Literal[
    "answered",
    "step_limit",
    "token_limit",
    "cost_limit",
    "time_limit",
    "stuck",
    "rejected",
    "refused",
    "stopped",
    "error",
]

SectionKind = Literal[
    "planning",
    "subtask",
    "writing",
    "attempt",
    "critique",
    "level",
    "proposal",
    "rating",
    "stage",
    "routing",
    "route",
    "agent",
    "summary",
    "fields",
]


NoticeKind = Literal[
    # A reply that could not be used as it was
    "empty_reply",
    "reply_cut",
    "reply_rejected",
    "wrong_format",
    "sent_back",
    "unlabelled_answer",
    "made_up_result",
    # A call that failed
    "retry",
    "lost_reply",
    # What the model is given
    "shortened",
    "summarized",
    "compacted",
    "turns_left_out",
    "turn_shortened",
    "steps_left",
    "circling",
    "packet_cut",
    "packet_changed",
    "pictures_left_out",
    # Guidance for a small model
    "looked_first",
    "read_whole",
    "pointed_out",
    "choice_narrowed",
    "unsourced",
    # Models and limits
    "tools_refused",
    "escalated",
    "downgraded",
    "cost_comparison",
    "price_unknown",
    "always_thinks",
    "limits_lowered",
    # The course of the run
    "resumed",
    "forked",
    "review",
]


class Event(BaseModel):
    """The log fills in everything here but `type` and `path`."""

    run: str = ""
    seq: int = 0
    type: str
    path: str = ""
    """Where in the strategy this happened. With `type`, it is unique in the log."""
    at: str = ""
    elapsed: float = 0
    """Run time so far, in seconds. Waiting and interruptions do not count."""
    copied: bool = Field(default=False, exclude_if=operator.not_)
    """True in a fork, for what was taken from its parent."""


class Start(Event):
    type: Literal["start"] = "start"
    agent: AgentSpec
    task: str
    inputs: Json = Field(default={}, exclude_if=operator.not_)
    attachments: list[Attachment] = Field(default=[], exclude_if=operator.not_)
    today: str
    models: dict[str, ModelInfo]
    tools: list[ToolInfo]
    resolved: list[ToolUse] | None = None
    team: dict[str, AgentSnapshot] = {}
    """Under the names by which the agent refers to them."""
    parent: str | None = None
    earlier: list[EarlierTurn] = []
    inherited: dict[str, str] = {}
    """The SHA-256 of each file that the earlier turns wrote."""
    fork: Fork | None = None
    imported: bool = Field(default=False, exclude_if=operator.not_)
    secrecy: Secrecy | None = Field(default=None, exclude_if=operator.not_)
    """Of what the model has before any call: its tools' descriptions, and earlier turns."""
    links: list[str] = Field(default=[], exclude_if=operator.not_)
    """The addresses in earlier turns that came from a person or the web."""
    forgotten_turns: int = Field(default=0, exclude_if=operator.not_)
    """How many came before those in `earlier`."""

    @property
    def brief(self) -> str:
        """What the model is given. Inputs go here and never into the instructions, which a caller may not write."""
        return paragraphs(self.task, self._listed_inputs, *(one.told for one in self.attachments))

    @property
    def asked(self) -> str:
        """As a person is shown it."""
        names = ", ".join(one.file.name for one in self.attachments)
        return "\n".join(filter(None, (self.task, self._listed_inputs, names and f"Attached: {names}")))

    @property
    def given(self) -> Task:
        """To run it again."""
        return Task(text=self.task, inputs=self.inputs, files=tuple(one.file for one in self.attachments))

    @property
    def pictures(self) -> list[Picture]:
        return [picture for one in self.attachments for picture in one.pictures]

    @property
    def _listed_inputs(self) -> str:
        return "\n".join(f"{name}: {shown(value)}" for name, value in self.inputs.items())

    def everyone(self) -> "list[Start | AgentSnapshot]":
        """This agent first."""
        return [self, *members_of(self.team)]


class Request(Event):
    type: Literal["request"] = "request"
    step: int
    model: str
    after: str | None
    """The path of the request that this one extends. Only what it adds is stored."""
    opening: Opening | None
    added: list[PacketEntry]
    max_tokens: int
    estimated_tokens: int
    hash: str
    cut_by: Literal["token_limit", "cost_limit"] | None = None
    """The limit that lowered `max_tokens`, if one did."""
    replaces: str | None = None
    """In a hand-over, the path of the last request of the conversation that it takes the place of."""
    response_format: Json | None = Field(default=None, exclude_if=operator.not_)
    """Set when guidance narrowed this one reply's schema. It takes the place of the opening's."""


class Reply(Event):
    type: Literal["reply"] = "reply"
    step: int
    model: str
    input_tokens: int
    """Includes cached input."""
    output_tokens: int
    cached_tokens: int = 0
    tokens_estimated: bool = False
    """True when the server reported no counts."""
    cost_usd: float | None
    stop_reason: str | None
    seconds: float
    content: Completion
    written: Written | None = None
    """Set when a person took the step."""
    first_cost_usd: float = 0
    """What a copied reply cost its own run. It counts toward the limit, and is not spent again."""


class Thought(Event):
    type: Literal["thought"] = "thought"
    text: str


class Action(Event):
    type: Literal["action"] = "action"
    id: str
    tool: str
    args: Json
    unreadable: str | None = None
    """The arguments as written, when they were not a JSON object."""
    was: Json | None = None
    """The model's own arguments, when a fork changed them."""


class Observation(Event):
    type: Literal["observation"] = "observation"
    id: str
    text: str
    ok: bool
    seconds: float
    sources: list[Source] = []
    table: Table | None = None
    chart: Chart | None = Field(default=None, exclude_if=operator.not_)
    wrote: dict[str, str] = {}
    """The SHA-256 of each file that the call put in the run's folder."""
    failure: Literal["check", "denied"] | None = None
    """Set when it was not the tool that failed."""
    is_empty: bool = False
    altered: Fault | Literal["edited", "typed"] | None = None
    """Set when this is not what the tool gave. The model is never told."""
    was: str | None = None
    """What it did give."""
    secrecy: Secrecy | None = Field(default=None, exclude_if=operator.not_)
    links: list[str] = Field(default=[], exclude_if=operator.not_)
    """The addresses that it brought from the web."""


class Dispatch(Event):
    """A call with outside effects is about to be made. With no Observation after this, it may have been."""

    type: Literal["dispatch"] = "dispatch"


class Notice(Event):
    type: Literal["notice"] = "notice"
    kind: NoticeKind
    text: str
    model: str | None = None
    """The model that the agent moves to, if this is a change of model."""
    told: str | None = None
    """What was added to the packet, if anything."""
    lost: Loss | None = Field(default=None, exclude_if=operator.not_)


class Section(Event):
    """A part of the work begins. Whatever has a path below this one belongs to it."""

    type: Literal["section"] = "section"
    kind: SectionKind
    title: str
    text: str = ""


class SectionEnd(Event):
    type: Literal["section_end"] = "section_end"
    status: Literal["done", "failed", "skipped"]
    text: str


class Plan(Event):
    """The work that is still to do. A later plan takes the place of an earlier one."""

    type: Literal["plan"] = "plan"
    steps: list[Subtask]
    added: list[int] = []
    dropped: list[Subtask] = []
    by: Literal["planner", "review", "person", "fork"] = "planner"


class Verdict(Event):
    type: Literal["verdict"] = "verdict"
    passed: bool
    feedback: str
    back_to: int | None = None
    """The number of the stage that gets the work back."""


class Idea(Event):
    """A node of a tree of thoughts."""

    type: Literal["idea"] = "idea"
    text: str
    parent: str | None


class Merge(Event):
    """The idea at this path equals another, which goes on for both."""

    type: Literal["merge"] = "merge"
    into: str


class Pruning(Event):
    type: Literal["pruning"] = "pruning"
    scores: dict[str, int]
    """By each idea's path."""
    out_of: int
    kept: list[str]


class Winner(Event):
    type: Literal["winner"] = "winner"
    ideas: list[str]


class Change(Event):
    """A fork's new model or instructions, for every step that comes after this in the log."""

    type: Literal["change"] = "change"
    model: str | None = None
    instructions: dict[str, str] = {}
    """By the agent's name."""


class PendingStep(BaseModel):
    request: Request
    """As it would be sent."""
    tools: list[ToolInfo]
    form: Json | None = None
    """Its schema, when the step is to fill in a form."""
    is_yours: bool = False
    """True when the person is the model."""


class Question(Event):
    """The run waits here for the person."""

    type: Literal["question"] = "question"
    text: str
    plan: list[Subtask] | None = None
    """Set when it is a plan to review."""
    call: PendingCall | None = None
    """Set when a call is about to be made."""
    step: PendingStep | None = None
    """Set when a step is about to be taken."""
    for_owner: bool = Field(default=False, exclude_if=operator.not_)
    """True in a member's run, for a call that only the owner may allow."""

    @property
    def is_pause(self) -> bool:
        return bool((self.step and not self.step.is_yours) or (self.call and self.call.why == "breakpoint"))


class Response(Event):
    type: Literal["response"] = "response"
    text: str = ""
    declined: bool = False
    plan: list[Subtask] | None = None
    """Set when the person changed the plan."""
    args: Json | None = None
    """Set when the person changed a call's arguments."""
    result: str | None = None
    """Set when the person gave a call's result. With `declined`, it is an error."""
    written: Written | None = None
    keep_stepping: bool = False
    """After a pause, whether to pause again before the next step."""


class End(Event):
    type: Literal["end"] = "end"
    reason: Reason
    answer: str | None
    output: Json | None = None
    """The result fields, if the agent lists any and has answered."""
    steps: int
    tokens: int
    cost_usd: float | None
    why: str = ""
    advice: str = ""
    setting: str | None = None
    """The agent file's key that would help, such as `limits.steps`."""
    found: list[str] = []
    """The latest useful results, when there is no answer."""
    not_accepted: str | None = None
    """The last attempt, when the reason is `rejected`."""
    unsourced: list[str] = Field(default=[], exclude_if=operator.not_)
    """The answer's figures that are in neither the task nor any result."""


_LoopEvent = Start | Request | Reply | Thought | Action | Dispatch | Observation | Notice | End
_StrategyEvent = Section | SectionEnd | Plan | Verdict | Idea | Merge | Pruning | Winner
AnyEvent = _LoopEvent | _StrategyEvent | Question | Response | Change
_READER: TypeAdapter[AnyEvent] = TypeAdapter(Annotated[AnyEvent, Field(discriminator="type")])


def read_event(line: str | bytes) -> AnyEvent:
    return _READER.validate_json(line)
