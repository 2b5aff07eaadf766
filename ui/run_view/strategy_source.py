"""The strategy's real source, and the line of it that each event comes from."""

import inspect
from functools import cache
from pathlib import Path

from engine.events import AnyEvent, Start
from engine.log.paths import PathIndex
from engine.spec import CatalogueRef
from engine.strategies import find_strategy
from ui.run_view.patch import Patch

_PLANNING = {"planning": "await make_plan(", "subtask": "await carry_out(", "writing": "await write_answer("}
LINES: dict[str, dict[str, str]] = {
    "react": {
        "start": "run.conversation(",
        "request": "await chat.ask()",
        "action": "await run.act(",
        "end": "return reply.text",
    },
    "plan_execute": _PLANNING,
    "replan": {**_PLANNING, "replan": "await review("},
    "reflexion": {"attempt": "await try_it(", "critique": "await judge(", "end": "return answer"},
    "tree_of_thoughts": {
        "proposal": "await grow(",
        "rating": "await rate(",
        "pruning": "beam = sorted(",
        "winner": "Winner(ideas",
        "writing": "await react(",
    },
    "pipeline": {"stage": "await work_on(", "verdict": "here.record(Verdict("},
}
"""A piece of each line, by an event's type or by the kind of section that it is in. Without one, the first is lit."""


class Code:
    def __init__(self, start: Start) -> None:
        self._file, self._source, self._lines = source_of(start.agent.strategy.use)
        self._paths, self._lit = PathIndex(), 0

    def apply(self, event: AnyEvent, patch: Patch) -> None:
        self._paths.note(event)
        if isinstance(event, Start):
            patch.state["code"] = {"file": self._file, "text": self._source}
        kinds = [getattr(holder, "kind", "") for holder in self._paths.around(event.path)]
        names = [event.path.partition("/")[0], *reversed(kinds), event.type]
        line = next((self._lines[name] for name in names if name in self._lines), self._lit)
        if line != self._lit:
            self._lit = patch.state["line"] = line


@cache
def source_of(strategy: str) -> tuple[str, str, dict[str, int]]:
    """Its file's name and text, and the number of each line in `LINES`."""
    loop = find_strategy(CatalogueRef(use=strategy)).loop
    file, (body, first) = Path(inspect.getfile(loop)), inspect.getsourcelines(loop)
    numbers = {
        name: first + next(number for number, line in enumerate(body) if piece in line)
        for name, piece in LINES.get(strategy, {}).items()
    }
    return f"engine/strategies/{file.name}", file.read_text(encoding="utf-8"), {"start": first, **numbers}
