"""One drawing for each shape of strategy."""

from collections.abc import Callable

from engine.events import Start
from engine.strategies import find_strategy
from engine.strategies.base import Shape
from ui.view.graphs.attempts import AttemptsGraph
from ui.view.graphs.canvas import Canvas
from ui.view.graphs.loop import LoopGraph
from ui.view.graphs.plan import PlanGraph
from ui.view.graphs.stages import StagesGraph
from ui.view.graphs.tree import TreeGraph

_GRAPHS: dict[Shape, Callable[[Start], Canvas]] = {
    "loop": LoopGraph,
    "plan": PlanGraph,
    "attempts": AttemptsGraph,
    "tree": TreeGraph,
    "stages": StagesGraph,
}


def graph_for(start: Start) -> Canvas:
    return _GRAPHS[find_strategy(start.agent.strategy).shape](start)
