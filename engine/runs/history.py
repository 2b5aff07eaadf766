"""What a member can learn from their past runs, and how long those are kept."""

import csv
import io
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from engine.agents.default_limits import fitting_limits
from engine.analysis.tuning import Figures, Suggestion, Usual, suggest
from engine.errors import UserError
from engine.inventory.agents import Agents
from engine.records import RunFilter, RunSummary, SavedAgent
from engine.runs.runs import Runs
from engine.spec import Limits
from engine.store.history import HistoryStore
from engine.support.text import as_cell

_RUNS_CONSIDERED = 500
_RUNS_BETWEEN_TUNINGS = 20
_COLUMNS = ("id", "started_at", "agent_name", "agent_version", "strategy", "model", "origin", "task", "reason")
_COLUMNS_OF_RESULTS = ("answer", "steps", "tokens", "cost_usd", "seconds", "starred", "is_good", "comment")


@dataclass
class Day:
    tokens: int = 0
    cost_usd: float = 0
    endings: dict[str | None, int] = field(default_factory=dict)


@dataclass(frozen=True)
class ToolFigures:
    tool: str
    calls: int
    failures: int
    seconds: float


class History:
    def __init__(self, store: HistoryStore, runs: Runs, agents: Agents) -> None:
        self._store, self._runs, self._agents = store, runs, agents

    def newest(self, limit: int, skip: int = 0, wanted: RunFilter | None = None) -> list[RunSummary]:
        return list(map(self._runs.summarised, self._store.find(wanted or RunFilter(), limit, skip)))

    def unsaved_names(self) -> list[str]:
        return self._store.unsaved_names()

    def as_csv(self, wanted: RunFilter) -> bytes:
        """With a byte order mark, without which Excel does not read UTF-8."""
        text, columns = io.StringIO(), (*_COLUMNS, *_COLUMNS_OF_RESULTS)
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(columns)
        writer.writerows([as_cell(getattr(row, name)) for name in columns] for row in self._store.every(wanted))
        return text.getvalue().encode("utf-8-sig")

    def by_day(self, wanted: RunFilter) -> dict[date, Day]:
        days: dict[date, Day] = {}
        offset = datetime.now().astimezone().utcoffset() or timedelta()
        for when, reason, runs, tokens, cost in self._store.by_day(wanted, offset):
            day = days.setdefault(date.fromisoformat(str(when)), Day())
            day.tokens, day.cost_usd, day.endings[reason] = (
                day.tokens + int(tokens or 0),
                day.cost_usd + (cost or 0),
                runs,
            )
        return days

    def by_tool(self, wanted: RunFilter) -> list[ToolFigures]:
        return [ToolFigures(*row) for row in self._store.by_tool(wanted)]

    def usual(self, agent_id: str, strategy: str, model: str) -> Usual | None:
        return Usual.of(self._figures(agent_id, strategy, model))

    def suggestion(self, agent: SavedAgent, may_raise_cost: bool = True) -> Suggestion | None:
        return suggest(self._figures_now(agent), None if may_raise_cost else present_limits(agent).cost_usd)

    def apply(self, agent: SavedAgent, suggestion: Suggestion) -> SavedAgent:
        limits = suggestion.limits.falling_back_on(agent.spec.limits)
        return self._agents.save(agent.spec.model_copy(update={"limits": limits}), agent)

    def tune(self) -> None:
        """For the agents that ask for it, once their newest version has had enough runs."""
        for agent in self._agents.tuning_themselves():
            figures = [run for run in self._figures_now(agent) if run.version == agent.version]
            if len(figures) >= _RUNS_BETWEEN_TUNINGS and (found := self.suggestion(agent, may_raise_cost=False)):
                with suppress(UserError):  # It was edited meanwhile, or something that it needs is gone.
                    self.apply(agent, found)

    def expired(self, days: int) -> list[str]:
        return self._store.expired(datetime.now().astimezone() - timedelta(days=days))

    def _figures_now(self, agent: SavedAgent) -> list[Figures]:
        """Runs on another strategy or model say little about what it needs now."""
        latest = self._store.find(RunFilter(agent=agent.id, with_tests=False), 1) or self._store.find(
            RunFilter(agent=agent.id), 1
        )
        is_exact = ":" in (agent.spec.model or "")
        model = agent.spec.model if is_exact or not latest else latest[0].model
        return self._figures(agent.id, agent.spec.strategy.use, model)

    def _figures(self, agent_id: str, strategy: str, model: str | None) -> list[Figures]:
        return [Figures(*row) for row in self._store.figures_of(agent_id, strategy, model, _RUNS_CONSIDERED)]


def present_limits(agent: SavedAgent) -> Limits:
    return agent.spec.limits.falling_back_on(fitting_limits(agent.spec))
