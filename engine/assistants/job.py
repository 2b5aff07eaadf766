"""One piece of an assistant's work. It is made of ordinary runs and tests, which share one budget."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

from engine.assistants.bounds import cost_limit
from engine.errors import UserError
from engine.events import AnyEvent, End
from engine.log.endings import SHARED_CAP
from engine.log.spent import Spent
from engine.records import GOING, SavedAgent
from engine.runs.runs import Runs
from engine.settings.spending_caps import Spending
from engine.spec import AgentSpec, CatalogueRef, FieldSpec, Limits
from engine.support.text import money
from engine.test_sets.batch import Batch
from engine.test_sets.cases import CaseSet
from engine.test_sets.sets import CaseSets
from engine.values.event_parts import Json
from engine.values.task import Task

T = TypeVar("T")
Agent = tuple[AgentSpec, SavedAgent | None]

_POLL_SECONDS = 0.05
_LIMITS = Limits(steps=3, tokens=100_000, cost_usd=0.5, seconds=1200)

logger = logging.getLogger(__name__)


class Halted(UserError):
    """It was stopped, or has spent what it may."""


class Unusable(UserError):
    """The model gave nothing that can be used."""


@dataclass(frozen=True)
class Assistant:
    """An agent that fills in one form, in one step."""

    name: str
    instructions: str
    output: Sequence[FieldSpec]

    def on(self, model: str) -> AgentSpec:
        fixed = {"strategy": CatalogueRef(use="direct"), "limits": _LIMITS, "guidance": False}
        return AgentSpec.model_validate({**vars(self), **fixed, "model": model})


class Job(Generic[T]):
    def __init__(self, runs: Runs, tests: CaseSets, spending: Spending, model: str, budget: float | None) -> None:
        self.model, self.budget, self._runs, self._tests, self._spending = model, budget, runs, tests, spending
        self.stage = "Starting"
        self.run_ids: list[str] = []
        self.batch_ids: list[str] = []
        self.result: T | None = None
        """As far as it has got."""
        self.problem = ""
        self.finished: Future[None] = Future()
        self.is_stopped: Callable[[], bool] = lambda: False
        self._stop = threading.Event()

    def begin(self, work: Callable[["Job[T]"], None]) -> "Job[T]":
        def carry_out() -> None:
            try:
                work(self)
            except UserError as error:
                self.problem = str(error)
            except Exception:
                logger.exception("An assistant failed.")
                self.problem = "Loopglass hit a fault of its own. Nothing was changed. The terminal has details."
            self.finished.set_result(None)

        threading.Thread(target=carry_out, name="assistant", daemon=True).start()
        return self

    def stop(self) -> None:
        self._stop.set()

    @property
    def spent(self) -> float:
        return spent_by(self._runs, self._spending, self.run_ids, self.batch_ids)

    def ask(self, assistant: Assistant, brief: str) -> Json:
        end = cast(End, self.run((assistant.on(self.model), None), Task(text=brief))[-1])
        if end.output is not None:
            return end.output
        if end.reason in ("rejected", "stuck", "refused", "token_limit"):
            raise Unusable(
                "The model's reply could not be used, so nothing was changed. Try again, or use a stronger model."
            )
        raise UserError(f"Nothing was changed. {end.why} {end.advice}")

    def run(self, agent: Agent, task: Task, after: str | None = None) -> list[AnyEvent]:
        """Its cost limit is lowered to what is left of the budget."""
        (spec, saved), left = agent, self._left()
        if is_lowered := left is not None and left < cost_limit(spec):
            spec = spec.model_copy(update={"limits": spec.limits.model_copy(update={"cost_usd": left})})
        self.run_ids.append(run_id := self._runs.start(spec, task, saved, after, origin="assistant").id)
        self._wait(lambda: self._runs.summary(run_id).status in GOING, lambda: self._runs.stop(run_id))
        end = (events := self._runs.events(run_id))[-1]
        if not isinstance(end, End) or end.reason == "stopped":
            raise Halted("It was stopped, and nothing was changed.")
        if end.reason == "cost_limit" and (is_lowered or end.setting == SHARED_CAP):
            raise Halted(self._spent_out() if end.setting != SHARED_CAP else f"{end.why} {end.advice}")
        return events

    def start_test(self, under: str, cases: CaseSet, agent: Agent) -> str:
        """`under` is what it is filed under. Calls that need approval are denied, as in any test."""
        self.batch_ids.append(self._tests.start(under, self._tests.plan(cases, [agent]), self._left()).id)
        return self.batch_ids[-1]

    def finish_test(self, batch_id: str, is_new: bool = True) -> Batch:
        tests = self._tests
        if not is_new and not tests.is_going(batch_id) and _is_unfinished(tests.batch(batch_id)):
            left = self._left()
            tests.resume(batch_id, None if left is None else left + self._spending.in_batch(batch_id))
        self._wait(lambda: tests.is_going(batch_id), lambda: tests.stop(batch_id))
        if _is_unfinished(batch := tests.batch(batch_id)):
            is_own = "the total budget" in (batch.halted or "")
            raise Halted(self._spent_out() if is_own else batch.halted or "It was interrupted.")
        return batch

    def _left(self) -> float | None:
        if self._stop.is_set() or self.is_stopped():
            raise Halted("You stopped it.")
        return None if self.budget is None else max(0, self.budget - self.spent)

    def _spent_out(self) -> str:
        return f"Too little is left of its budget of {money(self.budget)} to go on. The agent is as it was."

    def _wait(self, is_going: Callable[[], bool], stop: Callable[[], None]) -> None:
        pause, has_asked = _POLL_SECONDS, False
        while is_going():
            if not has_asked and (has_asked := self._stop.is_set() or self.is_stopped()):
                stop()
            time.sleep(pause := min(0.5, pause * 1.2))


def spent_by(runs: Runs, spending: Spending, run_ids: Sequence[str], batch_ids: Sequence[str]) -> float:
    own = (Spent.in_log(runs.events(id)).known_cost for id in tuple(run_ids))
    return sum(own) + sum(map(spending.in_batch, tuple(batch_ids)))


def _is_unfinished(batch: Batch) -> bool:
    return sum(cell.is_over for cell in batch.cells.values()) < batch.plan.size
