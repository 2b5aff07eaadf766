"""Gathering a chat completion from its chunks, allowing for the ways in which servers differ."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.models.base import OnText, Received, Usage, are_counts
from engine.models.deltas import joined_blocks, joined_fields
from engine.models.messages import split_thinking, thinking_in
from engine.models.text_calls import calls_in
from engine.support.strict_json import read_object, well_formed_json
from engine.values.event_parts import Completion, Json, NativeCall, Outcome

MESSAGE_FIELDS = ("role", "content", "tool_calls", "refusal")
CALL_FIELDS = ("id", "type", "function", "index")
"""Whatever else a message or a call holds was attached by the server."""

_FINISHES: dict[Outcome, str] = {
    "done": r"stop|stop_sequence|eos|eos_token|end_turn|tool_calls|tool_use|function_call",
    "cut": r"length|max_tokens|model_length",
    "overflow": r"model_context_window_exceeded",
    "unusable": r"tool_use_failed|json_validate_failed|.*(malformed_function|unexpected_tool)_call",
    "refused": r"content_filter.*|refusal|safety|sensitive|recitation|prohibited_content|blocklist|spii",
}


def outcome_of(finish: str) -> Outcome | None:
    """None for a reason such as `error` or `abort`, and for any that is not known."""
    return next((outcome for outcome, names in _FINISHES.items() if re.fullmatch(names, finish.lower())), None)


def attached(fields: Json, standard: tuple[str, ...]) -> Json:
    return {name: value for name, value in fields.items() if name not in standard}


def function_call(call_id: str, name: str, arguments: str) -> Json:
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


@dataclass
class _Call:
    id: str
    name: str = ""
    arguments: str = ""
    attachments: list[Json] = field(default_factory=list)


class ChatStream:
    def __init__(self, on_text: OnText) -> None:
        self.finish: str | None = None
        self.is_closed = False
        self._on_text = on_text
        self._fields: Json = {}
        self._text = self._thinking = self._detail = ""
        self._blocks: list[Json] = []
        self._attachments: list[Json] = []
        self._calls: list[_Call] = []
        self._open_calls: dict[Any, _Call] = {}

    @property
    def outcome(self) -> Outcome | None:
        """None unless the server said that it had finished. Some say nothing after a call, which shows its own end."""
        if self.finish is None:
            are_whole = all(read_object(call.arguments or "{}") is not None for call in self._calls)
            return "done" if self.is_closed and self._calls and are_whole else None
        outcome = outcome_of(self.finish)
        return "refused" if outcome == "done" and self._detail else outcome

    def take(self, chunk: Json) -> None:
        self._fields |= {key: chunk[key] for key in ("id", "model", "usage") if chunk.get(key)}
        if progress := chunk.get("prompt_progress"):  # llama.cpp sends this when asked to.
            self._on_text("read", f"{progress['processed'] / max(1, progress['total']):.0%}")
        for choice in (chunk.get("choices") or [])[:1]:
            delta = choice.get("delta") or choice.get("message") or {}
            self._think(thinking_in(delta))
            self._take_content(delta.get("content") or [])
            self._detail += delta.get("refusal") or ""
            for fragment in delta.get("tool_calls") or []:
                self._extend_call(fragment)
            if attachments := attached(delta, MESSAGE_FIELDS):
                self._attachments.append(attachments)
            finish = "error" if choice.get("error") else choice.get("finish_reason")
            if finish and (self.finish is None or outcome_of(self.finish) == "done"):  # A failure is never undone.
                self.finish = str(finish)

    def reject(self, code: str, explanation: str) -> None:
        self.finish, self._detail = code, explanation

    def _think(self, thinking: str) -> None:
        if thinking:
            self._thinking += thinking
            self._on_text("thinking", thinking)

    def _take_content(self, content: str | list[Json]) -> None:
        """Mistral sends a list of blocks, or plain text, or first one and then the other."""
        for block in [{"type": "text", "text": content}] if isinstance(content, str) else content:
            self._blocks.append(block)
            self._think(thinking_in(block))
            if block["type"] == "text":
                self._text += block["text"]
                self._on_text("text", block["text"])

    def _extend_call(self, fragment: Json) -> None:
        index, call_id = fragment.get("index"), str(fragment.get("id") or "")
        function = fragment.get("function") or {}
        name, arguments = function.get("name") or "", function.get("arguments") or ""
        arguments = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        call = self._open_calls.get(index)
        if call is None or _is_another(call, call_id, name, arguments):
            call = self._open_calls[index] = _Call(call_id)
            self._calls.append(call)
        call.name = name or call.name  # Some repeat it in every fragment.
        call.arguments += arguments
        call.attachments.append(attached(fragment, CALL_FIELDS))

    def received(self, outcome: Outcome, tools: Mapping[str, Json]) -> Received:
        """`tools` holds the parameters of each tool that the request offered."""
        text, thinking, detail = well_formed_json([self._text.strip(), self._thinking.strip(), self._detail])
        message = self._message()
        calls = [NativeCall(id=call["id"], **call["function"]) for call in message.get("tool_calls", [])]
        if outcome == "done" and tools and not calls:
            thought, said = split_thinking(thinking, text)
            try:
                said, calls = calls_in(said, tools)
            except (ValueError, RecursionError):
                outcome, detail = "unusable", "The tool call could not be read."
            thinking, text = (thought, said) if calls else (thinking, text)
            if self.finish == "tool_calls" and not calls:
                outcome, detail = "unusable", "The tool call could not be read."
        raw = well_formed_json({**self._fields, "choices": [{"finish_reason": self.finish}]})
        raw["choices"][0] = {"message": message, **raw["choices"][0]}
        content = Completion(text=text, thinking=thinking, calls=calls, outcome=outcome, detail=detail, raw=raw)
        return Received(content, raw["choices"][0]["finish_reason"], _usage(self._fields.get("usage")))

    def _message(self) -> Json:
        is_plain = all(block["type"] == "text" for block in self._blocks)
        content = self._text if is_plain else joined_blocks(self._blocks)
        message = {"role": "assistant", "content": content, **joined_fields(self._attachments)}
        if self._calls:
            message["tool_calls"] = [
                {**function_call(call.id, call.name, call.arguments), **joined_fields(call.attachments)}
                for call in self._calls
            ]
        storable: Json = well_formed_json(message)
        return storable


def _is_another(call: _Call, call_id: str, name: str, arguments: str) -> bool:
    """Some servers give every call index 0, and tell them apart by id alone, or not at all."""
    if call_id and call.id:
        return call_id != call.id
    return bool(name and arguments.startswith("{") and read_object(call.arguments) is not None)


def _usage(counts: Any) -> Usage | None:
    """None where the counts are missing or cannot be true, so that the run estimates them."""
    if not isinstance(counts, dict):
        return None
    read_in, written_out, total = (counts.get(f"{kind}_tokens") or 0 for kind in ("prompt", "completion", "total"))
    details = counts.get("prompt_tokens_details") or {}
    cached, stored = (details.get(name) or 0 for name in ("cached_tokens", "cache_write_tokens"))
    if not (read_in and are_counts(read_in, written_out, total, cached, stored)):
        return None
    cached = min(cached, read_in)
    # Gemini and Grok charge for thinking, and count it only in the total.
    output = max(written_out, total - read_in)
    return Usage(int(read_in), int(output), int(cached), int(min(stored, read_in - cached)))
