"""What a strategy declares. The pages and the command line know a strategy only through this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from engine.run import Loop
from engine.spec import Strict
from engine.spec import setting as setting
from engine.strategies.diagram import AGENT_LOOP, Diagram

Shape = Literal["loop", "plan", "attempts", "tree", "stages", "routes"]


@dataclass(frozen=True)
class SmokeTest:
    """The tiny run with which `loopglass check` tries a strategy on a real model."""

    options: Mapping[str, Any] = field(default_factory=dict)
    """Those that keep the run short."""
    task_and_answer: tuple[str, str] | None = None
    """None is a sum, which needs the calculator if the strategy uses tools."""


@dataclass(frozen=True)
class Strategy:
    """An entry in the catalogue."""

    id: str
    title: str
    summary: str
    """What it does, and when to use it."""
    cost: str
    loop: Loop
    steps: Callable[[Any], tuple[int, int]]
    """From its options: the fewest steps that can give an answer, and a number that leaves room to spare."""
    shape: Shape = "loop"
    """Which kind of graph its runs are drawn as."""
    options: type[Strict] = Strict
    """The editor draws its fields from these. A field whose name ends in `_model` holds a model."""
    is_for_teaching: bool = False
    """It shows an idea, and is rarely the best for a job."""
    uses_tools: bool = True
    wants_no_thoughts: bool = False
    check_task: Callable[[Any, str], object] = lambda options, task: None
    """Raises `UserError` for a task that these options cannot work on."""
    diagram: Diagram = AGENT_LOOP
    lit_lines: Mapping[str, str] = field(default_factory=dict)
    """A piece of each line of `loop` that the code view lights, under the name of what lights it.

    That is the first part of an event's path, or the kind of a section that holds the event, or the event's type.
    """
    warms_up: bool = False
    """Its first request has just the agent's own instructions and tools, so a local model can read those early."""
    smoke_test: SmokeTest = SmokeTest()
