"""One go at a test set: what is to be run, and what each run came to."""

import operator
from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel, Field

from engine.events import Start
from engine.spec import PinnedFile
from engine.test_sets.cases import Case, Grading

MOST_RUNS = 50_000


class Variant(BaseModel):
    name: str
    agent_id: str | None = None
    version: int | None = None
    start: Start
    """The agent as it was set up, so that a resumed batch tests the same thing."""


class BatchPlan(BaseModel):
    cases: list[Case]
    grading: Grading
    variants: list[Variant]
    judge: Start | None = None
    files: dict[str, PinnedFile] = {}
    """Those that cases name as their attachments."""
    repeats: int = Field(default=1, ge=1, le=20)
    at_once: int = Field(default=4, ge=1, le=64)
    approves_calls: bool = False

    @property
    def size(self) -> int:
        return len(self.cases) * len(self.variants) * self.repeats

    def place(self, number: int) -> tuple[int, int]:
        """A cell's case and variant. Variants take turns, so that a batch that is cut short is still fair."""
        return number // len(self.variants) % len(self.cases), number % len(self.variants)


class Cell(BaseModel):
    run_id: str | None = None
    passed: bool | None = None
    """None until it has been graded, and also if it could not be. Then `why` gives the reason."""
    why: str = ""
    answer: str = ""
    unsourced: list[str] = []
    fields: dict[str, bool] = Field(default={}, exclude_if=operator.not_)
    """Whether each result field was right, where they are graded."""
    cost_usd: float | None = 0
    tokens: int = 0
    seconds: float = 0

    @property
    def is_not_graded(self) -> bool:
        """The run is over, and the rule or the judge could not tell."""
        return self.passed is None and bool(self.why)

    @property
    def is_over(self) -> bool:
        return self.passed is not None or self.is_not_graded


@dataclass(frozen=True)
class Batch:
    id: str
    plan: BatchPlan
    budget: float | None
    started_at: datetime
    halted: str | None
    cells: dict[int, Cell]

    @property
    def graded(self) -> int:
        return sum(cell.passed is not None for cell in self.cells.values())

    @property
    def not_graded(self) -> int:
        return sum(cell.is_not_graded for cell in self.cells.values())

    @property
    def left_to_do(self) -> list[int]:
        """The cells that a resume takes up. A judge may do better a second time, but a rule would say the same."""
        done = {n for n, cell in self.cells.items() if cell.is_over and not (cell.is_not_graded and self.plan.judge)}
        return [number for number in range(self.plan.size) if number not in done]
