"""A strategy's diagram, as plain data. It says what the parts are, and leaves sizes and colours to whoever draws it."""

from dataclasses import dataclass
from typing import Literal

BoxKind = Literal["task", "thought", "action", "observation", "answer"]


@dataclass(frozen=True)
class Box:
    label: str
    kind: BoxKind
    copies: int = 1
    """More than one stands for work that is done side by side."""
    pruned: bool = False
    """Only one of the copies leads on."""


@dataclass(frozen=True)
class Diagram:
    boxes: tuple[Box, ...]
    """In order. An arrow leads from each to the next."""
    back: tuple[str, str] | None = None
    """The arrow that makes it a loop: the label of the box that it leaves, and of the one that it goes back to."""

    def __post_init__(self) -> None:
        if not self.boxes or any(box.copies < 1 for box in self.boxes):
            raise ValueError("A diagram needs at least one box, and each box at least one copy.")
        for label in self.back or ():
            if self.labels.count(label) != 1:
                raise ValueError(f"The arrow back names “{label}”. Give exactly one of the boxes that label.")

    @property
    def labels(self) -> list[str]:
        return [box.label for box in self.boxes]


TASK = Box("Task", "task")
THOUGHT = Box("Thought", "thought")
ACTION = Box("Action", "action")
OBSERVATION = Box("Observation", "observation")
ANSWER = Box("Answer", "answer")

AGENT_LOOP = Diagram((THOUGHT, ACTION, OBSERVATION), back=("Observation", "Thought"))
