"""The stages from top to bottom, each with its latest work beside it. Work that is sent back loops upward."""

import re
from collections import Counter

from engine.events import AnyEvent, End, Section, SectionEnd, Start, Verdict
from engine.strategies import options_of
from engine.strategies.stages import assignment_names
from engine.support.text import count
from ui.run_view.graphs.canvas import COLUMN, ENDING, TASK, Canvas
from ui.run_view.patch import item_id

_ROUND = re.compile(r"stage/(\d+)/round/\d+")
_ROW, _WORK = 62, 1.1 * COLUMN


class StagesGraph(Canvas):
    def __init__(self, start: Start) -> None:
        super().__init__(start)
        team = {name: member.agent for name, member in start.team.items()}
        self._names = assignment_names(options_of(start.agent.strategy), start.agent, team)
        self._returns: Counter[int] = Counter()
        self._failed: set[str] = set()

    def draw(self, event: AnyEvent) -> None:
        at = _ROUND.fullmatch(event.path)
        number = int(at[1]) if at else 0
        match event:
            case Start():
                self.frame(-_WORK, _WORK, bottom=(len(self._names) + 1) * _ROW)
                self.node(TASK, "Task", "task", 0, 0)
                for number, name in enumerate(self._names, 1):
                    self.node(_node(number), name, "waiting", 0, number * _ROW)
                    self.edge(_node(number - 1), _node(number))
            case Section() if number:
                self.stands_for(_node(number), event.path)
                self.change(_node(number), f"► {event.title}", group="working")
            case Verdict(passed=False) if number:
                self._failed.add(event.path)
                if event.back_to:
                    self._send_back(number, event.back_to, event.path)
            case SectionEnd() if number:
                judged = event.model_copy(update={"status": "failed"}) if event.path in self._failed else event
                self.finished(_node(number), judged, self.nodes[_node(number)]["label"].removeprefix("► "))
                work = f"work:{number}"
                self.node(
                    work,
                    event.text.replace("**", ""),
                    "observation",
                    _WORK,
                    number * _ROW,
                    row=item_id("section", event.path),
                )
                self.edge(_node(number), work, arrows="")
            case End():
                self.ending(event, 0, (len(self._names) + 1) * _ROW)
                if event.answer is not None:
                    self.edge(_node(len(self._names)), ENDING)

    def _send_back(self, number: int, back_to: int, path: str) -> None:
        self._returns[number] += 1
        node_id, words = f"back:{number}", f"Sent back {count(self._returns[number], 'time')}"
        self.node(node_id, words, "failed", -_WORK, number * _ROW, row=item_id("verdict", path))
        self.edge(_node(number), node_id, dashes=True)
        self.edge(node_id, _node(back_to), dashes=True, bend="up")


def _node(number: int) -> str:
    return f"stage:{number}" if number else TASK
