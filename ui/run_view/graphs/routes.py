"""The router on the left and its routes beside it. The one that is chosen lights up, and the rest fade."""

import re

from engine.events import AnyEvent, End, Section, SectionEnd, Start
from engine.strategies import options_of
from engine.strategies.stages import assignment_names
from ui.run_view.graphs.canvas import COLUMN, ENDING, ROW, TASK, Canvas, section

_ROUTE = re.compile(r"route/(\d+)")
_ROUTER, _ROW = section("routing"), 56


class RoutesGraph(Canvas):
    def __init__(self, start: Start) -> None:
        super().__init__(start)
        team = {name: member.agent for name, member in start.team.items()}
        names = assignment_names(options_of(start.agent.strategy), start.agent, team)
        self._names = {section(f"route/{number}"): name for number, name in enumerate(names, 1)}
        self._last = _ROUTER

    def draw(self, event: AnyEvent) -> None:
        node, is_route = section(event.path), _ROUTE.fullmatch(event.path)
        match event:
            case Start():
                reach = _ROW * (len(self._names) - 1) / 2
                self.frame(0, 2.2 * COLUMN, -max(reach, ROW), reach)
                self.node(TASK, "Task", "task", 0, -ROW)
                self.node(_ROUTER, "Routing", "waiting", 0, 0)
                self.edge(TASK, _ROUTER)
                for place, (route, name) in enumerate(self._names.items()):
                    self.node(route, name, "waiting", 1.1 * COLUMN, place * _ROW - reach)
                    self.edge(_ROUTER, route, bend="side", dashes=True)
            case Section(path="routing"):
                self.change(_ROUTER, "◔ Choosing…", group="working")
            case Section() if is_route:
                self.change(_ROUTER, f"◔ {event.text}", group="thought")
                for other in self._names:
                    self.change(other, group="faded")
                self.change(node, f"► {event.title}", group="working")
                self.edge(_ROUTER, node, dashes=False, lit=True)
                self._last = node
            case SectionEnd() if is_route:
                self.finished(node, event, self._names[node])
            case End():
                is_routed = self._last != _ROUTER
                self.ending(event, *((2.2 * COLUMN, self.nodes[self._last]["y"]) if is_routed else (0, ROW)))
                self.edge(self._last, ENDING)
