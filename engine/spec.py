"""An agent, as it is written in a file and saved."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    StringConstraints,
    model_serializer,
    model_validator,
)
from pydantic_core import SchemaError, SchemaValidator, core_schema

from engine.support.model_id import ModelId

FORMAT = 1
MAX_TEXT = 100_000

ProtocolName = Literal["native", "json", "text"]
Fault = Literal["fail", "timeout", "empty", "wrong_number", "flood", "orders"]
Effort = Literal["low", "medium", "high", "xhigh", "max"]


def _checked_model_id(model: str) -> str:
    if (parsed := ModelId.parse(model)).is_valid:
        return str(parsed)
    raise ValueError(f"“{model}” is not a model. Write local, local:NAME, anthropic:ID, CONNECTION:ID or human")


def _not_a_switch(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    return value


ModelName = Annotated[str, StringConstraints(max_length=500), AfterValidator(_checked_model_id)]
Name = Annotated[
    str,
    AfterValidator(lambda name: re.sub(r"[\s\0]+", " ", name).strip()),
    StringConstraints(min_length=1, max_length=80),
]
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT)]
Whole = Annotated[int, BeforeValidator(_not_a_switch)]
Amount = Annotated[float, BeforeValidator(_not_a_switch)]


class Strict(BaseModel):
    """A misspelt setting is an error, never silently ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class Limits(Strict):
    """What one run may use, all its model calls together."""

    steps: Whole | None = Field(default=None, ge=1, le=10_000)
    tokens: Whole | None = Field(default=None, ge=1, le=10_000_000_000)
    cost_usd: Amount | None = Field(default=None, ge=0, le=100_000)
    seconds: Amount | None = Field(default=None, gt=0, le=604_800)

    def falling_back_on(self, defaults: "Limits") -> "Limits":
        return defaults.model_copy(update=self.model_dump(exclude_none=True))


class CatalogueRef(BaseModel):
    """A catalogue entry with options. Written as its bare name when it has none."""

    model_config = ConfigDict(extra="allow", frozen=True, coerce_numbers_to_str=True)
    use: str

    @property
    def options(self) -> dict[str, Any]:
        return self.model_extra or {}

    @model_validator(mode="before")
    @classmethod
    def _from_bare_name(cls, value: Any) -> Any:
        return {"use": value} if isinstance(value, str) else value

    @model_serializer(mode="wrap")
    def _to_bare_name(self, dump: SerializerFunctionWrapHandler) -> Any:
        fields = {key: value for key, value in dump(self).items() if value is not None}
        return self.use if len(fields) == 1 else fields


def _checked_pattern(pattern: str) -> str:
    try:
        pattern_finder(pattern)
    except SchemaError:
        raise ValueError("it is not a regular expression that can be used. Check its brackets") from None
    return pattern


def pattern_finder(pattern: str) -> Callable[[str], bool]:
    """Rust's engine takes linear time, so no pattern can hang a run. It has no look-around or back-references."""
    return SchemaValidator(core_schema.str_schema(pattern=pattern)).isinstance_python


class Checks(Strict):
    """What a result must be like for the model to rely on it."""

    not_empty: bool = False
    fields: tuple[Text, ...] = Field(default=(), max_length=50)
    number_in: Text | None = None
    """The field that `min` and `max` are about. Without it: a text's first number, or all in a table or JSON."""
    min: Amount | None = None
    max: Amount | None = None
    pattern: Annotated[str, StringConstraints(max_length=1000), AfterValidator(_checked_pattern)] | None = None

    @model_validator(mode="after")
    def _in_order(self) -> "Checks":
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("the lowest number is above the highest")
        return self


class Wording(Strict):
    name: Name | None = None
    description: Text | None = None


class ToolUse(CatalogueRef):
    name: Name | None = None
    description: Text | None = None
    companions: dict[str, Wording] | None = None
    """Rewording for the tools that come along with this one."""
    approval: bool | None = None
    """None asks for approval if the tool changes the outside world."""
    checks: Checks | None = None
    fault: Fault | None = None
    fault_once: bool | None = None
    played: bool | None = None
    """The person types its results."""

    def changed(self, **settings: Any) -> "ToolUse":
        """A setting of None is taken out."""
        given = {**dict(self), **settings}
        return ToolUse.model_validate({name: value for name, value in given.items() if value is not None})


class PinnedFile(Strict):
    """One version of a file, as a run's log names it."""

    name: str
    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")
    settings: dict[str, Any] = {}
    is_sample: bool = False


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


class FileChoice(Strict):
    """The options that every tool which reads files has."""

    files: Annotated[tuple[str | PinnedFile, ...], BeforeValidator(_listed)] = ()
    collections: Annotated[tuple[str, ...], BeforeValidator(_listed)] = ()

    @classmethod
    def given_in(cls, use: ToolUse) -> dict[str, Any]:
        return {name: value for name, value in use.options.items() if name in cls.model_fields}


class CustomTool(Strict):
    """The options of `{use: custom}`, which names a tool made on the Tools page."""

    tool: Name


class AgentTool(Strict):
    """The options of `{use: agent}`, which makes another agent a tool."""

    agent: Name


SUMMARY_PROMPT = """\
Summarise the work so far for someone who will carry on with the task. Keep every figure, name and date that was \
found, and say what failed. Use at most 120 words. Do not do the task yourself."""

Trigger = Literal["hedging", "circling", "failures"]


class MemorySettings(Strict):
    """With nothing set, a conversation keeps everything until it nears the model's context window."""

    shorten_every: Whole | None = Field(default=None, ge=1, le=10_000)
    summarize_every: Whole | None = Field(default=None, ge=2, le=10_000)
    summary_prompt: Text = SUMMARY_PROMPT
    pinned: tuple[Text, ...] = Field(default=(), max_length=100)
    notes: bool = False
    structured_thoughts: bool = False


class Escalation(Strict):
    to: ModelName
    on: tuple[Trigger, ...] = Field(default=get_args(Trigger), min_length=1)


class Downgrade(Strict):
    to: ModelName
    at: Amount = Field(default=0.7, gt=0, lt=1)
    """The share of the token or cost limit, whichever is reached first."""


class AgentSpec(Strict):
    format: Literal[1] = 1
    name: Name
    description: Text = ""
    """For people, in the gallery. The model never sees it."""
    instructions: Text = ""
    example_task: Text = ""
    model: ModelName | None = None
    """None is Claude when there is a key, and otherwise the local model."""
    protocol: ProtocolName | Literal["auto"] = "auto"
    guidance: bool | Literal["auto"] = "auto"
    """Whether the model gets help with choosing its steps. With "auto", a small one does."""
    effort: Effort | None = None
    reply_tokens: Whole | None = Field(default=None, ge=16, le=1_000_000)
    """The most that one reply may hold. None is the back end's default."""
    strategy: CatalogueRef = CatalogueRef(use="react")
    tools: tuple[ToolUse, ...] = Field(default=(), max_length=100)
    limits: Limits = Limits()
    memory: MemorySettings = MemorySettings()
    escalate: Escalation | None = None
    downgrade: Downgrade | None = None
    ask_me: bool = False
    tell_steps_left: bool = False
    agents: tuple["AgentSpec", ...] = Field(default=(), max_length=50)
    """Agents that travel with this one, for its stages and tools to name."""

    def written(self) -> dict[str, Any]:
        """The settings that differ from the defaults, as they stand in an agent file."""
        return {"format": FORMAT, **self.model_dump(mode="json", exclude_defaults=True)}
