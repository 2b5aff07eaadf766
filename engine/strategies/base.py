from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field

from engine.run import Loop
from engine.spec import Strict

Shape = Literal["loop", "plan", "attempts", "tree", "stages"]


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
    options: type[Strict] = Strict
    """The form is drawn from these. A field whose name ends in `_model` holds a model."""
    uses_tools: bool = True
    wants_no_thoughts: bool = False
    check_task: Callable[[Any, str], object] = lambda options, task: None
    """Raises `UserError` for a task that these options cannot work on."""


def setting(default: Any, title: str, help: str | None = None, **bounds: Any) -> Any:
    """A field of a strategy's options, with the words that the form shows for it."""
    return Field(default=default, title=title, description=help, **bounds)
