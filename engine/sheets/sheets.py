"""What a member can do with sheets of tasks."""

import hashlib
import itertools
import json
import secrets
import statistics
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from engine.errors import StorageError, UserError
from engine.inventory.collections import Collections
from engine.records import Filing, SavedAgent
from engine.runs.launcher import Launcher, Queued, Where
from engine.runs.runs import Runs
from engine.sheets.runner import SheetRunner
from engine.sheets.sheet import MOST_ROWS, Cell, Heading, Matching, Row, Sheet, SheetPlan, State, file_names, shown
from engine.sheets.store import SheetStore
from engine.spec import AgentSpec, PinnedFile
from engine.strategies import find_strategy, options_of
from engine.support.model_id import HUMAN
from engine.support.validation import checked
from engine.values.supplies import Progress, no_progress

TRIAL_ROWS = 3
_ROWS_SAMPLED = 200
_CHARACTERS_A_TOKEN, _USUAL_REPLY, _USUAL_RESULT = 3.5, 250, 500


@dataclass(frozen=True)
class Estimate:
    """For the rows that are left."""

    cost_usd: float | None
    seconds: float | None = None
    """None until some rows have been run. The cost is then theirs too, and no longer a guess."""


class Sheets:
    def __init__(self, store: SheetStore, runs: Runs, launcher: Launcher, files: Collections, where: Where) -> None:
        self._store, self._runs, self._launcher, self._files, self._where = store, runs, launcher, files, where
        self._process_state = launcher.process_state

    def plan(
        self,
        agent: tuple[AgentSpec, SavedAgent | None],
        heading: Heading,
        rows: Sequence[Sequence[Cell]],
        matching: Matching,
        progress: Progress = no_progress,
        **settings: Any,
    ) -> SheetPlan:
        """Whatever is wrong with the agent or the matching is said here, before anything is spent."""
        if not 0 < len(rows) <= MOST_ROWS:
            raise UserError(f"A sheet needs 1 to {MOST_ROWS:,} rows under its names, and this has {len(rows):,}.")
        matching.check(agent[0], heading.columns)
        start, filing = self._runs.prepared(*agent, progress), Filing.of(*agent)
        if HUMAN in start.models:
            raise UserError("A sheet runs with nobody there, so you cannot be its model. Choose another.")
        files = self._named_files(heading, rows, matching) | settings.pop("files", {})
        same = [
            start.model_dump(mode="json", exclude={"today"}),
            matching.model_dump(),
            rows,
            sorted(f.sha256 for f in files.values()),
        ]
        given = {"heading": heading, "matching": matching, "start": start, "files": files, **settings}
        given |= {"agent_id": filing.agent_id, "version": filing.version}
        given["fingerprint"] = hashlib.sha256(json.dumps(same).encode()).hexdigest()[:32]
        return checked(SheetPlan, given, "The sheet cannot be run")

    def create(self, plan: SheetPlan, rows: Sequence[Sequence[Cell]]) -> Sheet:
        self._store.create(id := secrets.token_hex(6), plan, rows)
        return self.get(id)

    def unfinished_like(self, plan: SheetPlan) -> Sheet | None:
        """It takes over the new plan's way with calls, and its number of rows at a time."""
        alike = (sheet for sheet in self.of_agent(plan.agent_id) if sheet.plan.fingerprint == plan.fingerprint)
        if (sheet := next(alike, None)) is None or sheet.counts["answered"] == sheet.size:
            return None
        if not self.is_going(sheet.id):
            self._store.change_batch(sheet.id, plan=plan.model_dump_json())
        return self.get(sheet.id)

    def of_agent(self, agent_id: str | None) -> Iterator[Sheet]:
        """Newest first."""
        return filter(None, map(self._store.get, self._store.of_agent(agent_id)))

    def get(self, id: str) -> Sheet:
        if found := self._store.get(id):
            return found
        raise UserError("That sheet has been deleted. Add its file again.")

    def rows(self, sheet: Sheet, *states: State) -> Iterator[Row]:
        return self._store.rows(sheet.id, *states)

    def run(self, id: str, budget: float | None, *which: Literal["trial", "new", "failed"]) -> SheetRunner | Queued:
        """With those that were queued before. `budget` is for the whole sheet, with what it has spent already."""
        if self.is_going((sheet := self.get(id)).id):
            raise _still_going()
        self._launcher.check_can_count([sheet.plan.start], budget)
        for rows in which:
            self._store.queue(id, "new", TRIAL_ROWS) if rows == "trial" else self._store.queue(id, rows)
        self._store.change_batch(id, budget=budget, stop_requested=False, halted=None)
        if self._process_state.jobs and self._launcher.uses_queue(self._where):
            self._process_state.jobs.add("sheet", id, self._launcher.member)
            return Queued(id)
        return self._carry_on(id)

    def take_up(self, id: str) -> SheetRunner | None:
        """For a worker. None if it has been deleted."""
        return self._carry_on(id) if self._store.get(id) else None

    def stop(self, id: str) -> None:
        self._store.change_batch(id, stop_requested=True)

    def is_going(self, id: str) -> bool:
        return self._launcher.is_batch_going(id)

    def delete(self, id: str) -> None:
        """Its runs stay."""
        if self.is_going((sheet := self.get(id)).id):
            raise UserError("This sheet is running. Stop it first.")
        for row in self.rows(sheet, "queued"):
            with suppress(UserError):  # It may have been deleted.
                self._runs.stop(row.run_id or "")
        self._store.delete(id)

    def estimate(self, sheet: Sheet) -> Estimate:
        left, plan = sheet.size - sheet.done, sheet.plan
        ran = [row.result for row in self._some(sheet, "answered", "failed") if row.run_id and row.result]
        if not ran:
            each = self._guess(sheet)
            return Estimate(None if each is None else each * left)
        costs, at_once = [one.cost_usd for one in ran], self._launcher.models.calls_at_once(str(plan.start.agent.model))
        seconds = statistics.fmean(one.seconds for one in ran) * left / (at_once or plan.at_once)
        return Estimate(None if None in costs else statistics.fmean(cost or 0 for cost in costs) * left, seconds)

    def _guess(self, sheet: Sheet) -> float | None:
        """For one row, from the length of its packet and the steps that its strategy takes."""
        start, matching, names = sheet.plan.start, sheet.plan.matching, sheet.plan.heading.columns
        if all(model.free for model in start.models.values()):
            return 0
        if (price := self._launcher.models.price(str(start.agent.model))) is None:
            return None
        places = list(map(names.index, matching.columns))
        sizes = [sum(len(shown(row.cells[place])) for place in places) for row in self._some(sheet, "new", "queued")]
        fixed = len(matching.task + start.agent.instructions) + sum(len(tool.model_dump_json()) for tool in start.tools)
        packet = (statistics.fmean(sizes or [0]) + fixed) / _CHARACTERS_A_TOKEN + _USUAL_RESULT * (
            1 + bool(start.tools)
        )
        steps, _ = find_strategy(start.agent.strategy).steps(options_of(start.agent.strategy))
        steps += bool(start.tools) + bool(start.agent.output)
        return steps * (packet * price["input"] + _USUAL_REPLY * price["output"]) / 1e6

    def _some(self, sheet: Sheet, *states: State) -> Iterator[Row]:
        return itertools.islice(self.rows(sheet, *states), _ROWS_SAMPLED)

    def _named_files(
        self, heading: Heading, rows: Sequence[Sequence[Cell]], matching: Matching
    ) -> dict[str, PinnedFile]:
        """A name that is not there fails its own row, and no other."""
        files: dict[str, PinnedFile] = {}
        place = heading.columns.index(matching.attachment_column) if matching.attachment_column else None
        for name in {name for row in rows if place is not None for name in file_names(row[place])}:
            try:
                files[name] = self._files.pinned_one(name)
            except StorageError:
                raise
            except UserError:
                continue
        return files

    def _carry_on(self, id: str) -> SheetRunner:
        lock = self._process_state.locks(id)
        if not lock.acquire():
            raise _still_going()
        try:
            return SheetRunner(self.get(id), self._store, self._runs, lock)
        except BaseException:
            lock.release()
            raise


def _still_going() -> UserError:
    return UserError("This sheet is still going, here or in another window. Wait for it, or stop it.")
