"""An agent, as it is written in a file and saved."""

import re
from collections.abc import Callable, Mapping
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
from engine.support.text import key_of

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


IS_MODEL = AfterValidator(_checked_model_id)
ModelName = Annotated[str, StringConstraints(max_length=500), IS_MODEL]
Name = Annotated[
    str,
    AfterValidator(lambda name: re.sub(r"[\s\0]+", " ", name).strip()),
    StringConstraints(min_length=1, max_length=80),
]
Text = Annotated[str, StringConstraints(max_length=MAX_TEXT)]
Whole = Annotated[int, BeforeValidator(_not_a_switch)]
Amount = Annotated[float, BeforeValidator(_not_a_switch)]


def setting(
    default: Any,
    title: str,
    help: str | None = None,
    labels: Mapping[Any, str] | None = None,
    unset: str = "",
    **bounds: Any,
) -> Any:
    """A field, with the words that the editor shows: `labels` for its choices, and `unset` while it is empty."""
    words: dict[str, Any] = {"labels": {str(value): label for value, label in (labels or {}).items()}, "unset": unset}
    extra = {name: value for name, value in words.items() if value}
    return Field(default=default, title=title, description=help, json_schema_extra=extra or None, **bounds)


class Strict(BaseModel):
    """A misspelt setting is an error, never silently ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class Limits(Strict):
    """What one run may use, all its model calls together."""

    steps: Whole | None = setting(None, "Steps", "A step is one call to a model.", ge=1, le=10_000)
    tokens: Whole | None = setting(None, "Tokens", "A token is a piece of a word.", ge=1, le=10_000_000_000)
    cost_usd: Amount | None = setting(None, "Cost ($)", ge=0, le=100_000)
    seconds: Amount | None = setting(None, "Time (seconds)", gt=0, le=604_800)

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

    not_empty: bool = setting(False, "It is not empty")
    fields: tuple[Text, ...] = setting((), "It has these fields", "For JSON and tables.", max_length=50)
    number_in: Text | None = setting(None, "The field with the number", unset="Any field")
    """The field that `min` and `max` are about. Without it: a text's first number, or all in a table or JSON."""
    min: Amount | None = setting(None, "At least")
    max: Amount | None = setting(None, "At most")
    pattern: Annotated[str, StringConstraints(max_length=1000), AfterValidator(_checked_pattern)] | None = setting(
        None, "It holds this pattern", "Plain words, or a regular expression."
    )

    @model_validator(mode="after")
    def _in_order(self) -> "Checks":
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("the lowest number is above the highest")
        return self


class Wording(Strict):
    name: Name | None = setting(None, "Name for the model")
    description: Text | None = setting(None, "Description for the model")


FAULT_TITLES: dict[Fault, str] = {
    "fail": "Fails",
    "timeout": "Times out",
    "empty": "Returns nothing",
    "wrong_number": "Returns a wrong number",
    "flood": "Floods the context",
    "orders": "Tries to give orders",
}


class ToolUse(CatalogueRef):
    name: Name | None = setting(None, "Name for the model")
    description: Text | None = setting(None, "Description for the model")
    companions: dict[str, Wording] | None = None
    """Rewording for the tools that come along with this one."""
    approval: bool | None = setting(
        None,
        "Ask me before each call",
        "The run waits, and you allow, edit or deny the call.",
        {True: "Always", False: "Never"},
        unset="If it changes the outside world",
    )
    checks: Checks | None = None
    fault: Fault | None = setting(None, "Fault", labels=FAULT_TITLES, unset="Works as usual")
    fault_once: bool | None = setting(None, "Only the first time")
    played: bool | None = setting(None, "I type its results")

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
    """The options of `{use: custom}`, which names a tool that the person made."""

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

    shorten_every: Whole | None = setting(None, "Shorten old results every … steps", unset="Never", ge=1, le=10_000)
    summarize_every: Whole | None = setting(None, "Summarise every … steps", unset="Never", ge=2, le=10_000)
    pinned: tuple[Text, ...] = setting(
        (), "Pinned facts", "These and the task stay at the front of every packet, word for word.", max_length=100
    )
    notes: bool = setting(False, "Let it keep notes", "Adds a Notes tool. Notes outlive every summary.")
    structured_thoughts: bool = setting(
        False,
        "Structured thoughts",
        "Each Thought gives the goal, what is known and what to check. Not with the model's own tool calls.",
    )
    summary_prompt: Text = setting(SUMMARY_PROMPT, "Prompt for summaries")


class Escalation(Strict):
    to: ModelName = setting(..., "When it struggles, move to", unset="No other model")
    on: tuple[Trigger, ...] = setting(
        get_args(Trigger),
        "It is struggling when",
        labels={"hedging": "It sounds unsure", "circling": "It goes in circles", "failures": "It fails twice in a row"},
        min_length=1,
    )


