"""An agent, as it is written in a file and saved."""

import re
from typing import Annotated, Any, Literal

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

    def written(self) -> dict[str, Any]:
        """The settings that differ from the defaults, as they stand in an agent file."""
        return {"format": FORMAT, **self.model_dump(mode="json", exclude_defaults=True)}
