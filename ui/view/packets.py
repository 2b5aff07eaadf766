"""What the model sees: each step's packet, rebuilt from the log and split into its parts."""

from collections import Counter

from engine import tokens
from engine.errors import UserError
from engine.events import AnyEvent, Entry, Json, Reply, Request
from engine.models.base import request_body
from engine.packet import message_text
from engine.wording import one_line
from ui.view.patch import Patch, item_id

PARTS = {
    "instructions": "Instructions",
    "tools": "Tools",
    "task": "Task",
    "history": "History",
    "result": "Last result",
}
_SPEAKERS = {"assistant": "Model", "tool": "Tool result"}


def _part(entry: Entry, is_new: bool) -> str:
    match entry.part:
        case "example":
            return "tools"
        case "task":
            return "task"
        case _:
            return "result" if entry.part == "result" and is_new else "history"


class Packets:
    def __init__(self) -> None:
        self._requests: dict[str, Request] = {}
        self._replies: dict[str, Reply] = {}
        self._sizes: dict[str, Counter[str]] = {}

    def apply(self, event: AnyEvent, patch: Patch) -> None:
        if isinstance(event, Request):
            self._requests[event.path], self._sizes[event.path] = event, self._measure(event)
            patch.bars[str(event.step)] = self._bar(event)
        elif isinstance(event, Reply):
            self._replies[event.path] = event
            patch.bars[str(event.step)] = self._bar(self._requests[event.path])

    def details(self, step: int) -> Json:
        request = next((request for request in self._requests.values() if request.step == step), None)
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
            speaker = _SPEAKERS.get(entry.message["role"], "Sent to the model" if entry.part == "result" else "")
            speaker = f"Worked example · {speaker or 'sent to the model'}" if entry.part == "example" else speaker
            pieces[_part(entry, is_new)].append({"from": speaker, "text": message_text(entry.message), "new": is_new})
        reply = self._replies.get(request.path)
        return {
            "parts": [{"id": part, "name": name, "pieces": pieces[part]} for part, name in PARTS.items()],
            "request": request_body(opening.body, [entry.message for entry, _ in entries], request.max_tokens),
            "reply": reply.content.raw if reply else None,
        }

    def _measure(self, request: Request) -> Counter[str]:
        sizes = Counter(self._sizes.get(request.after or "", {}))
        sizes["history"] += sizes.pop("result", 0)
        if request.opening:
            sizes["instructions"] = tokens.at_most(request.opening.instructions)
            sizes["tools"] = tokens.at_most(request.opening.tools)
        for entry in request.added:
            sizes[_part(entry, is_new=True)] += tokens.at_most(message_text(entry.message)) + 4
        return sizes

    def _bar(self, request: Request) -> Json:
        """The total is the provider's count once there is one. How it splits between the parts is an estimate."""
        sizes, reply = self._sizes[request.path], self._replies.get(request.path)
        earlier = self._replies.get(request.after or "")
        scale = earlier.input_tokens / self._sizes[earlier.path].total() if earlier else 0.75
        total = reply.input_tokens if reply else round(sizes.total() * scale)
        newest = one_line(message_text(request.added[-1].message), 160) if request.after and request.added else ""
        return {
            "step": request.step,
            "row": item_id("step", request.path),
            "total": total,
            "counted": bool(reply and not reply.tokens_estimated),
            "answered": reply is not None,
            "cached": reply.cached_tokens if reply else 0,
            "parts": {part: round(total * sizes[part] / sizes.total()) for part in PARTS},
            "new": newest or "Everything: this is the first packet.",
        }
