"""What a run has used, its log, and how it ends without an answer."""

import json
import sys
import time
from datetime import UTC, datetime
from typing import Any

from python_export.parts.agent import Model, Reply


class Run:
    def __init__(self) -> None:
        self.steps, self.tokens, self.cost_usd, self.events = 0, 0, 0.0, 0
        self.began = time.monotonic()
        self.as_json = self.approves_all = False
        self.results: list[tuple[str, str]] = []  # What each call asked, and what it gave.

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began


RUN = Run()


class Stop(Exception):
    def __init__(self, reason: str, why: str) -> None:
        super().__init__(why)
        self.reason = reason


def at_limit(name: str) -> Stop:
    return Stop(f"{name}_limit", f"It reached its {name} limit. Raise that in LIMITS, at the top of this script.")


def record(reply: Reply, model: Model, cut_by: str) -> Reply:
    """Counts a step, and lets only a whole reply through."""
    cost = sum(count * price for count, price in zip(reply.tokens, model.dollars_a_token, strict=True))
    RUN.steps, RUN.tokens, RUN.cost_usd = RUN.steps + 1, RUN.tokens + sum(reply.tokens), RUN.cost_usd + cost
    used = {"input_tokens": reply.tokens[0], "output_tokens": reply.tokens[1], "cost_usd": cost}
    log("reply", step=RUN.steps, model=model.name, stop_reason=reply.stop_reason, **used)
    if reply.stop_reason in ("max_tokens", "length", "model_context_window_exceeded"):
        raise at_limit(cut_by) if cut_by else Stop("stuck", "The reply was cut off. Raise reply_tokens.")
    if reply.stop_reason in ("refusal", "content_filter"):
        raise Stop("refused", "The model declined the task.")
    if not (reply.text or reply.calls):
        raise Stop("stuck", "The reply held neither an Action nor an answer. Try again, or choose a stronger model.")
    if reply.thought:
        log("thought", text=reply.thought)
    return reply


def log(type: str, **fields: Any) -> None:
    RUN.events += 1
    if RUN.as_json:
        head = {"run": "script", "seq": RUN.events, "type": type, "at": datetime.now(UTC).isoformat()}
        print(json.dumps({**head, "elapsed": round(RUN.seconds, 3), **fields}), flush=True)
    elif type in ("thought", "action", "observation") and sys.stderr.isatty():
        print(f"{type.title()}: {fields.get('text', (fields.get('tool'), fields.get('args')))!r:.300}", file=sys.stderr)
