"""The strategy's real source, and the line of it that each event comes from."""

import inspect
import re
from functools import cache
from pathlib import Path

from engine.events import AnyEvent, Start
from engine.log.paths import PathIndex, first_look_of
from engine.spec import CatalogueRef
from engine.strategies import find_strategy
from ui.run_view.patch import Patch


class Code:
    def __init__(self, start: Start) -> None:
        self._file, self._source, self._lines = source_of(start.agent.strategy.use)
        self._paths, self._lit = PathIndex(), 0

    def apply(self, event: AnyEvent, patch: Patch) -> None:
        self._paths.note(event)
        if isinstance(event, Start):
            patch.state["code"] = {"file": self._file, "text": self._source}
        kinds = [getattr(holder, "kind", "") for holder in self._paths.around(event.path)]
        # A first look happens inside the call that asks the model.
        names = [event.path.partition("/")[0], *reversed(kinds), "request" if first_look_of(event.path) else event.type]
        line = next((self._lines[name] for name in names if name in self._lines), self._lit)
        if line != self._lit:
            self._lit = patch.state["line"] = line


@cache
def source_of(strategy: str) -> tuple[str, str, dict[str, int]]:
    """Its file's name and text, and the number of each of its `lit_lines` that the loop still has."""
    declared = find_strategy(CatalogueRef(use=strategy))
    file, (body, first) = Path(inspect.getfile(declared.loop)), inspect.getsourcelines(declared.loop)
    numbers = {
        name: found[0]
        for name, piece in declared.lit_lines.items()
        if (found := [number for number, line in enumerate(body, first) if piece in line])
    }
    loop = re.split(r"\n+\w+ = Strategy\(", file.read_text(encoding="utf-8"))[0]  # The declaration is no part of it.
    return f"engine/strategies/{file.name}", loop, {"start": first, **numbers}
