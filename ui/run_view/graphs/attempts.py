"""Attempts on the left and their verdicts on the right. A lesson leads from each verdict to the next attempt."""

import re

from engine.events import AnyEvent, End, Section, SectionEnd, Start, Verdict
from engine.strategies import options_of
from ui.run_view.graphs.canvas import COLUMN, ENDING, ROW, TASK, Canvas, section

_PART = re.compile(r"(attempt|critique)/(\d+)")
_RIGHT, _ROW = 1.6 * COLUMN, 92


class AttemptsGraph(Canvas):
    def __init__(self, start: Start) -> None:
        super().__init__(start)
        self._last = TASK

    def draw(self, event: AnyEvent) -> None:
        part, node = _PART.fullmatch(event.path), section(event.path)
        match event:
            case Start():
                self.frame(0, _RIGHT, bottom=2 * ROW + _ROW * (options_of(event.agent.strategy).attempts - 1))
                self.node(TASK, "Task", "task", 0, 0)
            case Section(kind="attempt") if part:
                self.node(node, f"► {event.title}", "working", 0, ROW + _ROW * (int(part[2]) - 1))
                learnt = self._last != TASK
                self._link(node, bend="down", dashes=learnt, label="feedback" if learnt else "")
            case SectionEnd() if part and part[1] == "attempt":
                self.change(node, f"Attempt {part[2]}: {event.text}", group="thought")
            case Section(kind="critique") if part:
                self.node(node, "◔ Judging…", "working", _RIGHT, self.nodes[self._last]["y"])
                self._link(node)
            case Verdict(passed=True) if part:
                self.change(node, "✓ Passed", group="done")
            case Verdict() if part:
                self.change(node, f"✕ {event.feedback}", group="failed")
            case End():
                self.ending(event, self.nodes[self._last]["x"], self.nodes[self._last]["y"] + ROW)
                self._link(ENDING)

    def _link(self, node_id: str, **style: object) -> None:
        self.edge(self._last, node_id, **style)
        self._last = node_id
