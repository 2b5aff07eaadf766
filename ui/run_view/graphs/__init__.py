"""One drawing for each shape of strategy."""

from collections.abc import Callable

from engine.events import Start
from engine.strategies import find_strategy
from engine.strategies.base import Shape
from ui.run_view.graphs.attempts import AttemptsGraph
from ui.run_view.graphs.canvas import Canvas
from ui.run_view.graphs.loop import LoopGraph
from ui.run_view.graphs.plan import PlanGraph
from ui.run_view.graphs.routes import RoutesGraph
from ui.run_view.graphs.stages import StagesGraph
from ui.run_view.graphs.tree import TreeGraph

_GRAPHS: dict[Shape, Callable[[Start], Canvas]] = {
    "loop": LoopGraph,
    "plan": PlanGraph,
    "attempts": AttemptsGraph,
    "tree": TreeGraph,
    "stages": StagesGraph,
    "routes": RoutesGraph,
}


def graph_for(start: Start) -> Canvas:
    return _GRAPHS[find_strategy(start.agent.strategy).shape](start)