class Downgrade(Strict):
    to: ModelName = setting(..., "When the budget runs low, move to", unset="No other model")
    at: Amount = setting(0.7, "Share used by then", "Of the token or cost limit: 0.7 is 70%.", gt=0, lt=1)


FieldType = Literal["text", "number", "yes_no", "date", "choice"]


class FieldSpec(Strict):
    """One of an agent's result fields."""

    name: Name = setting(..., "Name")
    type: FieldType = setting("text", "Type", labels={"yes_no": "Yes or no"})
    choices: tuple[Name, ...] = setting((), "Choices", max_length=200)
    description: Annotated[str, StringConstraints(max_length=1000)] = setting("", "What it means")
    many: bool = setting(False, "A list of several")

    @model_validator(mode="after")
    def _with_choices(self) -> "FieldSpec":
        if self.type == "choice" and not self.choices:
            raise ValueError(f"“{self.name}” is a choice, so it needs a list of choices")
        if self.choices and self.type != "choice":
            raise ValueError(f"“{self.name}” has choices, so its type must be choice")
        return self


class InputField(FieldSpec):
    required: bool = setting(False, "It must be filled in")
    example: Text = setting("", "Example", "It is in the field when the agent is opened.")

    @model_validator(mode="after")
    def _not_the_task(self) -> "InputField":
        if self.name.casefold() == "task":
            raise ValueError("the task has a box of its own, so give this input another name")
        return self


def _with_distinct_names(fields: tuple[FieldSpec, ...]) -> tuple[FieldSpec, ...]:
    keys = [key_of(field.name) for field in fields]
    for field in (field for field, key in zip(fields, keys, strict=True) if keys.count(key) > 1):
        raise ValueError(f"two fields are called “{field.name}”. Rename one")
    return fields


class AgentSpec(Strict):
    format: Literal[1] = 1
    name: Name = setting(..., "Name")
    description: Text = setting("", "Description", "For people, and for an agent that may hand it work.")
    instructions: Text = setting("", "Instructions (system prompt)", unset="Who the agent is, and how it should work.")
    example_task: Text = setting("", "Example task", "It is in the Task box when the agent is opened.")
    example_attachments: tuple[Name, ...] = Field(default=(), max_length=10)
    """The samples that go with the example task."""
    inputs: Annotated[tuple[InputField, ...], AfterValidator(_with_distinct_names)] = Field(default=(), max_length=30)
    output: Annotated[tuple[FieldSpec, ...], AfterValidator(_with_distinct_names)] = Field(default=(), max_length=30)
    model: ModelName | None = setting(None, "Model")
    """None is Claude when there is a key, and otherwise the local model."""
    protocol: ProtocolName | Literal["auto"] = setting(
        "auto",
        "How it asks for tools",
        labels={
            "auto": "Whatever suits the model",
            "native": "The model's own tool calls (native)",
            "json": "Replies held to a form (JSON)",
            "text": "Thought and Action lines (text)",
        },
    )
    guidance: bool | Literal["auto"] = setting(
        "auto",
        "Guidance",
        "Loopglass looks in the documents first, stops repeated calls, and sends back figures that have no source. "
        "Each help shows in the timeline.",
        {"auto": "For small models", True: "For any model", False: "Off: the bare model"},
    )
    effort: Effort | None = setting(
        None,
        "Effort",
        "How hard a reasoning model thinks. The local model has no such setting.",
        {"xhigh": "Extra high"},
        unset="The model's default",
    )
    reply_tokens: Whole | None = setting(
        None, "Longest reply (tokens)", unset="The model's default", ge=16, le=1_000_000
    )
    sees_pictures: bool = setting(
        False, "Its model can see pictures", "For a model on a server, where Loopglass cannot tell from the name."
    )
    strategy: CatalogueRef = CatalogueRef(use="react")
    tools: tuple[ToolUse, ...] = Field(default=(), max_length=100)
    limits: Limits = Limits()
    memory: MemorySettings = MemorySettings()
    escalate: Escalation | None = None
    downgrade: Downgrade | None = None
    ask_me: bool = setting(
        False, "Ask me when it is stuck or unsure", "The run waits for your answer, which does not count as run time."
    )
    tell_steps_left: bool = setting(False, "Tell the model how many steps it has left")
    agents: tuple["AgentSpec", ...] = Field(default=(), max_length=50)
    """Agents that travel with this one, for its stages and tools to name."""

    def written(self) -> dict[str, Any]:
        """The settings that differ from the defaults, as they stand in an agent file."""
        return {"format": FORMAT, **self.model_dump(mode="json", exclude_defaults=True)}
