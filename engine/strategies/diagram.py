"""A strategy's picture, as plain data. It says what the parts are, and leaves sizes and colours to whoever draws it."""

from dataclasses import dataclass
from typing import Literal

BoxKind = Literal["task", "thought", "action", "observation", "answer"]

INSTRUCTIONS, TOOLS, MEMORY = "instructions", "tools", "memory"
"""The agent's own settings, in the groups that a box can hold."""


@dataclass(frozen=True)
class Box:
    label: str
    kind: BoxKind
    copies: int = 1
    """More than one stands for work that is done side by side."""
    pruned: bool = False
    """Only one of the copies leads on."""
    about: str = ""
    """What happens there, for the top of its panel."""
    holds: tuple[str, ...] = ()
    """What is edited there: the groups above, and the strategy's own options, such as `prompts.planner`."""
    lit_by: tuple[str, ...] = ()
    """The names of the branches that do its work. With none, it is lit by the events of its kind."""
    each: bool = False
    """It stands for each of the strategy's stages or routes. With `pruned`, only one of them gets the work."""


@dataclass(frozen=True)
class Diagram:
    boxes: tuple[Box, ...]
    """In order. An arrow leads from each to the next. The task and the answer are drawn in any case."""
    back: tuple[str, str] | None = None
    """The arrow that makes it a loop: the label of the box that it leaves, and of the one that it goes back to."""

    def __post_init__(self) -> None:
        if not self.inner or any(box.copies < 1 for box in self.boxes):
            raise ValueError("A diagram needs at least one box before the answer, and each box at least one copy.")
        for label in self.back or ():
            if [box.label for box in self.inner].count(label) != 1:
                raise ValueError(f"The arrow back names “{label}”. Give exactly one of the boxes that label.")

    @property
    def inner(self) -> list[Box]:
        """The boxes between the task and the answer."""
        return [box for box in self.boxes if box.kind not in ("task", "answer")]


TASK = Box("Task", "task")
THOUGHT = Box(
    "Thought",
    "thought",
    about="At each step the model reads these instructions and all that has happened, then decides what to do next.",
    holds=(INSTRUCTIONS,),
)
ACTION = Box(
    "Action", "action", about="The model asks for a tool, and Loopglass runs it on the model's behalf.", holds=(TOOLS,)
)
OBSERVATION = Box("Observation", "observation", about="Each tool's result goes back to the model.", holds=(MEMORY,))
ANSWER = Box("Answer", "answer")

AGENT_LOOP = Diagram((THOUGHT, ACTION, OBSERVATION), back=("Observation", "Thought"))
