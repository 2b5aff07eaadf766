"""The classic format from the ReAct paper: `Thought: …`, then `Action: Tool[input]`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.models.base import CallResult, Model, Setup
from engine.models.messages import readable, split_thinking
from engine.protocols.base import (
    THOUGHT_PARTS,
    Reading,
    Thoughts,
    ToolProtocol,
    assistant,
    guide,
    in_parts,
    labelled,
    observations,
    posed,
)
from engine.protocols.text_parser import parse
from engine.support.text import paragraphs
from engine.tool import Example
from engine.tools.toolbox import Toolbox
from engine.values.event_parts import Completion, Json, ToolInfo, Written

SEVERAL_ARGUMENTS = "For a tool with several arguments, the input is a JSON object."


@dataclass(frozen=True)
class TextProtocol(ToolProtocol):
    thoughts: Thoughts = "free"

    def setup(self, tools: Sequence[ToolInfo]) -> Setup:
        text = guide(tools, self.reply_format(bool(tools))) + (" Never write an Observation yourself." if tools else "")
        if any(len(tool.parameters["properties"]) > 1 for tool in tools):
            text += f"\n{SEVERAL_ARGUMENTS}"
        return Setup(guide=text, stop=["\nObservation:"], thinking=self.thoughts != "none")

    def demonstrate(self, example: Example, toolbox: Toolbox) -> list[Json]:
        messages = [posed(example)]
        for number, step in enumerate(example.steps):
            thought = self._thought(step.thought, in_parts(example, number, self.thoughts))
            messages.append(assistant(f"{thought}Action: {step.tool}[{readable(step.argument)}]"))
            messages.append(observations([CallResult("", step.result, ok=True)]))
        thought = self._thought(example.last_thought, in_parts(example, len(example.steps), self.thoughts))
        return [*messages, assistant(f"{thought}Answer: {example.answer}")]

    def read(self, reply: Completion) -> Reading:
        thinking, text = split_thinking(reply.thinking, reply.text)
        reading = parse(text)
        if text and not (reading.requested_calls or reading.answer):
            thought = thinking if reading.thought == text else paragraphs(thinking, reading.thought)
            half_a_call = "[" in text
            return Reading(
                thought, answer=reading.thought or ("" if half_a_call else text), correction=self.reply_format()
            )
        return replace(reading, thought=paragraphs(thinking, reading.thought))

    def compose(self, written: Written, call_id: str) -> Completion:
        given = readable(next(iter(written.args.values())) if len(written.args) == 1 else written.args)
        act = f"Action: {written.tool}[{given}]" if written.tool else f"Answer: {written.answer}"
        return Completion(text=f"Thought: {written.thought}\n{act}" if written.thought else act)

    def preview(self, thinking: str, text: str) -> tuple[str, str]:
        thinking, text = split_thinking(thinking, text)
        reading = parse(text)
        return paragraphs(thinking, reading.thought), reading.answer

    def report(self, model: Model, results: Sequence[CallResult], note: str) -> list[Json]:
        return [observations(results, note)]

    def _thought(self, free: str, parts: dict[str, str] | None = None) -> str:
        parts = parts or THOUGHT_PARTS.get(self.thoughts)
        return "" if self.thoughts == "none" else f"Thought: {labelled(parts) if parts else free}\n"

    def reply_format(self, with_tools: bool = True) -> str:
        if not with_tools:
            return f"Write your reply like this:\n{self._thought('my reasoning')}Answer: the answer"
        return (
            f"To use a tool, write this and stop:\n{self._thought('what I need next')}"
            "Action: tool_name[input]\n"
            f"When you know the answer, write:\n{self._thought('what I found')}Answer: the answer"
        )
