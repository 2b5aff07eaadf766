"""Each reply is one JSON object, held to a schema by the server. This is what lets a small model use tools."""

import json
from collections.abc import Sequence
from typing import Any

from pydantic_core import from_json

from engine.events import Completion, Json, ToolInfo
from engine.models.base import CallResult, Model, Setup
from engine.protocols.base import Reading, Wish, assistant, list_tools, observations, paragraphs, split_thinking, user
from engine.strict_json import read_object
from engine.tool import Example
from engine.toolbox import Toolbox, main_argument

FORMAT = """\
Reply with one JSON object. To use a tool:
{"thought": "what I need next", "action": {"tool": "NAME", "args": {...}}}
When you know the answer:
{"thought": "what I found", "action": {"answer": "the answer"}}"""

GUIDE = """\
You have these tools:
{tools}

{format}
After each tool you get an Observation with its result."""


class JsonProtocol:
    def setup(self, tools: Sequence[ToolInfo]) -> Setup:
        calls = [
            _exactly(tool={"const": t.sent_as}, args={**t.parameters, "additionalProperties": False}) for t in tools
        ]
        # The choice sits under "action" because several APIs accept only an object at the top.
        schema = _exactly(thought={"type": "string"}, action={"anyOf": [*calls, _exactly(answer={"type": "string"})]})
        return Setup(guide=GUIDE.format(tools=list_tools(tools) or "(none)", format=FORMAT), schema=schema)

    def demonstrate(self, example: Example, toolbox: Toolbox) -> list[Json]:
        messages = [user(example.task)]
        for step in example.steps:
            field = next(main_argument(info) for info in toolbox.infos if info.sent_as == step.tool)
            messages.append(_reply(step.thought, {"tool": step.tool, "args": {field: step.argument}}))
            messages.append(observations([CallResult("", step.result, ok=True)]))
        return [*messages, _reply(example.last_thought, {"answer": example.answer})]

    def read(self, reply: Completion) -> Reading:
        thinking, text = split_thinking(reply.thinking, reply.text)
        # Servers that ignore the schema let a model wrap its JSON in a fence or a sentence.
        written = read_object(text[text.find("{") : text.rfind("}") + 1])
        if written is None:
            prose = "" if "{" in text else text
            return Reading(thought=thinking, answer=prose, correction=FORMAT if text else "")
        thought, action = paragraphs(thinking, _text(written.get("thought"))), _action(written)
        if isinstance(action.get("tool"), str):
            arguments = action.get("args") or {}
            wish = Wish(action["tool"], arguments if isinstance(arguments, dict) else _text(arguments), bare=True)
            return Reading(thought=thought, wishes=[wish])
        if "answer" in action:
            return Reading(thought=thought, answer=_text(action["answer"]))
        return Reading(thought=thought, correction=FORMAT)

    def preview(self, thinking: str, text: str) -> tuple[str, str]:
        thinking, text = split_thinking(thinking, text)
        try:
            written = from_json(text[text.index("{") :], allow_partial="trailing-strings")
        except ValueError:
            return thinking, ""
        return paragraphs(thinking, _text(written.get("thought"))), _text(_action(written).get("answer"))

    def report(self, model: Model, results: Sequence[CallResult], note: str) -> list[Json]:
        return [observations(results, note)]


def _exactly(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _reply(thought: str, action: Json) -> Json:
    return assistant(json.dumps({"thought": thought, "action": action}, ensure_ascii=False))


def _action(written: Json) -> Json:
    action = written.get("action")
    return action if isinstance(action, dict) else written


def _text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return (value or "").strip()
    return json.dumps(value, ensure_ascii=False)
