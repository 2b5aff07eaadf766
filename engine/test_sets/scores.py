"""What a batch's results mean."""

import math
import statistics
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from engine.test_sets.batch import Batch, BatchPlan, Cell, Variant
from engine.test_sets.cases import Case


@dataclass(frozen=True)
class Score:
    variant: Variant
    by_case: dict[Case, float]
    """The share of each case's repeats that passed. A run that was not graded counts, as one that did not pass."""
    cells: list[Cell]
    yardstick: tuple[object, ...]
    """Whatever decided its verdicts, apart from the agent. Scores can be compared only if it is the same."""

    @property
    def not_graded(self) -> int:
        return sum(cell.is_not_graded for cell in self.cells)

    @property
    def rate(self) -> float:
        return statistics.fmean(self.by_case.values()) if self.by_case else 0

    @property
    def interval(self) -> tuple[float, float]:
        """It counts cases and not runs, since repeats of one case are far from independent."""
        return interval(self.rate, len(self.by_case))

    @property
    def by_field(self) -> dict[str, float]:
        """The share of runs in which each result field was right."""
        names = dict.fromkeys(name for cell in self.cells for name in cell.fields)
        return {name: statistics.fmean(c.fields[name] for c in self.cells if name in c.fields) for name in names}

    def mean(self, figure: str) -> float | None:
        """For one run. None when a price is unknown."""
        values = [getattr(cell, figure) for cell in self.cells]
        return None if None in values else statistics.fmean(values or [0])


def interval(rate: float, cases: int) -> tuple[float, float]:
    """Wilson's, at 95%."""
    if not cases:
        return 0, 1
    z = 1.96
    middle, reach = rate + z**2 / (2 * cases), z * math.sqrt(rate * (1 - rate) / cases + z**2 / (4 * cases**2))
    return max(0, (middle - reach) / (1 + z**2 / cases)), min(1, (middle + reach) / (1 + z**2 / cases))


def scores(batch: Batch) -> list[Score]:
    plan = batch.plan
    found: list[dict[Case, list[Cell]]] = [{} for _ in plan.variants]
    for number, cell in batch.cells.items():
        if cell.is_over:
            case, variant = plan.place(number)
            found[variant].setdefault(plan.cases[case], []).append(cell)
    return [
        Score(
            variant,
            {case: statistics.fmean(bool(cell.passed) for cell in cells) for case, cells in by_case.items()},
            [cell for cells in by_case.values() for cell in cells],
            _yardstick(plan),
        )
        for variant, by_case in zip(plan.variants, found, strict=True)
    ]


def _yardstick(plan: BatchPlan) -> tuple[object, ...]:
    method = plan.grading.method
    return (
        method,
        plan.grading.tolerance if method in ("number", "fields") else 0,
        plan.judge and plan.judge.agent.model,
    )


def why_not_comparable(before: Score, after: Score) -> str:
    if before.yardstick != after.yardstick:
        return "it was graded in another way"
    return "" if before.by_case.keys() & after.by_case.keys() else "it ran other cases"


def version_before(score: Score, others: Iterable[Score]) -> Score | None:
    """The same agent's latest earlier version: one that can be compared, on the same strategy and model, if it can.

    `others` are newest first.
    """
    mine = score.variant

    def nearness(other: Score) -> tuple[bool, int, bool]:
        theirs, own = other.variant.start.agent, mine.start.agent
        is_alike = (theirs.strategy.use, theirs.model) == (own.strategy.use, own.model)
        return not why_not_comparable(other, score), other.variant.version or 0, is_alike

    earlier = (
        o for o in others if o.variant.agent_id == mine.agent_id and 0 < (o.variant.version or 0) < (mine.version or 0)
    )
    return max((other for other in earlier if other.by_case), key=nearness, default=None)


def changes(before: Score, after: Score) -> Iterator[tuple[Case, bool]]:
    """Each case that moved, and whether for the better. Under another grading, a new verdict is no move."""
    if why_not_comparable(before, after):
        return
    for case, share in after.by_case.items():
        if before.by_case.get(case, share) != share:
            yield case, share > before.by_case[case]
