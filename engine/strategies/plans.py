"""What makes a plan workable, and how a revised plan relates to the one before."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from engine.errors import UserError
from engine.events import Plan
from engine.support.text import one_line
from engine.values.event_parts import Subtask

MOST_SUBTASKS = 20


class _Written(BaseModel):
    id: int = Field(description="its number", ge=0, le=1_000_000)
    task: Annotated[str, StringConstraints(strip_whitespace=True)] = Field(description="what to do")
    depends_on: list[int] = Field(default=[], description="list of the steps whose results it needs", fail_fast=True)


class WrittenPlan(BaseModel):
    """As a model writes it."""

    steps: list[_Written] = Field(fail_fast=True)  # Listing every mistake of a runaway reply takes seconds.

    @property
    def subtasks(self) -> list[Subtask]:
        return [Subtask(id=s.id, task=s.task, depends_on=list(dict.fromkeys(s.depends_on))) for s in self.steps]


@dataclass(frozen=True)
class Outcome:
    subtask: Subtask
    status: Literal["done", "failed", "skipped"]
    text: str

    @property
    def line(self) -> str:
        return f"{self.subtask.task} {'Result' if self.status == 'done' else self.status.capitalize()}: {self.text}"


def in_order(
    steps: Sequence[Subtask], done: Collection[int] = (), noun: str = "step", may_be_empty: bool = False
) -> list[Subtask]:
    """The steps, each after those that it depends on. Raises `UserError` for a plan that cannot be carried out."""
    by_id = {step.id: step for step in steps}
    if not steps and not may_be_empty:
        raise UserError(f"The plan is empty. Give it at least one {noun}.")
    if len(steps) > MOST_SUBTASKS:
        raise UserError(f"The plan has {len(steps)} {noun}s, and the most is {MOST_SUBTASKS}. Merge some.")
    if len(by_id) < len(steps):
        repeated = Counter(step.id for step in steps).most_common(1)[0][0]
        raise UserError(f"Two {noun}s have the id {repeated}. Give each its own.")
    for step in steps:
        if not step.task.strip():
            raise UserError(f"{noun.capitalize()} {step.id} has no task. Write one, or remove it.")
        for needed in set(step.depends_on) - by_id.keys() - set(done):
            raise UserError(
                f"{noun.capitalize()} {step.id} depends on {needed}, which is not in the plan or has no result."
            )
    graph = {step.id: [needed for needed in step.depends_on if needed in by_id] for step in steps}
    try:
        return [by_id[id] for id in TopologicalSorter(graph).static_order()]
    except CycleError as error:
        circle = " → ".join(map(str, error.args[1]))
        raise UserError(f"The {noun}s wait for each other in a circle: {circle}. Remove one dependency.") from None


def revised(
    written: Sequence[Subtask], pending: Sequence[Subtask], finished: Mapping[int, Outcome], next_id: int
) -> Plan:
    """Match a rewritten plan with what came before by its words, since models renumber as they please."""
    done = {_gist(outcome.subtask): id for id, outcome in finished.items() if outcome.status == "done"}
    ids = {id: id for id, outcome in finished.items() if outcome.status == "done"}
    failed = [outcome.subtask for outcome in finished.values() if outcome.status == "failed"]  # Never tried again.
    # A new step that takes a finished one's number, and depends on that number, means the finished one.
    own = [
        step.model_copy(update={"depends_on": [n for n in step.depends_on if n != step.id or n not in ids]})
        for step in written
    ]
    order = [step.id for step in in_order(own, ids, may_be_empty=True)]
    steps: dict[int, Subtask] = {}
    for step in sorted(written, key=lambda step: order.index(step.id)):
        needs = list(dict.fromkeys(ids[needed] for needed in step.depends_on))
        same = (
            old.id
            for old in [*pending, *steps.values(), *failed]
            if _gist(old) == _gist(step) and set(old.depends_on) == set(needs)
        )
        ids[step.id] = done.get(_gist(step), next(same, max([next_id - 1, *steps]) + 1))
        if ids[step.id] not in finished:
            steps[ids[step.id]] = Subtask(id=ids[step.id], task=step.task, depends_on=needs)
    return Plan(
        steps=list(steps.values()),
        added=[id for id in steps if id >= next_id],
        dropped=[old for old in pending if old.id not in steps],
        by="review",
    )


def edited(before: Sequence[Subtask], after: Sequence[Subtask]) -> Plan:
    added = [step.id for step in after if step not in before]
    return Plan(steps=list(after), added=added, dropped=[step for step in before if step not in after], by="person")


def _gist(step: Subtask) -> str:
    return one_line(step.task, 2_000).casefold().rstrip(".?。")
