"""The provider's own tool calling. A Thought is the model's thinking, or its note before a call."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from engine.models.base import CallResult, Model, Setup
from engine.models.messages import split_thinking
from engine.protocols.base import Reading, RequestedCall, Thoughts, ToolProtocol
from engine.support.text import paragraphs
from engine.tool import Example
from engine.tools.toolbox import Toolbox
from engine.values.event_parts import Completion, Json, NativeCall, ToolInfo, Written


@dataclass(frozen=True)
class NativeProtocol(ToolProtocol):
    thoughts: Thoughts = "free"

    def setup(self, tools: Sequence[ToolInfo]) -> Setup:
        return Setup(tools=tools, thinking=self.thoughts != "none")

    def demonstrate(self, example: Example, toolbox: Toolbox) -> list[Json]:
        return []  # These models were trained on the format.

    def read(self, reply: Completion) -> Reading:
        thinking, text = split_thinking(reply.thinking, reply.text)
        if not reply.calls:
            return Reading(thought=thinking, answer=text)
        requested_calls = [RequestedCall(call.name, call.arguments, call.id) for call in reply.calls]
        return Reading(thought=paragraphs(thinking, text), requested_calls=requested_calls)

    def compose(self, written: Written, call_id: str) -> Completion:
        if not written.tool:
            return Completion(text=written.answer, raw={"content": [{"type": "text", "text": written.answer}]})
        call = NativeCall(id=call_id, name=written.tool, arguments=json.dumps(written.args, ensure_ascii=False))
        use = {"type": "tool_use", "id": call_id, "name": written.tool, "input": written.args}
        return Completion(
            text=written.thought, calls=[call], raw={"content": [{"type": "text", "text": written.thought}, use]}
        )

    def preview(self, thinking: str, text: str) -> tuple[str, str]:
        thinking, text = split_thinking(thinking, text)
        return thinking, text.partition("<tool_call>")[0]

    def report(self, model: Model, results: Sequence[CallResult], note: str) -> list[Json]:
        return model.report(results, note)
