"""What a member can do with runs."""

import secrets
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import cast

from engine import background
from engine.errors import UserError
from engine.events import AnyEvent, End, Notice, Start
from engine.examples import recording
from engine.log import Log
from engine.models.directory import ModelDirectory
from engine.records import RunSummary, SavedAgent, Status
from engine.runner import LiveRun, WriterLock
from engine.spec import MAX_TEXT, AgentSpec
from engine.store.runs import RunStore
from engine.store.tables import RunRow
from engine.strategies import find_strategy
from engine.toolbox import Catalogue, Toolbox
from engine.warm_up import warm_up
from engine.wording import one_line, well_formed


class Runs:
    def __init__(self, store: RunStore, tools: Catalogue, models: ModelDirectory, locks: Path) -> None:
        self._store, self._tools, self._models, self._locks = store, tools, models, locks
        self._live: dict[str, LiveRun] = {}

    def start(self, spec: AgentSpec, task: str, saved: SavedAgent | None = None) -> LiveRun:
        """Bad input is refused here, before anything is stored."""
        task = _checked_task(task)
        limits = spec.limits.falling_back_on(find_strategy(spec.strategy).limits)
        toolbox = Toolbox.build(spec.tools, self._tools)
        model, info = self._models.resolve(spec.model, spec)
        start = Start(
            agent=spec.model_copy(update={"model": model, "limits": limits}),
            task=task,
            today=datetime.now().astimezone().date().isoformat(),
            models={model: info},
            tools=toolbox.infos,
        )
        version = saved.version if saved and saved.spec == spec else None
        log = Log(
            secrets.token_hex(6),
            partial(self._store.append, agent_id=saved.id if saved else None, agent_version=version),
        )
        lock = WriterLock(self._locks, log.run_id)
        lock.acquire()
        try:
            log.add(start)
        except BaseException:
            lock.release(run_ended=True)
            raise
        return self._launch(log, lock, toolbox)

    def resume(self, run_id: str) -> LiveRun:
        """Carry on an interrupted run from its log."""
        self.summary(run_id)
        lock = WriterLock(self._locks, run_id)
        if not lock.acquire():
            raise UserError("This run is still going, here or in another window. Wait for it, or stop it.")
        try:
            log = Log(run_id, self._store.append, self.events(run_id))
            if isinstance(log.events[-1], End):
                raise UserError("This run has ended, so there is nothing to resume. Start a new one.")
            agent = log.start.agent
            toolbox = Toolbox.build(agent.tools, self._tools)
            for model in log.start.models:
                self._models.resolve(model, agent)
            self._store.set_stop_requested(run_id, False)
            text = "The run was interrupted here and resumed. Finished steps were read from its log, not repeated."
            log.add(Notice(path=f"resumed/{len(log.events) + 1}", kind="resumed", text=text))
        except BaseException:
            lock.release()
            raise
        return self._launch(log, lock, toolbox)

    def warm_up(self, spec: AgentSpec) -> None:
        background.submit(warm_up(spec, self._tools, self._models))

    def stop(self, run_id: str) -> None:
        if live := self.live(run_id):
            live.stop()
        else:
            self._store.set_stop_requested(run_id, True)

    def live(self, run_id: str) -> LiveRun | None:
        return self._live.get(run_id)

    def events(self, run_id: str, after: int = 0) -> list[AnyEvent]:
        if live := self.live(run_id):
            return live.log.events[after:]
        if recorded := recording(run_id):
            return recorded[after:]
        return self._store.events(run_id, after)

    def summary(self, run_id: str) -> RunSummary:
        if recorded := recording(run_id):
            start, end = cast(Start, recorded[0]), cast(End, recorded[-1])
            began = datetime.fromisoformat(start.at)
            return RunSummary(run_id, end.reason, start.task, start.agent.name, None, began, end.steps, True)
        row = self._store.get(well_formed(run_id))
        if row is None:
            raise UserError(f"There is no run “{one_line(run_id, 40)}” here. The Runs page lists the ones there are.")
        return self._summarised(row)

    def newest(self, limit: int, skip: int = 0) -> list[RunSummary]:
        return [self._summarised(row) for row in self._store.newest(limit, skip)]

    def _summarised(self, row: RunRow) -> RunSummary:
        status = row.reason
        if status is None and (row.id in self._live or WriterLock(self._locks, row.id).is_held()):
            status = "running"
        elif status is None:
            row = self._store.get(row.id) or row  # It may have ended since it was read.
            status = row.reason or "interrupted"
        return RunSummary(
            row.id, cast(Status, status), row.task, row.agent_name, row.agent_id, row.started_at, row.steps
        )

    def _launch(self, log: Log, lock: WriterLock, toolbox: Toolbox) -> LiveRun:
        stop_requested = partial(self._store.stop_requested, log.run_id)
        live = self._live[log.run_id] = LiveRun(log, lock, toolbox, self._models, stop_requested)
        live.finished.add_done_callback(lambda _: self._live.pop(log.run_id, None))
        return live


def _checked_task(task: str) -> str:
    if not task.strip():
        raise UserError("The task is empty. Type what you want the agent to do.")
    if len(task) > MAX_TEXT:
        raise UserError(f"The task has {len(task):,} characters, and the most is {MAX_TEXT:,}. Shorten it.")
    return well_formed(task.strip())
