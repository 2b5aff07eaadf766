from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any

from engine.run import Run
from engine.spec import Limits, Strict


@dataclass(frozen=True)
class Strategy:
    """An entry in the catalogue."""

    id: str
    title: str
    summary: str
    loop: Callable[[Run, str], Coroutine[Any, Any, str]]
    limits: Limits
    """For the limits that an agent leaves out."""
    options: type[Strict] = Strict
