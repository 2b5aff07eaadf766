"""What the model sees: each step's packet, rebuilt from the log and split into its parts."""

from collections import Counter
from contextlib import suppress

from pydantic import ValidationError

from engine.errors import UserError
from engine.events import AnyEvent, Observation, Question, Reply, Request
from engine.models.base import request_body
from engine.models.dialect import RECORDED_AS, Dialect
from engine.models.messages import message_text, pictures_in
from engine.support import token_estimates
from engine.support.text import one_line
from engine.values.event_parts import Json, PacketEntry
from ui.run_view.patch import Patch, item_id

PARTS = {
    "instructions": "Instructions",
    "tools": "Tools",
    "documents": "Documents",
    "task": "Task",
    "history": "History",
    "result": "Last result",
}
_HANDED_OVER = "All of it. A written hand-over replaces the older packet."
_SPEAKERS = {"assistant": "Model", "tool": "Tool result"}


def _pieces(entry: PacketEntry, is_new: bool) -> list[tuple[str, str]]:
    """The entry's text, and the part that it counts as. A hand-over is the task, and then history."""
    text = message_text(entry.message)
    if entry.part == "documents":
        return [("documents", text)]
    if entry.part == "task":
        start, end = entry.task_start, entry.task_start + (entry.task_length or len(text))
        pieces = ("documents", text[:start]), ("task", text[start:end]), ("history", text[end:])
        return [(part, piece.strip()) for part, piece in pieces if piece]
    return [
        ("tools" if entry.part == "example" else "result" if entry.part == "result" and is_new else "history", text)
    ]


class Packets:
    def __init__(self) -> None:
        self._requests: dict[str, Request] = {}
        self._by_step: dict[int, Request] = {}
        self._replies: dict[str, Reply] = {}
        self._sizes: dict[str, Counter[str]] = {}
        self._saved: dict[str, int] = {}
        self._growth: Counter[str] = Counter()  # What each step's calls and results add to the next packet.

    def apply(self, event: AnyEvent, patch: Patch) -> None:
        request = event.step.request if isinstance(event, Question) and event.step else event
        if isinstance(request, Request):
            self._requests[request.path] = self._by_step[request.step] = request
            self._sizes[request.path] = self._measure(request)
            self._saved[request.path] = self._saving(request)
            patch.bars[str(request.step)] = self._bar(request) | ({} if request is event else {"unsent": True})
        elif isinstance(event, Reply):
            self._replies[event.path] = event
            patch.bars[str(event.step)] = self._bar(self._requests[event.path])
            self._growth[event.path] += event.output_tokens
        elif isinstance(event, Observation):
            self._growth[event.path.rpartition("/call/")[0]] += token_estimates.at_most(event.text)

    def details(self, step: int) -> Json:
        request = self._by_step.get(step)
        if request is None:
            raise UserError(f"This run has no step {step}.")
        chain = [request]
        while chain[-1].after:
            chain.append(self._requests[chain[-1].after])
        opening = chain[-1].opening
        assert opening, "the first request of a conversation holds its opening"
        pieces: dict[str, list[Json]] = {part: [] for part in PARTS}
        for part, text in (("instructions", opening.instructions), ("tools", opening.tools)):
            pieces[part] += [{"text": text, "new": len(chain) == 1}] if text else []
        entries = [(entry, link is request) for link in reversed(chain) for entry in link.added]
        for entry, is_new in entries:
            speaker = _SPEAKERS.get(entry.message["role"], "Result" if entry.part == "result" else "")
            speaker = f"Worked example · {speaker or 'sent to the model'}" if entry.part == "example" else speaker
            if entry.part == "documents" and entry.message["role"] == "assistant":
                speaker = "Written by Loopglass, as if by the model"
            for part, text in _pieces(entry, is_new):
                pieces[part].append({"from": speaker, "text": text, "new": is_new})
            if pictures := pictures_in(entry.message):
                pieces["task"][-1]["pictures"] = [{"title": one.title, "sha256": one.sha256} for one in pictures]
        reply = self._replies.get(request.path)
        came = dict(reply.content.raw) if reply else {}
        sent = request_body(
            opening.body, [entry.message for entry, _ in entries], request.max_tokens, request.response_format
        )
        with suppress(ValidationError):  # A run file can hold anything.
            sent = Dialect.model_validate(came.pop(RECORDED_AS, {})).applied_to(sent)
        return {
            "parts": [{"id": part, "name": name, "pieces": pieces[part]} for part, name in PARTS.items()],
            "request": sent,
            "reply": came if reply else None,
        }

    def _measure(self, request: Request) -> Counter[str]:
        sizes = Counter(self._sizes.get(request.after or "", {}))
        sizes["history"] += sizes.pop("result", 0)
        if request.opening:
            sizes["instructions"] = token_estimates.at_most(request.opening.instructions)
            sizes["tools"] = token_estimates.at_most(request.opening.tools)
        for entry in request.added:
            for part, text in _pieces(entry, is_new=True):
                sizes[part] += token_estimates.at_most(text) + 4
            sizes["task"] += sum(picture.tokens for picture in pictures_in(entry.message))
        return sizes

    def _saving(self, request: Request) -> int:
        """How much larger the packet would be, on the scale of `_measure`, had nothing been forgotten."""
        if not request.replaces:
            return self._saved.get(request.after or "", 0)
        unforgetting = self._sizes[request.replaces].total() + self._growth[request.replaces]
        return max(0, self._saved[request.replaces] + unforgetting - self._sizes[request.path].total())

    def _bar(self, request: Request) -> Json:
        """The total is the provider's count once there is one. How it splits between the parts is an estimate."""
        sizes, reply = self._sizes[request.path], self._replies.get(request.path)
        earlier = self._replies.get(request.after or "")
        scale = earlier.input_tokens / self._sizes[earlier.path].total() if earlier and not earlier.written else 0.75
        total = reply.input_tokens if reply and not reply.written else round(sizes.total() * scale)
        newest = one_line(message_text(request.added[-1].message), 160) if request.after and request.added else ""
        return {
            "step": request.step,
            "row": item_id("step", request.path),
            "total": total,
            "counted": bool(reply and not (reply.tokens_estimated or reply.written)),
            "answered": reply is not None,
            "cached": reply.cached_tokens if reply else 0,
            "parts": {part: round(total * sizes[part] / sizes.total()) for part in PARTS},
            "saved": round(total * self._saved[request.path] / sizes.total()),
            "narrowed": bool(request.response_format),
            "new": newest or (_HANDED_OVER if request.replaces else "All of it, since a conversation starts here."),
        }
