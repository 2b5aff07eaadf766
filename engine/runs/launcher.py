"""Setting one member's runs going, here or on a worker, and ending one that nobody is writing."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Literal, cast

from engine.errors import CapReached, NotAllowed, StorageError, UserError
from engine.events import AnyEvent, End, Notice, Question, Request, Start
from engine.inventory import snapshots
from engine.inventory.inventory import Inventory
from engine.log.endings import Ending, found_so_far
from engine.log.log import Log, timestamp
from engine.log.spent import Spent
from engine.records import OWNER, Controls, Filing
from engine.runs import forks
from engine.runs.live_run import LiveRun, RunResources
from engine.runs.process_state import ProcessState
from engine.settings.model_directory import ModelDirectory
from engine.settings.spending_caps import Spending
from engine.spec import PinnedFile
from engine.store.runs import RunStore, StoredPersonInput
from engine.store.tables import RunRow
from engine.store.writer_lock import WriterLock
from engine.support import background
from engine.values.task import Picture

Where = Literal["here", "queue", "workers_if_any"]

_LOWERED = "Some of this agent's limits are above what your teacher allows, so the run has the highest allowed."
_RESUMED = "The run was interrupted here and resumed. Finished steps were read from its log, not repeated."


class AlreadyGoing(UserError):
    def __init__(self) -> None:
        super().__init__("This run is still going, here or in another window. Wait for it, or stop it.")


@dataclass(frozen=True)
class Queued:
    id: str


class Launcher:
    def __init__(
        self,
        process_state: ProcessState,
        member: str,
        inventory_for: Callable[[str | None, str | None], Inventory],
        models: ModelDirectory,
        spending: Spending,
    ) -> None:
        """`inventory_for` takes the id of a run's agent, and the run's origin."""
        self.process_state, self.member, self.inventory_for, self.models, self._spending = (
            process_state,
            member,
            inventory_for,
            models,
            spending,
        )
        self.store = RunStore(process_state.database, member)

    def is_batch_going(self, id: str) -> bool:
        """A test or a sheet, here, in another process or in the queue."""
        jobs = self.process_state.jobs
        return self.process_state.locks(id).is_held() or (jobs is not None and jobs.place(id) is not None)

    def uses_queue(self, where: Where) -> bool:
        if where == "queue" and not self.process_state.jobs:
            raise UserError("The queue needs PostgreSQL. Set LOOPGLASS_DATABASE_URL, or leave --queue out.")
        return where == "queue" or bool(
            where != "here" and self.process_state.jobs and self.process_state.jobs.workers()
        )

    def begin(
        self, events: list[AnyEvent], filing: Filing, controls: Controls | None, where: Where
    ) -> LiveRun | Queued:
        start, run_id, is_queued = cast(Start, events[0]), filing.run_id or secrets.token_hex(6), self.uses_queue(where)
        if self.member != OWNER and (member := self.process_state.roster.get(self.member)) and member.is_removed:
            raise NotAllowed("You are no longer in this class. Ask your teacher for a new link.")
        if not filing.batch_id:
            self._check_spending(events, filing.trigger_id)
        if (limits := self.inventory_for(None, None).permissions.lowered(start.agent.limits)) != start.agent.limits:
            start.agent = start.agent.model_copy(update={"limits": limits})
            events = [*events, Notice(path=f"lowered/{len(events)}", kind="limits_lowered", text=_LOWERED)]
        resources = self._resources(run_id, events, filing)
        for seq, event in enumerate(events, 1):
            event.run, event.seq, event.at = run_id, seq, event.at if event.copied else timestamp()
        if is_queued:
            self.store.create(events, filing, controls or Controls())
            return self.enqueue(run_id)
        lock = self.process_state.locks(run_id)
        if not lock.acquire():
            raise AlreadyGoing
        try:
            self.store.create(events, filing, controls or Controls())
        except BaseException:
            lock.release(run_ended=True)
            raise
        return self._launch(self._log(events, lock), lock, resources)

    def check_can_count(self, starts: Iterable[Start], budget: float | None) -> None:
        """For a batch, before any of its runs."""
        self._spending.check_can_count([label for start in starts for label in self._unpriced([start])], budget)

    def enqueue(self, run_id: str) -> Queued:
        assert self.process_state.jobs
        self.process_state.jobs.add("run", run_id, self.member)
        return Queued(run_id)

    def carry_on(self, run_id: str, from_queue: bool = False) -> LiveRun | None:
        """From its log, in this process. None if it has ended."""
        lock = self.process_state.locks(run_id)
        if not lock.acquire():
            raise AlreadyGoing
        try:
            row, events = self.store.get(run_id), self.store.events(run_id)
            if row is None or isinstance(events[-1], End):
                lock.release(run_ended=True)
                return None
            log, resources = self._log(events, lock), self._resources(run_id, events, row)
            for model in forks.models_to_call(events):
                self.models.resolve(model, log.start.agent)
            if not (from_queue or row.batch_id):
                self._check_spending(events, row.trigger_id)
            if not from_queue or _was_cut_off(events):
                log.add(Notice(path=f"resumed/{len(events) + 1}", kind="resumed", text=_RESUMED))
        except BaseException:
            lock.release()
            raise
        return self._launch(log, lock, resources)

    def take_up(self, run_id: str) -> LiveRun | None:
        """For a worker, which has nobody to tell but the run's log."""
        try:
            return self.carry_on(run_id, from_queue=True)
        except (StorageError, AlreadyGoing):
            raise
        except UserError as error:
            self.end(run_id, Ending("error", "A worker could not set the run up.", str(error)))
            return None

    def end(self, run_id: str, ending: Ending) -> bool:
        """False if it has a writer, who alone can end it."""
        lock = self.process_state.locks(run_id)
        if not lock.acquire():
            return False
        try:
            events = self.store.events(run_id)
            spent = Spent.in_log(events)
            end = End(
                reason=ending.reason, answer=None, steps=spent.steps, tokens=spent.tokens, cost_usd=spent.cost_usd
            )
            end.why, end.advice, end.found = ending.why, ending.advice, found_so_far(events)
            self._log(events, lock).add(end)
        finally:
            lock.release(run_ended=True)
        return True

    def _check_spending(self, events: Sequence[AnyEvent], trigger_id: str | None) -> None:
        models = cast(Start, events[0]).models
        if not all(models[model].free for model in forks.models_to_call(events)):
            self._spending.check_can_count(self._unpriced(events))
            self._spending.check()
            self._spending.check_trigger(trigger_id)

    def _unpriced(self, events: Sequence[AnyEvent]) -> list[str]:
        models, called = cast(Start, events[0]).models, forks.models_to_call(events)
        return [models[id].label for id in called if self.models.sample_cost(id) is None]

    def _log(self, events: list[AnyEvent], lock: WriterLock) -> Log:
        return Log(events[0].run, partial(self.store.append, lock=lock), events)

    def _resources(self, run_id: str, events: list[AnyEvent], filing: Filing | RunRow) -> RunResources:
        inventory = self.inventory_for(filing.agent_id, filing.origin)
        supplies, person_input = inventory.supplies(events), StoredPersonInput(self.store, run_id)
        ready_agent = snapshots.ready_agent(cast(Start, events[0]), inventory, supplies)
        ledger = self._spending.ledger(run_id, filing.batch_id, filing.trigger_id)

        def read_picture(picture: Picture) -> bytes:
            return inventory.blobs.file(PinnedFile(name=picture.title, sha256=picture.sha256)).path.read_bytes()

        advice_for = inventory.permissions.advice_for
        return RunResources(
            self.member, ready_agent, supplies, self.models, person_input, ledger, advice_for, read_picture
        )

    def _launch(self, log: Log, lock: WriterLock, resources: RunResources) -> LiveRun:
        def forget(finished: Future[End]) -> None:
            if not finished.cancelled() and isinstance(error := finished.exception(), StorageError | CapReached):
                self.process_state.interruptions[log.run_id] = str(error)
            self.process_state.live.pop(log.run_id, None)

        self.process_state.interruptions.pop(log.run_id, None)
        live = self.process_state.live[log.run_id] = LiveRun(log, lock, resources)
        live.finished.add_done_callback(forget)
        background.submit(self.process_state.stop_watcher.watch())
        if self.process_state.relay:
            self.process_state.relay.start()
        return live


def _was_cut_off(events: list[AnyEvent]) -> bool:
    has_begun = any(isinstance(event, Request) and not event.copied for event in events)
    return has_begun and not isinstance(events[-1], Question)
