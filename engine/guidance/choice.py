"""Which actions a small model may choose from in its next reply. Warned in words alone, it does the same again."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from engine.events import Action, Observation


@dataclass(frozen=True)
class Choice:
    without: frozenset[str] = frozenset()
    """The names of the tools that it may not call."""
    may_call: bool = True
    may_answer: bool = True
    why: str = ""
    """For the timeline."""
    told: str = ""
    """For the model, since not every server holds a reply to a schema."""


FREE = Choice()
ONLY_AN_ANSWER = Choice(
    may_call=False,
    why="This is the last step that the limit allows, so the model may only answer.",
    told="This is your last step. Answer now, or say that you could not find it.",
)


class Repeats:
    """A tool sits out a step when a call of it gave nothing new. The second time, the model has to answer."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, str, str]] = set()
        self._offences: Counter[str] = Counter()
        self._failed: set[str] = set()
        self._latest: dict[str, str] = {}

    def note(self, step: Sequence[tuple[Action, Observation]]) -> None:
        self._latest = {}
        for action, seen in step:
            call = action.tool, json.dumps(action.args, sort_keys=True), seen.text
            if call in self._seen:
                self._latest[action.tool] = "was called again with the same result"
            elif not seen.ok and action.tool in self._failed:
                self._latest[action.tool] = "failed twice in a row"
            self._seen.add(call)
        self._failed = {action.tool for action, seen in step if not seen.ok}
        self._offences.update(self._latest.keys())

    def choice(self) -> Choice:
        causes = " ".join(f"{tool} {cause}." for tool, cause in self._latest.items())
        if any(self._offences[tool] > 1 for tool in self._latest):  # With the tool gone, it would misuse the others.
            why = f"{causes} That has happened before, so the model may only answer."
            return Choice(may_call=False, why=why, told=f"{causes} Answer now, or say that you could not find it.")
        if not causes:
            return FREE
        told = f"{causes} Do not use it now: answer, or use another tool."
        return Choice(frozenset(self._latest), why=f"{causes} The model may not use it in this step.", told=told)
