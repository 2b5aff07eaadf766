"""Running the rows of a sheet that are queued."""

from typing import cast

from engine.events import End
from engine.log import narration
from engine.records import Filing
from engine.runs.batch_runner import BatchRunner
from engine.runs.live_run import LiveRun
from engine.runs.runs import Runs
from engine.sheets.sheet import Row, RowResult, Sheet
from engine.sheets.store import SheetStore
from engine.store.writer_lock import WriterLock


class SheetRunner(BatchRunner[Row]):
    def __init__(self, sheet: Sheet, store: SheetStore, runs: Runs, lock: WriterLock) -> None:
        self._plan, self._store = sheet.plan, store
        super().__init__(
            sheet.id, store.rows(sheet.id, "queued"), sheet.plan.at_once, sheet.plan.calls, store, runs, lock
        )

    async def carry_out(self, item: Row) -> None:
        plan = self._plan
        events = await self.carried_on(item.run_id)
        if events is None:
            filing = Filing(plan.agent_id, plan.version, "sheet", self.id)
            live = await self.started(plan.start, plan.task_of(item.cells), filing)
            self._store.begin_row(self.id, item.number, live.id)
            events = await self.attended(live)
        self.count_ending(end := cast(End, events[-1]))
        note = narration.no_source(end.unsourced) or f"{end.why} {end.advice}".strip()
        figures = {"output": end.output, "cost_usd": end.cost_usd, "seconds": end.elapsed}
        result = RowResult.model_validate({"ending": end.reason, "answer": end.answer or "", "note": note, **figures})
        self._store.finish_row(self.id, item.number, result)

    def refuse(self, item: Row, why: str) -> None:
        self._store.finish_row(self.id, item.number, RowResult(ending="error", note=why))

    def stop_run(self, live: LiveRun) -> None:
        """A row may have acted in the world already, so it goes on from its log and does not start again."""
        live.leave()
