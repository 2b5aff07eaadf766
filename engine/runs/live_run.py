"""Carrying a run out in the background, as its one writer."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import wait
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from dataclasses import dataclass

from engine.errors import StorageError, UserError
from engine.events import End
from engine.log import narration
from engine.log.endings import Ending
from engine.log.log import Log
from engine.models.base import Model
from engine.records import LiveSnapshot
from engine.run import ReadyAgent, Run
from engine.runs import opentelemetry_export
from engine.runs.forks import models_to_call
from engine.runs.model_queue import FairQueue
from engine.runtime.breakpoints import PersonInput
from engine.runtime.budget import Ledger
from engine.runtime.execute import Answer, execute
from engine.runtime.model_calls import ReadPicture
from engine.settings.model_directory import ModelDirectory
from engine.store.writer_lock import WriterLock
from engine.strategies import find_strategy
from engine.support import background
from engine.support.model_id import ModelId
from engine.values.supplies import Supplies

_STOP_CHECK_SECONDS = 0.25
_LINES: defaultdict[str | None, FairQueue] = defaultdict(FairQueue)  # By connection.

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunResources:
    """What a run is carried out with."""

    member: str
    ready_agent: ReadyAgent
    supplies: Supplies
    directory: ModelDirectory
    person_input: PersonInput
    ledger: Ledger
    advice_for: Callable[[Ending], str]
    read_picture: ReadPicture


class LiveRun:
    """A run that this process is writing."""

    def __init__(self, log: Log, lock: WriterLock, resources: RunResources) -> None:
        self.id, self.log, self.member = log.run_id, log, resources.member
        self._lock, self._resources = lock, resources
        self._models: dict[str, Model] = {}
        given = resources.ready_agent, resources.person_input, resources.ledger, self._in_line, resources.read_picture
        self._run = Run.of(log, self._models, *given)
        self._stop, self._leave = asyncio.Event(), asyncio.Event()
        self.finished = background.submit(self._carry_out())

    def stop(self) -> None:
        background.loop().call_soon_threadsafe(self._stop.set)

    def leave(self) -> None:
        """Stop writing without an `end`, so that any process can resume it."""
        background.loop().call_soon_threadsafe(self._leave.set)

    def let_go(self) -> None:
        """Leave, and wait until that is done. Not for the engine's own thread."""
        self.leave()
        wait([self.finished])

    def live_snapshot(self) -> LiveSnapshot:
        log = self.log
        drafts = {path: [*d.split(d.thinking, d.text), d.read] for path, d in log.drafts.copy().items()}
        place = max((line.place_of(self.id) for line in list(_LINES.values())), default=0)
        return LiveSnapshot(len(log.events), drafts, log.clock.elapsed, log.clock.ticking, place)

    async def _carry_out(self) -> End:
        try:
            return await execute(
                self._run.scope, self._connect_and_loop(), self._stop, self._leave, self._resources.advice_for
            )
        except StorageError as error:
            logger.error("Run %s was interrupted. %s", self.id, error)
            raise
        finally:
            self._lock.release(run_ended=isinstance(self.log.events[-1], End))
            opentelemetry_export.send(self.log.events)
            await self._resources.supplies.close()

    async def _connect_and_loop(self) -> Answer:
        # Connecting is inside the run so that the page shows it at once, and Stop works meanwhile.
        with self.log.clock.while_("waiting"):
            live, connect = models_to_call(self.log.events), self._resources.directory.connect
            for model in self.log.start.models:
                try:
                    self._models[model] = await asyncio.to_thread(connect, model, model not in live)
                except StorageError:
                    raise
                except UserError as error:
                    raise Ending("error", "The model could not be set up.", str(error), "model") from error
        run = self._run
        info = self.log.start.models[str(run.agent.model)]
        if info.always_thinks and find_strategy(run.agent.strategy).wants_no_thoughts:
            run.notice("always_thinks", narration.always_thinks(info.label))
        return await run.answer()

    def _in_line(self, model: Model) -> AbstractAsyncContextManager[object]:
        room = self._resources.directory.calls_at_once(model.id)
        return _LINES[ModelId.parse(model.id).connection].turn(self.member, self.id, room) if room else nullcontext()


class StopWatcher:
    """Another process asks for a stop through the database. One query covers all the runs here."""

    def __init__(self, live: Mapping[str, LiveRun], asked_to_stop: Callable[[list[str]], set[str]]) -> None:
        self._live, self._asked_to_stop, self._is_watching = live, asked_to_stop, False

    async def watch(self) -> None:
        if self._is_watching:
            return
        self._is_watching = True
        while self._live:
            await asyncio.sleep(_STOP_CHECK_SECONDS)
            live = dict(self._live)
            with suppress(StorageError):
                for run_id in self._asked_to_stop(list(live)):
                    live[run_id].stop()
        self._is_watching = False
