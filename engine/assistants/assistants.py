"""What a member can ask of the assistants. Each request is checked at once, and then carried out in the background."""

import secrets
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from engine.analysis.causes import Cause
from engine.assistants import case_writing, correcting, drafting, rewriting
from engine.assistants.correcting import Correction
from engine.assistants.drafting import Drafted
from engine.assistants.improvement import Candidate, Improvement, held_out_of
from engine.assistants.improving import Search
from engine.assistants.job import Agent, Job, spent_by
from engine.errors import UserError
from engine.inventory.agents import Agents
from engine.records import Filing, SavedAgent
from engine.runs.launcher import Launcher
from engine.runs.runs import Runs
from engine.settings.spending_caps import Spending
from engine.spec import AgentSpec
from engine.store.batches import BatchStore
from engine.support.model_id import HUMAN
from engine.test_sets.cases import Case, CaseSet
from engine.test_sets.sets import CaseSets, set_name

TRIES = 6
CORRECTION_BUDGET = 2.0


@dataclass
class Described:
    drafted: Drafted
    cases: list[Case] = field(default_factory=list)
    set_name: str = ""


@dataclass(frozen=True)
class Standing:
    """Of an improvement."""

    id: str
    state: Improvement
    budget: float | None
    spent: float
    is_going: bool
    halted: str | None


class Assistants:
    def __init__(
        self, store: BatchStore, agents: Agents, runs: Runs, tests: CaseSets, launcher: Launcher, spending: Spending
    ) -> None:
        self._store, self._agents, self._runs, self._tests, self._spending = store, agents, runs, tests, spending
        self._models, self._inventory, self._locks = (
            launcher.models,
            launcher.inventory_for(None, None),
            launcher.process_state.locks,
        )

    def describe(self, sentence: str, agent: AgentSpec) -> Job[Described]:
        """`agent` has the model and any files. The draft is in the result before its test cases are."""
        sentence = drafting.checked_sentence(sentence)

        def work(job: Job[Described]) -> None:
            job.stage = "Drafting your agent"
            drafted = drafting.draft(job, sentence, agent, self._inventory, self._models.is_small(job.model))
            name = self._agents.free_name(drafted.settings["name"])
            drafted = replace(drafted, settings=drafted.settings | {"name": name})
            self._agents.checked_team(drafted.applied_to(agent))
            job.result = found = Described(drafted)
            if case_writing.has_files(agent, self._inventory):
                job.stage, found.set_name = "Writing test cases from your files", set_name(name, "questions")
                for case in case_writing.write_cases(job, agent, self._inventory):
                    self._tests.add(self._tests.named(found.set_name), [case])
                    found.cases.append(case)

        return self._job(agent, None).begin(work)

    def revise(self, request: str, agent: AgentSpec) -> Job[str]:
        """The result is the new instructions."""
        request = rewriting.checked_request(request)

        def work(job: Job[str]) -> None:
            job.stage = "Revising the instructions"
            job.result = rewriting.revise(job, agent.instructions, request)

        return self._job(agent, None).begin(work)

    def trace(self, run_id: str, agent: AgentSpec, right: str, what_is_off: str) -> Job[Cause]:
        """The first part of `correct`, alone."""
        events = self._runs.events(self._runs.summary(run_id).id)
        complaint = correcting.checked_complaint(events, right, what_is_off)

        def work(job: Job[Cause]) -> None:
            job.result = correcting.find_cause(job, events, complaint, self._inventory)

        return self._job(agent, None).begin(work)

    def correct(
        self,
        run_id: str,
        agent: Agent,
        right: str,
        what_is_off: str,
        budget: float = CORRECTION_BUDGET,
        is_missing: bool = False,
    ) -> Job[Correction]:
        events = self._runs.events(self._runs.summary(run_id).id)
        complaint = replace(correcting.checked_complaint(events, right, what_is_off), is_missing=is_missing)
        return self._job(agent[0], budget).begin(
            lambda job: correcting.correct(job, agent, events, complaint, self._inventory, self._tests)
        )

    # Improve

    def improve(self, set_id: str, cases: CaseSet, agent: Agent, tries: int = TRIES) -> str:
        """Only sets it up, for `resume` to begin."""
        held_out, filing = held_out_of(cases.cases), Filing.of(*agent)
        self._tests.plan(cases, [agent])
        first = Candidate(change="none", what="The agent as it is", agent=agent[0])
        state = Improvement(
            cases=cases,
            held_out=held_out,
            agent_id=filing.agent_id,
            version=filing.version,
            tries=tries,
            candidates=[first],
        )
        self._store.create_batch(id := secrets.token_hex(6), f"improve:{set_id}", state)
        return id

    def resume(self, id: str, budget: float | None) -> Job[None]:
        """`budget` is for all of it, with what it has spent already."""
        state, lock = self.standing(id).state, self._locks(id)
        job: Job[None] = self._job(state.first, budget)
        job.run_ids, job.batch_ids, job.is_stopped = (
            state.run_ids,
            state.batch_ids,
            lambda: self._store.stop_requested(id),
        )
        if not lock.acquire():
            raise UserError("This is still going, here or in another window. Wait for it, or stop it.")

        def keep(**more: Any) -> None:
            self._store.change_batch(id, plan=state.model_dump_json(), **more)

        def work(job: Job[None]) -> None:
            saved = next(
                (one for one in self._agents.versions(state.agent_id or "") if one.version == state.version), None
            )
            try:
                Search(job, state, saved, keep, f"trial:{id}", self._runs, self._models).carry_on()
            except UserError as error:
                keep(halted=str(error))
                raise
            finally:
                lock.release(run_ended=True)

        try:
            keep(budget=budget, stop_requested=False, halted=None)
        except BaseException:
            lock.release()
            raise
        return job.begin(work)

    def stop(self, id: str) -> None:
        self._store.change_batch(id, stop_requested=True)

    def improvements(self, set_id: str) -> dict[str, datetime]:
        """Newest first."""
        return self._store.batches(f"improve:{set_id}")

    def standing(self, id: str) -> Standing:
        is_going = self._locks(id).is_held()  # Asked first: if it is over, the state that is read is its last.
        if (row := self._store.row(id)) is None:
            raise UserError("That improvement has been deleted, with its test set.")
        state = Improvement.model_validate_json(row.plan)
        spent = spent_by(self._runs, self._spending, state.run_ids, state.batch_ids)
        return Standing(id, state, row.budget, spent, is_going, row.halted)

    def accept(self, state: Improvement) -> SavedAgent:
        """As a new version, if the agent has not been saved again since the search began."""
        saved = self._agents.get(state.agent_id or "")
        if not state.offered:
            raise UserError("This found nothing better, so there is nothing to save.")
        if not saved or saved.version != state.version:
            raise UserError("The agent has changed since this began, so nothing was saved. Run Improve again.")
        return self._agents.save(state.offered, saved)

    def _job(self, agent: AgentSpec, budget: float | None) -> Job[Any]:
        """An assistant works on the agent's own model, so that nothing goes anywhere new."""
        model, _ = self._models.resolve(None if agent.model == HUMAN else agent.model, agent)
        return Job(self._runs, self._tests, self._spending, model, budget)
