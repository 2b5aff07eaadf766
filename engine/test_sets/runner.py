"""Running each cell of a test, and grading it."""

from typing import cast

from engine.events import End, Start
from engine.records import Filing
from engine.runs.batch_runner import BatchRunner
from engine.runs.runs import Runs
from engine.runs.tasks import for_agent
from engine.store.writer_lock import WriterLock
from engine.support.text import one_line
from engine.test_sets import verdicts
from engine.test_sets.batch import Batch, Cell
from engine.test_sets.store import CaseSetStore
from engine.values.task import Task

_NO_VERDICT = "The judge gave no verdict on the rest. Resuming asks it again."


class CaseRunner(BatchRunner[int]):
    def __init__(self, batch: Batch, store: CaseSetStore, runs: Runs, lock: WriterLock) -> None:
        self._batch, self._plan, self._store, self._has_gaps = batch, batch.plan, store, False
        calls = batch.plan.approves_calls
        super().__init__(
            batch.id, iter(batch.left_to_do), batch.plan.at_once, "approve" if calls else "deny", store, runs, lock
        )

    async def carry_out(self, item: int) -> None:
        self._store.put_cell(self.id, item, cell := await self._graded(item))
        self._has_gaps |= cell.is_not_graded and self._plan.judge is not None

    def refuse(self, item: int, why: str) -> None:
        self._store.put_cell(self.id, item, Cell(passed=False, why=why))

    def why_unfinished(self) -> str | None:
        return _NO_VERDICT if self._has_gaps else None

    async def _graded(self, number: int) -> Cell:
        place, plan = self._plan.place(number), self._plan
        case, variant = plan.cases[place[0]], plan.variants[place[1]]
        events = await self.carried_on(self._batch.cells.get(number, Cell()).run_id)
        if events is None:
            files = tuple(plan.files[name] for name in case.attachments)
            task = for_agent(variant.start.agent, Task(text=case.task, inputs=dict(case.inputs), files=files))
            live = await self.started(variant.start, task, Filing(variant.agent_id, variant.version, "test", self.id))
            self._store.put_cell(self.id, number, Cell(run_id=live.id))
            events = await self.attended(live)
        self.count_ending(end := cast(End, events[-1]))
        verdict = verdicts.by_rule(events, case, plan.grading)
        if verdict is None:
            brief, filing = Task(text=verdicts.brief(case, end.answer or "")), Filing(origin="judge", batch_id=self.id)
            verdict = verdicts.by_judge(await self.attended(await self.started(cast(Start, plan.judge), brief, filing)))
        figures = end.model_dump(include={"cost_usd", "tokens", "unsourced"})
        by_field = verdicts.by_field(events, case, plan.grading) if plan.grading.method == "fields" else {}
        return Cell(
            run_id=end.run,
            passed=verdict.passed,
            why=verdict.why,
            answer=one_line(end.answer or "", 300),
            seconds=end.elapsed,
            fields={name: not wrong for name, wrong in by_field.items()},
            **figures,
        )
