"""Each reply is one JSON object, held to a schema by the server. This is what lets a small model use tools."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.models.base import CallResult, Model, Setup
from engine.models.messages import split_thinking
from engine.protocols.base import (
    THOUGHT_PARTS,
    Reading,
    RequestedCall,
    Thoughts,
    ToolProtocol,
    assistant,
    guide,
    in_parts,
    labelled,
    observations,
    posed,
)
from engine.support.strict_json import object_so_far, object_within
from engine.support.text import paragraphs
from engine.tool import Example
from engine.tools.toolbox import Toolbox, main_argument
from engine.values.event_parts import Completion, Json, ToolInfo, Written

_TEXT = {"type": "string"}
_LONGEST_REMINDER = 400


@dataclass(frozen=True)
class JsonProtocol(ToolProtocol):
    thoughts: Thoughts = "free"
    may_give_up: bool = False
    """Adds `not_found` to the actions. A small model that has only `answer` feels bound to give one."""

    def setup(self, tools: Sequence[ToolInfo]) -> Setup:
        described = guide(tools, self.reply_format(bool(tools)))
        return Setup(guide=described, schema=self.reply_schema(tools), thinking=self.thoughts != "none")

    def reply_schema(self, tools: Sequence[ToolInfo], may_answer: bool = True) -> Json:
        calls = [
            _exactly(tool={"const": t.sent_as}, args={**t.parameters, "additionalProperties": False}) for t in tools
        ]
        endings = [_exactly(answer=_TEXT), *[_exactly(not_found=_TEXT)] * self.may_give_up] * may_answer
        thought = self._thought(_TEXT, _exactly(**dict.fromkeys(self._parts, _TEXT)))
        # The choice sits under "action" because several APIs accept only an object at the top.
        return _exactly(**thought, action={"anyOf": [*calls, *endings]})

    def demonstrate(self, example: Example, toolbox: Toolbox) -> list[Json]:
        def reply(number: int, thought: str, action: Json) -> Json:
            written = {**self._thought(thought, in_parts(example, number, self.thoughts)), "action": action}
            return assistant(json.dumps(written, ensure_ascii=False))

        messages = [posed(example)]
        for number, step in enumerate(example.steps):
            field = next(main_argument(info) for info in toolbox.infos if info.sent_as == step.tool)
            args = step.argument if isinstance(step.argument, dict) else {field: step.argument}
            messages.append(reply(number, step.thought, {"tool": step.tool, "args": args}))
            messages.append(observations([CallResult("", step.result, ok=True)]))
        ending = "not_found" if self.may_give_up and not example.is_found else "answer"
        return [*messages, reply(len(example.steps), example.last_thought, {ending: example.answer})]

    def read(self, reply: Completion) -> Reading:
        thinking, text = split_thinking(reply.thinking, reply.text)
        written = object_within(text)
        if written is None:
            prose = "" if "{" in text else text
            return Reading(thought=thinking, answer=prose, correction=self.reply_format() if text else "")
        thought, action = paragraphs(thinking, _thought_in(written)), _action(written)
        if isinstance(action.get("tool"), str):
            arguments = action.get("args") or {}
            requested = RequestedCall(
                action["tool"], arguments if isinstance(arguments, dict) else _text(arguments), bare=True
            )
            return Reading(thought=thought, requested_calls=[requested])
        if "answer" in action or "not_found" in action:
            return Reading(thought=thought, answer=_answer(action))
        return Reading(thought=thought, correction=self.reply_format())

    def compose(self, written: Written, call_id: str) -> Completion:
        thought = self._thought(written.thought, dict.fromkeys([*self._parts][-1:], written.thought))
        action = {"tool": written.tool, "args": written.args} if written.tool else {"answer": written.answer}
        return Completion(text=json.dumps({**thought, "action": action}, ensure_ascii=False))

    def preview(self, thinking: str, text: str) -> tuple[str, str]:
        thinking, text = split_thinking(thinking, text)
        written = object_so_far(text)
        return paragraphs(thinking, _thought_in(written)), _answer(_action(written))

    def report(self, model: Model, results: Sequence[CallResult], note: str) -> list[Json]:
        return [observations(results, note)]

    def reminder(self, task: str) -> str:
        return f"Task: {task}" if len(task) <= _LONGEST_REMINDER else ""

    @property
    def _parts(self) -> dict[str, str]:
        return THOUGHT_PARTS.get(self.thoughts, {})

    def _thought(self, free: Any, parts: Json) -> Json:
        return {} if self.thoughts == "none" else {"thought": free if self.thoughts == "free" else parts}

    def reply_format(self, with_tools: bool = True) -> str:
        def shape(thought: str, action: Json) -> str:
            return json.dumps({**self._thought(thought, self._parts), "action": action}).replace('"..."', "{...}")

        if self.may_give_up:
            others = '{"answer": "the answer"} or {"not_found": "what is missing"}'
            call = shape("what I need next", {"tool": "NAME", "args": "..."})
            return f"Reply with one JSON object:\n{call}\nThe action can also be {others}."
        if not with_tools:
            return f"Reply with one JSON object:\n{shape('my reasoning', {'answer': 'the answer'})}"
        return (
            f"Reply with one JSON object. To use a tool:\n{shape('what I need next', {'tool': 'NAME', 'args': '...'})}"
            f"\nWhen you know the answer:\n{shape('what I found', {'answer': 'the answer'})}"
        )


def _exactly(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _thought_in(written: Json) -> str:
    thought = written.get("thought")
    return labelled(thought) if isinstance(thought, dict) else _text(thought)


def _action(written: Json) -> Json:
    action = written.get("action")
    return action if isinstance(action, dict) else written


def _answer(action: Json) -> str:
    return _text(action.get("answer", action.get("not_found")))


def _text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return (value or "").strip()
    return json.dumps(value, ensure_ascii=False)
