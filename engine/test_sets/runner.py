"""Carrying a batch out, a bounded number of runs at a time.

It shares the runs' event loop. With a thread for each, they would spend their time in line for the database.
"""

import asyncio
import logging
from contextlib import suppress
from typing import cast

from engine.errors import CapReached, StorageError, UserError
from engine.events import AnyEvent, End, Question, Response, Start
from engine.log.endings import SHARED_CAP
from engine.records import Filing
from engine.runs.live_run import LiveRun
from engine.runs.runs import Runs
from engine.store.writer_lock import WriterLock
from engine.support import background
from engine.support.text import one_line
from engine.test_sets import verdicts
from engine.test_sets.batch import Batch, Cell
from engine.test_sets.store import CaseSetStore

_CHECK_SECONDS = 0.25
_STAGGER_SECONDS = 0.02  # Runs that start together stay together, and each then waits for the work of all.
_STOPPED = "You stopped it."
_NO_VERDICT = "The judge gave no verdict on the rest. Resuming asks it again."
_MOST_ERRORS_IN_A_ROW = 20

logger = logging.getLogger(__name__)


class _Halted(Exception):
    """The cell is left for a resume."""


class BatchRunner:
    def __init__(self, batch: Batch, store: CaseSetStore, runs: Runs, lock: WriterLock) -> None:
        self._batch, self._plan, self._store, self._runs, self._lock = batch, batch.plan, store, runs, lock
        self._to_do = batch.left_to_do[::-1]
        self._halted: str | None = None
        self._errors_in_a_row, self._has_gaps = 0, False
        self.id = batch.id
        self.finished = background.submit(self._oversee())

    async def _oversee(self) -> None:
        workers = {asyncio.create_task(self._work(place)) for place in range(self._plan.at_once)}
        try:
            while workers := (await asyncio.wait(workers, timeout=_CHECK_SECONDS))[1]:
                with suppress(StorageError):
                    self._halted = _STOPPED if self._store.stop_requested(self.id) else self._halted
            with suppress(StorageError):
                self._lock.confirm()
                self._store.change_batch(self.id, halted=self._halted or (_NO_VERDICT if self._has_gaps else None))
        finally:
            self._lock.release(run_ended=True)

    async def _work(self, place: int) -> None:
        await asyncio.sleep(place * _STAGGER_SECONDS)
        while self._to_do and not self._halted:
            await self._do(self._to_do.pop())
            await asyncio.sleep(0)  # A case that is refused at once awaits nothing.

    async def _do(self, number: int) -> None:
        try:
            try:
                self._lock.confirm()
                cell = await self._graded(number)
            except (StorageError, CapReached):
                raise
            except UserError as error:  # This case alone cannot be run.
                cell = Cell(passed=False, why=str(error))
            self._store.put_cell(self.id, number, cell)
            self._has_gaps |= cell.is_not_graded and self._plan.judge is not None
        except _Halted:
            return
        except Exception as error:
            logger.error("A test was interrupted.", exc_info=not isinstance(error, UserError))
            self._halted = str(error) if isinstance(error, UserError) else "Loopglass hit a fault of its own."

    async def _graded(self, number: int) -> Cell:
        place, plan = self._plan.place(number), self._plan
        case, variant = plan.cases[place[0]], plan.variants[place[1]]
        events = await self._carried_on(self._batch.cells.get(number, Cell()).run_id)
        if events is None:
            live = self._runs.start_like(
                variant.start, case.task, Filing(variant.agent_id, variant.version, "test", self.id)
            )
            self._store.put_cell(self.id, number, Cell(run_id=live.id))
            events = await self._attended(live)
        end = cast(End, events[-1])
        self._errors_in_a_row = self._errors_in_a_row + 1 if end.reason == "error" else 0
        if self._errors_in_a_row >= _MOST_ERRORS_IN_A_ROW:
            self._halted = f"{_MOST_ERRORS_IN_A_ROW} runs in a row failed. {end.why} {end.advice}"
        verdict = verdicts.by_rule(events, case, plan.grading)
        if verdict is None:
            brief, filing = verdicts.brief(case, end.answer or ""), Filing(origin="judge", batch_id=self.id)
            verdict = verdicts.by_judge(
                await self._attended(self._runs.start_like(cast(Start, plan.judge), brief, filing))
            )
        figures = end.model_dump(include={"cost_usd", "tokens", "unsourced"})
        return Cell(
            run_id=end.run,
            passed=verdict.passed,
            why=verdict.why,
            answer=one_line(end.answer or "", 300),
            seconds=end.elapsed,
            **figures,
        )

    async def _carried_on(self, run_id: str | None) -> list[AnyEvent] | None:
        """What an earlier go left of this cell, where that can be used."""
        events = self._runs.events(run_id) if run_id else []
        if events and not isinstance(events[-1], End):
            return await self._attended(cast(LiveRun, self._runs.resume(events[0].run, here=True)))
        return events if events and not _was_cut_short(cast(End, events[-1])) else None

    async def _attended(self, live: LiveRun) -> list[AnyEvent]:
        finished = asyncio.wrap_future(live.finished)
        while not (await asyncio.wait([finished], timeout=_CHECK_SECONDS))[0]:
            if self._halted == _STOPPED:
                live.stop()
            elif not live.log.clock.ticking:
                for question in self._runs.questions(live.id):
                    with suppress(UserError):  # Someone answered in the Studio.
                        self._runs.respond(question.run, self._response(question))
        end = finished.result()
        if _was_cut_short(end):
            self._halted = self._halted or (_STOPPED if end.reason == "stopped" else f"{end.why} {end.advice}")
            raise _Halted
        return live.log.events

    def _response(self, question: Question) -> Response:
        """Nobody is there to ask. Plans are approved, and calls only if the batch says so."""
        call = question.call
        if question.plan or question.is_pause or (call and self._plan.approves_calls and not call.may_have_run):
            return Response(path=question.path)
        return Response(path=question.path, declined=True, text="Nobody can be asked during a test." if call else "")


def _was_cut_short(end: End) -> bool:
    return end.reason == "stopped" or end.setting == SHARED_CAP
