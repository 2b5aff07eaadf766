"""What a tool is. A file in `tool_library` needs nothing else from the engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict


class ToolError(Exception):
    """The tool cannot do what was asked. The model reads the message, so it should say what to try instead."""


class Options(BaseModel):
    """A tool's settings in the agent file."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Arguments(BaseModel):
    """What the model fills in. The first field is the one that `Tool[text]` sets."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)


@dataclass(frozen=True)
class Result:
    """For a tool that has sources to name. Any other value is shown as it is, or as JSON."""

    text: str
    sources: Sequence[str] = ()


@dataclass(frozen=True)
class ExampleStep:
    thought: str
    tool: str
    argument: str
    result: str


@dataclass(frozen=True)
class Example:
    """A worked task that shows a small model how to use tools. It is sent if the agent has all of them."""

    task: str
    steps: Sequence[ExampleStep]
    last_thought: str
    answer: str


@dataclass(frozen=True)
class Tool:
    description: str
    arguments: type[Arguments]
    function: Callable[[Any], Any]
    """Takes the checked arguments. A plain function runs on a thread, an async one on the engine's loop."""
    seconds: float = 30
    files: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each file that it reads."""


@dataclass(frozen=True)
class ToolKind:
    """An entry in the catalogue."""

    id: str
    title: str
    summary: str
    """For people. The model gets the tool's `description`."""
    build: Callable[[Any], Tool]
    options: type[Options] = Options
    examples: Sequence[Example] = ()
