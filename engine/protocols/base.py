"""What the protocols have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from engine.models.base import CallResult, Model, Setup
from engine.support.text import one_line, paragraphs
from engine.tool import Example
from engine.tools.toolbox import Toolbox
from engine.values.event_parts import Completion, Json, ToolInfo, Written

Thoughts = Literal["none", "free", "structured", "planned"]
THOUGHT_PARTS: dict[Thoughts, dict[str, str]] = {
    "structured": {"goal": "the task in a few words", "known": "what I have found", "to_check": "what I need next"},
    # For guidance. A small model's free thought stops at the facts, and its action then has little to do with them.
    "planned": {"asked": "what is asked", "known": "the facts for it, with their figures", "next": "what I do now"},
}


@dataclass(frozen=True)
class RequestedCall:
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
    requested_calls: list[RequestedCall] = field(default_factory=list)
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

    def compose(self, written: Written, call_id: str) -> Completion:
        """A person's reply, as a model would have written it."""

    def form_schema(self) -> Json | None:
        """For a reply that is a form to fill in."""
        return None

    def reply_schema(self, tools: Sequence[ToolInfo], may_answer: bool = True) -> Json | None:
        """What a reply is held to, if the protocol has a schema."""
        return None

    def preview(self, thinking: str, text: str) -> tuple[str, str]:
        """The (thought, answer) in a reply that is still being written."""

    def report(self, model: Model, results: Sequence[CallResult], note: str) -> list[Json]: ...

    def reminder(self, task: str) -> str:
        """What follows each result. Small models lose sight of the task without it."""
        return ""


def user(text: str) -> Json:
    return {"role": "user", "content": text}


def assistant(text: str) -> Json:
    return {"role": "assistant", "content": text}


def in_parts(example: Example, step: int, thoughts: Thoughts) -> dict[str, str]:
    """An example's thought, where thoughts have parts. One past its last step is the thought before the answer."""
    found = " ".join(earlier.result for earlier in example.steps[:step])
    known, last = found or "Nothing yet.", "Nothing."
    if thoughts == "planned":
        known = example.answer if found and step == len(example.steps) else found or example.known or known
        last = example.last_thought
    parts = (
        example.asked or one_line(example.task, 200),
        known,
        example.steps[step].thought if step < len(example.steps) else last,
    )
    return dict(zip(THOUGHT_PARTS.get(thoughts, ()), parts, strict=False))


def posed(example: Example) -> Json:
    return user(f"{example.given}\n\nTask: {example.task}" if example.given else example.task)


def labelled(parts: Mapping[str, object]) -> str:
    return "\n".join(f"{name.replace('_', ' ').capitalize()}: {value}" for name, value in parts.items())


def guide(tools: Sequence[ToolInfo], reply_format: str) -> str:
    if not tools:
        return reply_format
    listed = "\n".join(f"- {t.sent_as}({', '.join(t.parameters['properties'])}): {t.description}" for t in tools)
    return f"You have these tools:\n{listed}\n\n{reply_format}\nAfter each tool you get an Observation with its result."


def observations(results: Sequence[CallResult], note: str = "") -> Json:
    """Results as plain text, for the protocols that do not use the provider's tool messages."""
    lines = (f"Observation: {'' if result.ok else 'Error: '}{result.text}" for result in results)
    return user(paragraphs(*lines, note))
