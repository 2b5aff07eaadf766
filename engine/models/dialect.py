"""Where a server departs from OpenAI's API. It is learned from the server's own refusals, which cost nothing."""

import hashlib
import re
from collections.abc import Iterator

from pydantic import BaseModel

from engine.models.chat_stream import CALL_FIELDS, MESSAGE_FIELDS, attached
from engine.models.errors import minute_allowance
from engine.values.event_parts import Json

RECORDED_AS = "loopglass_dialect"
"""The key under which a reply's raw form says how its request was changed."""

_CAPS = ("max_tokens", "max_completion_tokens")
_SHORTEST_CAP = 500
_CAP_TOO_HIGH = re.compile(r"max_(new_|completion_|output_)?tokens|in the (completion|output)|output tokens", re.I)
_FORMAT = re.compile(r"response_format|json_schema|json_object|response.?schema|structured output", re.I)
_MISSING = re.compile(r"(\w+_\w+)`?(?: in the thinking mode must be passed back| is missing in assistant)")
# Google's documented mark for a call that its model did not make.
_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}


class Dialect(BaseModel, frozen=True):
    without: tuple[str, ...] = ()
    """Options of the request that the server does not take."""
    not_taken_back: tuple[str, ...] = ()
    """What it attaches to its messages and then rejects."""
    always_wanted: tuple[str, ...] = ()
    """What it wants on every assistant message, even one that a person or Loopglass wrote."""
    json_object: bool = False
    new_cap_name: bool = False
    short_ids: bool = False
    signed_calls: bool = False
    cap: int | None = None

    def applied_to(self, body: Json) -> Json:
        if self == _PLAIN:
            return body
        sent = {name: value for name, value in body.items() if name not in self.without}
        if self.json_object and "response_format" in sent:
            sent["response_format"] = {"type": "json_object"}
        if self.new_cap_name and "max_tokens" in sent:
            sent["max_completion_tokens"] = sent.pop("max_tokens")
        sent |= {name: min(sent[name], self.cap) for name in _CAPS if self.cap and name in sent}
        return {**sent, "messages": [self._message(message) for message in body["messages"]]}

    def after_refusal(self, said: str, body: Json) -> "Dialect | None":
        """The dialect that answers what the server said against `body`, if any does."""
        sent = self.applied_to(body)
        mended = (self.model_copy(update=change) for change in self._remedies(said, sent))
        return next((dialect for dialect in mended if dialect.applied_to(body) != sent), None)

    def _remedies(self, said: str, sent: Json) -> Iterator[Json]:
        cap = cap_of(sent)
        if allowance := minute_allowance(said):  # The cap counts in full, whatever the reply will use.
            room = cap - (allowance.requested - allowance.limit)
            if room >= _SHORTEST_CAP:
                yield {"cap": max(_SHORTEST_CAP, room * 3 // 4)}
            return
        if missing := _MISSING.search(said):
            yield {"always_wanted": (*self.always_wanted, missing[1])}
            return
        if "missing a thought_signature" in said:
            yield {"signed_calls": True}
            return
        if "with a length of 9" in said:
            yield {"short_ids": True}
        if _FORMAT.search(said):  # The prompt describes the format too, and a reply that breaks it is sent back.
            yield {"json_object": True}
            yield {"without": (*self.without, "response_format")}
        if re.search(r"stream_options|include_usage", said):
            yield {"without": (*self.without, "stream_options")}
        if re.search(r"['\"`:] ?stop\b", said):
            yield {"without": (*self.without, "stop")}
        if named := [name for name in _attachments(sent) if re.search(rf"\b{re.escape(name)}\b", said)]:
            yield {"not_taken_back": (*self.not_taken_back, *named)}
        if re.search(r"use\W+max_completion_tokens", said, re.I):
            yield {"new_cap_name": True}
        if _CAP_TOO_HIGH.search(said) and cap >= 2 * _SHORTEST_CAP:
            yield {"cap": cap // 2}

    def _message(self, message: Json) -> Json:
        if message["role"] == "tool":
            return {**message, "tool_call_id": self._id(message["tool_call_id"])}
        if message["role"] != "assistant":
            return message
        sent = attached(message, self.not_taken_back) | {name: message.get(name) or " " for name in self.always_wanted}
        calls = [{**attached(c, self.not_taken_back), "id": self._id(c["id"])} for c in message.get("tool_calls", [])]
        if calls and self.signed_calls:
            calls[0].setdefault("extra_content", _UNSIGNED)
        return {**sent, "tool_calls": calls} if calls else sent

    def _id(self, call_id: str) -> str:
        is_good = not self.short_ids or re.fullmatch(r"[a-zA-Z0-9]{9}", call_id)
        return call_id if is_good else hashlib.sha256(call_id.encode()).hexdigest()[:9]


_PLAIN = Dialect()


def cap_of(body: Json) -> int:
    return int(next(body[name] for name in _CAPS if name in body))


def _attachments(body: Json) -> list[str]:
    replies = [message for message in body["messages"] if message["role"] == "assistant"]
    on_calls = (attached(call, CALL_FIELDS) for reply in replies for call in reply.get("tool_calls", []))
    return sorted({name for fields in (*(attached(r, MESSAGE_FIELDS) for r in replies), *on_calls) for name in fields})
