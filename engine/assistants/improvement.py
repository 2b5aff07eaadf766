"""One go at improving an agent: what was tried, how each did, and what the held-out cases said."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast

from pydantic import BaseModel

from engine.errors import UserError
from engine.spec import AgentSpec
from engine.test_sets.batch import Cell
from engine.test_sets.cases import Case, CaseSet
from engine.test_sets.scores import interval

FEWEST_CASES = 8
_HELD_OUT_SHARE = 0.4
_CHEAPER = 0.9

Change = Literal["none", "instructions", "tool", "strategy", "model"]
Verdict = Literal["better", "cheaper", "nothing_helped", "too_few_cases"]


class Candidate(BaseModel):
    change: Change
    what: str
    agent: AgentSpec | None = None
    """None if the model proposed nothing that could be used."""
    parent: int = 0
    batches: dict[str, str] = {}
    """By the part of the cases that each ran."""
    cells: dict[int, Cell] = {}
    """By the case's place in the set."""
    is_settled: bool = False


class Improvement(BaseModel):
    cases: CaseSet
    held_out: list[int]
    agent_id: str | None = None
    version: int | None = None
    tries: int
    candidates: list[Candidate]
    """The first is the agent as it was."""
    run_ids: list[str] = []
    batch_ids: list[str] = []
    best: int | None = None
    """Set when the search is over. Only then are the held-out cases run."""
    verdict: Verdict | None = None

    @property
    def first(self) -> AgentSpec:
        return cast(AgentSpec, self.candidates[0].agent)

    @property
    def offered(self) -> AgentSpec | None:
        return self.candidates[self.best].agent if self.best and self.verdict in ("better", "cheaper") else None

    @property
    def training(self) -> list[int]:
        return sorted(set(range(len(self.cases.cases))) - set(self.held_out))

    def score(self, number: int, places: Sequence[int]) -> "Tally | None":
        """None unless that candidate ran them all."""
        cells = self.candidates[number].cells
        return Tally([cells[place] for place in places]) if all(place in cells for place in places) else None


@dataclass(frozen=True)
class Tally:
    cells: list[Cell]

    @property
    def passed(self) -> int:
        return sum(bool(cell.passed) for cell in self.cells)

    @property
    def rate(self) -> float:
        return self.passed / len(self.cells)

    @property
    def interval(self) -> tuple[float, float]:
        return interval(self.rate, len(self.cells))

    @property
    def cost_usd(self) -> float:
        """For one run, as are `tokens`."""
        return sum(cell.cost_usd or 0 for cell in self.cells) / len(self.cells)

    @property
    def tokens(self) -> float:
        return sum(cell.tokens for cell in self.cells) / len(self.cells)

    def is_cheaper_than(self, other: "Tally") -> bool:
        """By enough to be more than chance. Where both are free, tokens stand for the cost."""
        if self.cost_usd or other.cost_usd:
            return self.cost_usd < _CHEAPER * other.cost_usd
        return self.tokens < _CHEAPER * other.tokens


def held_out_of(cases: Sequence[Case]) -> list[int]:
    """By each task's hash, so that the same cases are held out each time, and cases with one task stay together."""
    tasks = sorted({one.asked for one in cases}, key=lambda asked: hashlib.sha256(asked.encode()).digest())
    if len(tasks) < FEWEST_CASES:
        raise UserError(
            f"There are too few cases to tell whether a change helps. Improve needs {FEWEST_CASES} different tasks, "
            f"and this set has {len(tasks)}. Add some."
        )
    chosen = set(tasks[: max(FEWEST_CASES // 2, round(_HELD_OUT_SHARE * len(tasks)))])
    return [place for place, one in enumerate(cases) if one.asked in chosen]


def verdict_on(before: Tally, after: Tally) -> Verdict:
    if after.passed > before.passed:
        return "better"
    if after.passed == before.passed and after.passed and after.is_cheaper_than(before):
        return "cheaper"
    return "too_few_cases" if after.passed == before.passed else "nothing_helped"
