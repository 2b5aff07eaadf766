"""What a member can do with runs."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, cast

from engine.errors import NotAllowed, UserError
from engine.events import AnyEvent, End, Question, Request, Response, Start
from engine.inventory import snapshots
from engine.inventory.agents import Agents
from engine.log import endings
from engine.records import GOING, Controls, Filing, Origin, RunSummary, SavedAgent, Status
from engine.run import ReadyAgent
from engine.runs import forks, preparation, tasks
from engine.runs.fork_model import fork_model
from engine.runs.launcher import AlreadyGoing, Launcher, Queued, Where
from engine.runs.live_run import LiveRun
from engine.runs.responses import checked_response
from engine.runs.warm_up import warm_up
from engine.runs.watch import Watch
from engine.spec import AgentSpec
from engine.store.tables import RunRow
from engine.support import background
from engine.support.text import one_line, well_formed
from engine.tools.run_folder import files_in
from engine.values.supplies import Progress, no_progress
from engine.values.task import Task

Begun = LiveRun | Queued
_LISTED = ("agent_version", "strategy", "model", "origin", "tokens", "cost_usd", "seconds", "answer", "parent_id")
_RATING = ("is_good", "comment")


class Runs:
    def __init__(
        self, launcher: Launcher, agents: Agents, recording: Callable[[str], list[AnyEvent] | None], where: Where
    ) -> None:
        self._launcher, self._agents, self._recording, self._where = launcher, agents, recording, where
        self._store, self._process_state, self._models = launcher.store, launcher.process_state, launcher.models
        self._inventory = launcher.inventory_for(None, None)

    def start(
        self,
        spec: AgentSpec,
        task: str | Task,
        saved: SavedAgent | None = None,
        after: str | None = None,
        progress: Progress = no_progress,
        controls: Controls | None = None,
        origin: Origin | None = None,
        **filed: Any,
    ) -> Begun:
        """With `after`, the task is a follow-up in that run's conversation. `progress` hears of any indexing.

        `filed` holds more of the run's `Filing`.
        """
        parent = self.events(self.summary(after).id) if after else []
        last_turn = preparation.last_turn(parent) if parent else None
        task = tasks.following(spec, tasks.as_task(task), cast(Start, parent[0])) if parent else tasks.as_task(task)
        tasks.checked_task(spec, task)  # Mistakes come before any download.
        filing = replace(Filing.of(spec, saved, origin or ("follow_up" if after else None)), **filed)
        start = self.with_task(self.prepared(spec, saved, progress, origin), task, filing, progress)
        if last_turn:
            preparation.follow_up(start, parent, last_turn)
        return self._launcher.begin([start], filing, controls, self._where)

    def with_task(self, prepared: Start, task: Task, filing: Filing, progress: Progress = no_progress) -> Start:
        """For many tasks on one agent, which is set up once and stays the same for all."""
        return tasks.with_task(prepared, task, self._launcher.inventory_for(filing.agent_id, filing.origin), progress)

    def start_here(self, start: Start, filing: Filing) -> LiveRun:
        return cast(LiveRun, self._launcher.begin([start], filing, None, "here"))

    def start_together(
        self, agents: Sequence[tuple[AgentSpec, SavedAgent | None]], task: str | Task, progress: Progress = no_progress
    ) -> list[Begun]:
        """None starts unless all can."""
        each = [tasks.checked_task(spec, tasks.for_agent(spec, tasks.as_task(task))) for spec, _ in agents]
        starts = [
            self.with_task(self.prepared(*agent, progress), its, Filing.of(*agent), progress)
            for agent, its in zip(agents, each, strict=True)
        ]
        pairs = zip(starts, agents, strict=True)
        return [self._launcher.begin([start], Filing.of(*agent), None, self._where) for start, agent in pairs]

    def fork(self, run_id: str, edit: forks.Edit, controls: Controls | None = None, origin: Origin = "fork") -> Begun:
        """A new run that parts from this one at `edit.at`. The original may still be going, and is not touched."""
        original, events = self.summary(run_id), self.events(run_id)
        agent = cast(Start, events[0]).agent
        permissions, at_request = (
            self._launcher.inventory_for(original.agent_id, origin).permissions,
            isinstance(forks.event_to_edit(events, edit.at), Request),
        )
        for part, is_changed in (("model", edit.model), ("instructions", at_request and edit.text is not None)):
            if is_changed:
                permissions.check_unlocked(part)
        self._inventory.collections.keep_samples()
        edit = replace(edit, model=edit.model or fork_model(run_id, edit.at, self.events, self._models))
        added = dict([self._models.resolve(edit.model, agent)] if edit.model else [])
        label = "".join(info.label for info in added.values())
        if (pictures := cast(Start, events[0]).pictures) and not all(info.sees for info in added.values()):
            raise UserError(tasks.cannot_see(pictures[0].title, label))
        events = forks.forked(events, replace(edit, model=next(iter(added), None)), label)
        start = cast(Start, events[0])
        start.models = added | start.models
        for model in forks.models_to_call(events):
            self._models.resolve(model, agent)
        return self._launcher.begin(events, Filing(original.agent_id, origin=origin), controls, self._where)

    def adopt(self, events: list[AnyEvent]) -> str:
        """Store a run that was read from a file, and return its new id."""
        run_id, start = secrets.token_hex(6), cast(Start, events[0])
        start.imported, start.parent = True, None
        for event in events:
            event.run = run_id
        self._store.create(events, Filing(origin="imported"), Controls())
        return run_id

    def delete(self, *run_ids: str) -> None:
        """Their forks and follow-ups hold all that they need, so they stay whole."""
        hashes: set[str] = set()
        for run_id in run_ids:
            summary, lock = self.summary(run_id), self._process_state.locks(run_id)
            if summary.is_recording or not lock.acquire():
                raise UserError("A run that is still going cannot be deleted, nor can a recording. Stop it first.")
            try:
                hashes |= files_in(self.events(run_id))
                self._store.delete(run_id)
            finally:
                lock.release(run_ended=True)
        self._inventory.collections.tidy(*hashes)

    def star(self, run_id: str, starred: bool) -> None:
        self._store.set_starred(run_id, starred)

    def rate(self, run_id: str, is_good: bool | None, comment: str) -> None:
        """None takes the thumb back, and the comment with it."""
        kept = "" if is_good is None else well_formed(comment).replace("\0", "").strip()
        self._store.set_rating(run_id, is_good, kept or None)

    def resume(self, run_id: str, here: bool = False) -> Begun:
        """Carry on an interrupted run from its log."""
        status = self.summary(run_id).status
        if status == "running" or (status == "waiting" and self._has_writer(run_id)):
            raise AlreadyGoing
        if status in ("interrupted", "waiting"):
            self._store.set_stop_requested(run_id, False)
            if self._launcher.uses_queue("here" if here else self._where):
                return self._launcher.enqueue(run_id)
            if live := self._launcher.carry_on(run_id):
                return live
        raise UserError("This run has ended, so there is nothing to resume. Start a new one.")

    def why_interrupted(self, run: RunSummary) -> str | None:
        """Only the process that was writing it can know."""
        return self._process_state.interruptions.get(run.id) if run.status == "interrupted" else None

    def take_up(self, run_id: str) -> LiveRun | None:
        """For a worker. None if there is nothing left to do."""
        return self._launcher.take_up(run_id)

    def warm_up(self, spec: AgentSpec) -> None:
        def prepare() -> tuple[Start, ReadyAgent]:
            start = preparation.prepare(self._agents.team(spec), self._inventory, self._models)
            return start, snapshots.ready_agent(start, self._inventory, self._inventory.supplies())

        if self._inventory.permissions.is_owner:  # A whole class's typing would keep the model busy.
            background.submit(warm_up(prepare, self._models))

    def stop(self, run_id: str) -> None:
        if live := self.live(run_id):
            live.stop()
        elif (
            self.summary(run_id).status not in GOING
            or self._has_writer(run_id)
            or not self._launcher.end(run_id, endings.stopped())
        ):
            self._store.set_stop_requested(run_id, True)

    def stop_all(self) -> None:
        for run_id in self._store.unfinished():
            self.stop(run_id)

    def count_going(self) -> int:
        here = sum(live.member == self._launcher.member for live in tuple(self._process_state.live.values()))
        return here + (self._process_state.jobs.count_of(self._launcher.member) if self._process_state.jobs else 0)

    def controls(self, run_id: str) -> Controls:
        return self._store.controls(run_id)

    def control(self, run_id: str, **changes: Any) -> None:
        """Pause a run at its next step, or change its breakpoints."""
        self._store.set_controls(run_id, Controls.model_validate({**dict(self.controls(run_id)), **changes}))

    def questions(self, run_id: str) -> list[Question]:
        """What the run is waiting for the person to answer, oldest first."""
        return self._store.open_questions(run_id)

    def respond(self, run_id: str, response: Response, by_owner: bool = False) -> None:
        """Answer the question at `response.path`. A run whose process has gone is resumed here."""
        question = next((question for question in self.questions(run_id) if question.path == response.path), None)
        if question and question.for_owner and not (by_owner or response.declined):
            raise NotAllowed("Only the agent's owner can allow this call. They have been asked.")
        controls = self.controls(run_id).model_copy(update={"stepping": response.keep_stepping})
        if question is None or not self._store.respond(
            run_id, checked_response(question, response), controls if question.is_pause else None
        ):
            raise UserError("That has been answered already, perhaps in another tab, or its run has ended.")
        if self._has_writer(run_id):
            return
        if self._has_job(run_id):  # Its worker may have just let go of it.
            self._launcher.enqueue(run_id)
        elif self.summary(run_id).status in ("interrupted", "waiting"):
            self.resume(run_id)

    def live(self, run_id: str) -> LiveRun | None:
        live = self._process_state.live.get(run_id)
        return live if live and live.member == self._launcher.member else None

    def watch(self, run_id: str) -> Watch:
        return Watch(self, self._process_state, run_id if self.live(run_id) else self.summary(run_id).id)

    def events(self, run_id: str, after: int = 0) -> list[AnyEvent]:
        if live := self.live(run_id):
            return live.log.events[after:]
        if recorded := self._recording(run_id):
            return recorded[after:]
        return self._store.events(run_id, after)

    def summary(self, run_id: str) -> RunSummary:
        if recorded := self._recording(run_id):
            start, end = cast(Start, recorded[0]), cast(End, recorded[-1])
            began = datetime.fromisoformat(start.at)
            return RunSummary(run_id, end.reason, start.task, start.agent.name, None, began, end.steps, True)
        row = self._store.get(well_formed(run_id))
        if row is None:
            raise UserError(f"There is no run “{one_line(run_id, 40)}” here. The Runs page lists the ones there are.")
        return self.summarised(row)

    def summarised(self, row: RunRow) -> RunSummary:
        status = row.reason
        if status is None and self.questions(row.id):
            status = "waiting"
        elif status is None and (self._has_writer(row.id) or self._has_job(row.id)):
            status = "running"
        elif status is None:
            row = self._store.get(row.id) or row  # It may have ended since it was read.
            status = row.reason or "interrupted"
        facts = row.task, row.agent_name, row.agent_id, row.started_at, row.steps
        more = {name: getattr(row, name) for name in (*_LISTED, *_RATING)}
        return RunSummary(row.id, cast(Status, status), *facts, starred=bool(row.starred), **more)

    def prepared(
        self,
        spec: AgentSpec,
        saved: SavedAgent | None,
        progress: Progress = no_progress,
        origin: Origin | None = None,
    ) -> Start:
        inventory = self._launcher.inventory_for(saved.id if saved else None, origin)
        inventory.permissions.check_agent(spec)
        return preparation.prepare(self._agents.team(spec, saved), inventory, self._models, progress)

    def _has_writer(self, run_id: str) -> bool:
        return run_id in self._process_state.live or self._process_state.locks(run_id).is_held()

    def _has_job(self, run_id: str) -> bool:
        return self._process_state.jobs is not None and self._process_state.jobs.place(run_id) is not None
