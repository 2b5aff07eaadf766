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
    """A tool sits out a step when a call of it gave nothing new, and the rest of them when that happens again."""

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
        without = frozenset(self._latest) | {tool for tool, times in self._offences.items() if times > 1}
        causes = self._latest.items()
        why = " ".join(
            f"{tool} {cause}, so the model may not use it {'again' if self._offences[tool] > 1 else 'in this step'}."
            for tool, cause in causes
        )
        told = " ".join(f"{tool} {cause}. Do not use it now: answer, or use another tool." for tool, cause in causes)
        return Choice(without, why=why, told=told)
