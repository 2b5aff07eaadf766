"""Carrying a batch out, a bounded number of runs at a time.

It shares the runs' event loop. With a thread for each, they would spend their time in line for the database.
"""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from typing import Generic, Literal, TypeVar, cast

from engine.errors import CapReached, StorageError, UserError
from engine.events import AnyEvent, End, Question, Response, Start
from engine.log.endings import SHARED_CAP
from engine.records import Filing
from engine.runs.live_run import LiveRun
from engine.runs.runs import Runs
from engine.store.batches import BatchStore
from engine.store.writer_lock import WriterLock
from engine.support import background
from engine.values.task import Task

Item = TypeVar("Item")
Calls = Literal["ask", "approve", "deny"]
"""What becomes of a call that needs approval. With `ask`, the run waits for the person, as for any other question."""

_CHECK_SECONDS = 0.25
_STAGGER_SECONDS = 0.02  # Runs that start together stay together, and each then waits for the work of all.
_STOPPED = "You stopped it."
_MOST_ERRORS_IN_A_ROW = 20

logger = logging.getLogger(__name__)


class _Halted(Exception):
    """The item is left for a resume."""


class BatchRunner(ABC, Generic[Item]):
    def __init__(
        self,
        id: str,
        items: Iterator[Item],
        at_once: int,
        calls: Calls,
        store: BatchStore,
        runs: Runs,
        lock: WriterLock,
    ) -> None:
        self.id, self._items, self._calls, self._batches, self._runs, self._lock = id, items, calls, store, runs, lock
        self._halted: str | None = None
        self._errors_in_a_row = 0
        self.finished = background.submit(self._oversee(at_once))

    @abstractmethod
    async def carry_out(self, item: Item) -> None:
        """And store what came of it."""

    @abstractmethod
    def refuse(self, item: Item, why: str) -> None:
        """This item alone cannot be run."""

    def why_unfinished(self) -> str | None:
        """For a batch that nothing halted."""
        return None

    def stop_run(self, live: LiveRun) -> None:
        live.stop()

    async def started(self, prepared: Start, task: Task, filing: Filing) -> LiveRun:
        """The run takes no step before the caller next waits, so the caller can store its id first."""
        if task.files:
            start = await asyncio.to_thread(self._runs.with_task, prepared, task, filing)
        else:
            start = self._runs.with_task(prepared, task, filing)
        return self._runs.start_here(start, filing)

    async def carried_on(self, run_id: str | None) -> list[AnyEvent] | None:
        """What an earlier go left of an item, where that can be used."""
        events = self._runs.events(run_id) if run_id else []
        if events and not isinstance(events[-1], End):
            live = self._runs.live(events[0].run) or self._runs.resume(events[0].run, here=True)
            return await self.attended(cast(LiveRun, live))
        return events if events and not _was_cut_short(cast(End, events[-1])) else None

    async def attended(self, live: LiveRun) -> list[AnyEvent]:
        finished = asyncio.wrap_future(live.finished)
        while not (await asyncio.wait([finished], timeout=_CHECK_SECONDS))[0]:
            if self._halted == _STOPPED:
                self.stop_run(live)
            elif self._calls != "ask" and not live.log.clock.ticking:
                for question in self._runs.questions(live.id):
                    with suppress(UserError):  # Someone answered in the Studio.
                        self._runs.respond(question.run, self._response(question))
        if finished.cancelled():
            raise _Halted
        if _was_cut_short(end := finished.result()):
            self._halted = self._halted or (_STOPPED if end.reason == "stopped" else f"{end.why} {end.advice}")
            raise _Halted
        return live.log.events

    def count_ending(self, end: End) -> None:
        self._errors_in_a_row = self._errors_in_a_row + 1 if end.reason == "error" else 0
        if self._errors_in_a_row >= _MOST_ERRORS_IN_A_ROW:
            self._halted = f"{_MOST_ERRORS_IN_A_ROW} runs in a row failed. {end.why} {end.advice}"

    async def _oversee(self, at_once: int) -> None:
        workers = {asyncio.create_task(self._work(place)) for place in range(at_once)}
        try:
            while workers := (await asyncio.wait(workers, timeout=_CHECK_SECONDS))[1]:
                with suppress(StorageError):
                    self._halted = _STOPPED if self._batches.stop_requested(self.id) else self._halted
            with suppress(StorageError):
                self._lock.confirm()
                self._batches.change_batch(self.id, halted=self._halted or self.why_unfinished())
        finally:
            self._lock.release(run_ended=True)

    async def _work(self, place: int) -> None:
        await asyncio.sleep(place * _STAGGER_SECONDS)
        try:
            while not self._halted and (item := next(self._items, None)) is not None:
                await self._do(item)
                await asyncio.sleep(0)  # An item that is refused at once awaits nothing.
        except _Halted:
            return
        except Exception as error:
            logger.error("A batch of runs was interrupted.", exc_info=not isinstance(error, UserError))
            self._halted = str(error) if isinstance(error, UserError) else "Loopglass hit a fault of its own."

    async def _do(self, item: Item) -> None:
        try:
            self._lock.confirm()
            await self.carry_out(item)
        except (StorageError, CapReached):
            raise
        except UserError as error:
            self.refuse(item, str(error))

    def _response(self, question: Question) -> Response:
        """Nobody is there to ask. Plans are approved, and calls only if the batch says so."""
        call = question.call
        if question.plan or question.is_pause or (call and self._calls == "approve" and not call.may_have_run):
            return Response(path=question.path)
        return Response(path=question.path, declined=True, text="Nobody can be asked during a batch." if call else "")


def _was_cut_short(end: End) -> bool:
    return end.reason == "stopped" or end.setting == SHARED_CAP
