"""What the protocols have in common."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from engine.events import Completion, Json, ToolInfo
from engine.models.base import CallResult, Model, Setup
from engine.tool import Example
from engine.toolbox import Toolbox


@dataclass(frozen=True)
class Wish:
    """A call that the model asked for, not yet checked."""

    name: str
    arguments: Json | str
    """Text is JSON that is still to be read, or with `bare`, the value of the tool's main argument."""
    id: str = ""
    bare: bool = False


@dataclass(frozen=True)
class Reading:
    """What a reply means."""

    thought: str = ""
    wishes: list[Wish] = field(default_factory=list)
    answer: str = ""
    correction: str = ""
    """Set when the reply is not in the format. `answer` then holds its prose, if it has any."""
    kept: str | None = None
    """Set when the end of the reply was dropped: the text before it."""


class ToolProtocol(Protocol):
    def setup(self, tools: Sequence[ToolInfo]) -> Setup: ...

    def demonstrate(self, example: Example, toolbox: Toolbox) -> list[Json]:
        """A worked example, as messages."""

    def read(self, reply: Completion) -> Reading: ...

    def preview(self, thinking: str, text: str) -> tuple[str, str]:
        """The (thought, answer) in a reply that is still being written."""

    def report(self, model: Model, results: Sequence[CallResult], note: str) -> list[Json]: ...


def user(text: str) -> Json:
    return {"role": "user", "content": text}


def assistant(text: str) -> Json:
    return {"role": "assistant", "content": text}


def split_thinking(thinking: str, text: str) -> tuple[str, str]:
    """Move a leading `<think>…</think>` from the text to the thinking."""
    if tagged := re.match(r"\s*<think>(.*?)(?:</think>|\Z)(.*)", text, re.DOTALL):
        return paragraphs(thinking, tagged[1]), tagged[2].strip()
    return thinking.strip(), text.strip()


def paragraphs(*texts: str) -> str:
    return "\n\n".join(text.strip() for text in texts if text.strip())


def list_tools(tools: Sequence[ToolInfo]) -> str:
    return "\n".join(f"- {t.sent_as}({', '.join(t.parameters['properties'])}): {t.description}" for t in tools)


def observations(results: Sequence[CallResult], note: str = "") -> Json:
    """Results as plain text, for the protocols that do not use the provider's tool messages."""
    lines = (f"Observation: {'' if result.ok else 'Error: '}{result.text}" for result in results)
    return user(paragraphs(*lines, note))
