"""An agent, as it is written in a file and saved."""

import re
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

FORMAT = 1
MAX_TEXT = 100_000

ProtocolName = Literal["native", "json", "text"]
Effort = Literal["low", "medium", "high", "xhigh", "max"]


def _checked_model_id(model: str) -> str:
    provider, _, name = (part.strip() for part in model.partition(":"))
    if provider == "local" or (provider in ("anthropic", "openai") and name):
        return f"{provider}:{name}" if name else provider
    raise ValueError(f"“{model}” is not a model. Write local, local:NAME, anthropic:ID or openai:ID")


def _not_a_switch(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    return value


ModelId = Annotated[str, StringConstraints(max_length=500), AfterValidator(_checked_model_id)]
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


class Use(BaseModel):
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


class ToolUse(Use):
    name: Name | None = None
    description: Text | None = None


class AgentTool(Strict):
    """The options of `{use: agent}`, which makes another agent a tool."""

    agent: Name


SUMMARY_PROMPT = """\
Summarise the work so far for someone who will carry on with the task. Keep every figure, name and date that was \
found, and say what failed. Use at most 120 words. Do not do the task yourself."""

Trigger = Literal["hedging", "circling", "failures"]


class Memory(Strict):
    """With nothing set, a conversation keeps everything until it nears the model's context window."""

    shorten_every: Whole | None = Field(default=None, ge=1, le=10_000)
    summarize_every: Whole | None = Field(default=None, ge=2, le=10_000)
    summary_prompt: Text = SUMMARY_PROMPT
    pinned: tuple[Text, ...] = Field(default=(), max_length=100)
    notes: bool = False
    structured_thoughts: bool = False


class Escalation(Strict):
    to: ModelId
    on: tuple[Trigger, ...] = Field(default=get_args(Trigger), min_length=1)


class Downgrade(Strict):
    to: ModelId
    at: Amount = Field(default=0.7, gt=0, lt=1)
    """The share of the token or cost limit, whichever is reached first."""


class AgentSpec(Strict):
    format: Literal[1] = 1
    name: Name
    description: Text = ""
    """For people, in the gallery. The model never sees it."""
    instructions: Text = ""
    example_task: Text = ""
    model: ModelId | None = None
    """None is Claude when there is a key, and otherwise the local model."""
    protocol: ProtocolName | Literal["auto"] = "auto"
    effort: Effort | None = None
    reply_tokens: Whole | None = Field(default=None, ge=16, le=1_000_000)
    """The most that one reply may hold. None is the back end's default."""
    strategy: Use = Use(use="react")
    tools: tuple[ToolUse, ...] = Field(default=(), max_length=100)
    limits: Limits = Limits()
    memory: Memory = Memory()
    escalate: Escalation | None = None
    downgrade: Downgrade | None = None
    ask_me: bool = False
    tell_steps_left: bool = False
    agents: tuple["AgentSpec", ...] = Field(default=(), max_length=50)
    """Agents that travel with this one, for its stages and tools to name."""

    def written(self) -> dict[str, Any]:
        """The settings that differ from the defaults, as they stand in an agent file."""
        return {"format": FORMAT, **self.model_dump(mode="json", exclude_defaults=True)}
