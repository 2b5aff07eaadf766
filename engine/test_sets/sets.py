"""What a member can do with test sets."""

import secrets
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, get_args

from engine.errors import UserError
from engine.records import SavedAgent
from engine.runs.launcher import Launcher, Queued, Where
from engine.runs.runs import Runs
from engine.spec import AgentSpec
from engine.strategies import find_strategy
from engine.support.model_id import HUMAN
from engine.support.validation import checked
from engine.test_sets import verdicts
from engine.test_sets.batch import MOST_RUNS, Batch, BatchPlan, Variant
from engine.test_sets.cases import MOST_CASES, Case, CaseSet, Grading, check_gradable
from engine.test_sets.runner import CaseRunner
from engine.test_sets.store import CaseSetStore

OwnSet = Literal["questions", "samples", "corrections", "corrections, judged"]


def set_name(agent: str, kind: OwnSet) -> str:
    """Of a test set that Loopglass makes for an agent."""
    return f"{agent[:58].strip()} {kind}"


class CaseSets:
    def __init__(self, store: CaseSetStore, runs: Runs, launcher: Launcher, where: Where) -> None:
        self._store, self._runs, self._launcher, self._where = store, runs, launcher, where
        self._process_state = launcher.process_state

    def names(self) -> dict[str, str]:
        return self._store.names()

    def get(self, id: str) -> CaseSet:
        if found := self._store.get(id):
            return found
        raise UserError("That test set has been deleted. Choose another.")

    def of_agent(self, name: str, agent_id: str | None) -> list[CaseSet]:
        """Those that were made for it, and those whose last test was of it."""
        found = []
        for id, title in self.names().items():
            latest = [self.batch(one) for one in list(self.batches(id))[:1]]
            variants = (variant for batch in latest for variant in batch.plan.variants)
            was_tested = any(
                one.agent_id == agent_id if one.agent_id else one.start.agent.name == name for one in variants
            )
            if was_tested or title in (set_name(name, kind) for kind in get_args(OwnSet)):
                found.append(self.get(id))
        return found

    def create(self, name: str) -> str:
        new, id = checked(CaseSet, {"name": name}, "The test set cannot be made"), secrets.token_hex(6)
        if new.name.casefold() in map(str.casefold, self.names().values()):
            raise UserError(f"You already have a test set called “{new.name}”. Choose another name.")
        self._store.put(id, new)
        return id

    def named(self, name: str) -> str:
        """Made if it is not there."""
        same = (id for id, other in self.names().items() if other.casefold() == " ".join(name.split()).casefold())
        return next(same, None) or self.create(name)

    def add(self, id: str, cases: Sequence[Case]) -> int:
        """Returns how many were new. A first lot that expects only result fields is graded by those."""
        before = self.get(id)
        merged = list(dict.fromkeys([*before.cases, *cases]))
        if len(merged) > MOST_CASES:
            raise UserError(f"A test set can have {MOST_CASES:,} cases at most. Start another.")
        is_by_field = merged and not before.cases and not any(one.expected for one in merged)
        grading = Grading(method="fields") if is_by_field else before.grading
        self._store.put(id, before.model_copy(update={"cases": merged, "grading": grading}))
        return len(merged) - len(before.cases)

    def replace(self, id: str, old: Case, new: Case | None) -> None:
        before = self.get(id)
        cases = dict.fromkeys(filter(None, (new if case == old else case for case in before.cases)))
        self._store.put(id, before.model_copy(update={"cases": list(cases)}))

    def set_grading(self, id: str, grading: Grading) -> None:
        self._store.put(id, self.get(id).model_copy(update={"grading": grading}))

    def delete(self, id: str) -> None:
        """Its results go too. Their runs stay."""
        if any(map(self.is_going, self.batches(id))):
            raise UserError("This test set is running. Stop it first.")
        self._store.delete(id)

    def plan(self, cases: CaseSet, agents: Sequence[tuple[AgentSpec, SavedAgent | None]], **settings: Any) -> BatchPlan:
        """Whatever is wrong with an agent is said here, before anything is spent."""
        check_gradable(cases.cases, cases.grading)
        is_judged = cases.grading.method == "judge"
        judge = self._runs.prepared(verdicts.judge(cases.grading.judge), None) if is_judged else None
        variants = [self._variant(spec, saved) for spec, saved in agents]
        if any(HUMAN in start.models for start in filter(None, [judge, *(variant.start for variant in variants)])):
            raise UserError("A test runs with nobody there, so you cannot be its model. Choose another.")
        if cases.grading.method == "tools":
            verdicts.check_tools(cases.cases, [variant.start for variant in variants])
        if cases.grading.method == "fields":
            verdicts.check_fields(cases.cases, [variant.start.agent for variant in variants])
        collections, names = (
            self._launcher.inventory_for(None, None).collections,
            {n for c in cases.cases for n in c.attachments},
        )
        settings["files"] = {name: collections.pinned_one(name) for name in names}
        given = {"cases": cases.cases, "grading": cases.grading, "variants": variants, "judge": judge, **settings}
        plan = checked(BatchPlan, given, "The test cannot be run")
        if not 0 < plan.size <= MOST_RUNS:
            raise UserError(f"That is {plan.size:,} runs, and one test can have 1 to {MOST_RUNS:,}.")
        return plan

    def start(self, set_id: str, plan: BatchPlan, budget: float | None) -> CaseRunner | Queued:
        id = secrets.token_hex(6)
        self._check_can_count(plan, budget)
        self._store.create_batch(id, set_id, plan)
        return self.resume(id, budget)

    def resume(self, batch_id: str, budget: float | None) -> CaseRunner | Queued:
        """`budget` is for the whole batch, with what it has spent already."""
        if self.is_going((batch := self.batch(batch_id)).id):
            raise _still_going()
        self._check_can_count(batch.plan, budget)
        self._store.change_batch(batch_id, budget=budget, stop_requested=False, halted=None)
        if self._process_state.jobs and self._launcher.uses_queue(self._where):
            self._process_state.jobs.add("test", batch_id, self._launcher.member)
            return Queued(batch_id)
        return self._carry_on(batch_id)

    def take_up(self, batch_id: str) -> CaseRunner | None:
        """For a worker. None if it has been deleted."""
        return self._carry_on(batch_id) if self._store.batch(batch_id) else None

    def stop(self, batch_id: str) -> None:
        self._store.change_batch(batch_id, stop_requested=True)

    def is_going(self, batch_id: str) -> bool:
        return self._launcher.is_batch_going(batch_id)

    def batches(self, set_id: str) -> dict[str, datetime]:
        """Newest first."""
        return self._store.batches(set_id)

    def batch(self, batch_id: str) -> Batch:
        if found := self._store.batch(batch_id):
            return found
        raise UserError("There is no such test result here. The Test tab lists the ones that there are.")

    def _check_can_count(self, plan: BatchPlan, budget: float | None) -> None:
        self._launcher.check_can_count(filter(None, [plan.judge, *(one.start for one in plan.variants)]), budget)

    def _carry_on(self, batch_id: str) -> CaseRunner:
        lock = self._process_state.locks(batch_id)
        if not lock.acquire():
            raise _still_going()
        try:
            return CaseRunner(self.batch(batch_id), self._store, self._runs, lock)
        except BaseException:
            lock.release()
            raise

    def _variant(self, spec: AgentSpec, saved: SavedAgent | None) -> Variant:
        start = self._runs.prepared(spec, saved)
        name = f"{spec.name} v{saved.version}" if saved else spec.name
        traits = name, find_strategy(spec.strategy).title, start.models[str(start.agent.model)].label
        origin: dict[str, Any] = {"agent_id": saved.id, "version": saved.version} if saved else {}
        return Variant(name=" · ".join(traits), start=start, **origin)


def _still_going() -> UserError:
    return UserError("This test is still going, here or in another window. Wait for it, or stop it.")
