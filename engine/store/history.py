"""Questions about many of one member's runs."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Interval, func, literal, or_
from sqlmodel import col, select

from engine.records import RunFilter
from engine.store.database import Database
from engine.store.tables import RunRow, ToolUseRow

_TESTS = ("test", "judge", "sheet")
_MOST_WORDS = 10


class HistoryStore:
    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._mine = database, col(RunRow.owner_id) == owner

    def find(self, wanted: RunFilter, limit: int, skip: int = 0) -> list[RunRow]:
        with self._database.session() as session:
            return list(session.exec(self._newest(wanted).limit(limit).offset(skip)))

    def every(self, wanted: RunFilter) -> Iterator[RunRow]:
        with self._database.session() as session:
            yield from session.exec(self._newest(wanted).execution_options(yield_per=1_000))

    def in_chats(self, trigger_id: str, chat_start: str, most: int, run_id: str = "") -> list[RunRow]:
        its = RunRow.trigger_id == trigger_id, col(RunRow.chat).startswith(chat_start, autoescape=True)
        query = select(RunRow).where(self._mine, *its, *[RunRow.id == run_id] * bool(run_id))
        with self._database.session() as session:
            return list(session.exec(query.order_by(col(RunRow.started_at).desc()).limit(most)))

    def started_by(self, trigger_id: str, since: datetime) -> int:
        return int(
            self._rows(select(func.count()).where(RunRow.trigger_id == trigger_id, RunRow.started_at > since))[0][0]
        )

    def unsaved_names(self) -> list[str]:
        query = select(RunRow.agent_name).where(self._mine, col(RunRow.agent_id).is_(None)).distinct().limit(200)
        return sorted(name for (name,) in self._rows(query))

    def figures_of(self, agent_id: str, strategy: str, model: str | None, most: int) -> Sequence[Any]:
        """The latest runs that ended by themselves, each from its start and with one task."""
        figures = (RunRow.reason, RunRow.steps, RunRow.tokens, RunRow.cost_usd, RunRow.seconds, RunRow.agent_version)
        whole = or_(col(RunRow.origin).is_(None), col(RunRow.origin) != "fork")
        alike = [RunRow.strategy == strategy, *([RunRow.model == model] if model else [])]
        ended = col(RunRow.reason).not_in(["stopped", "error"]), RunRow.model != "human"
        query = select(*figures).where(self._mine, RunRow.agent_id == agent_id, whole, *alike, *ended)  # type: ignore[call-overload]
        return self._rows(query.order_by(col(RunRow.started_at).desc()).limit(most))

    def by_day(self, wanted: RunFilter, offset: timedelta) -> Sequence[Any]:
        """Rows of day, reason, runs, tokens and cost. Days are those of a clock that is `offset` from UTC."""
        if self._database.is_postgres:
            day = func.date(col(RunRow.started_at) + literal(offset, Interval))
        else:
            day = func.date(RunRow.started_at, f"{offset.total_seconds():+.0f} seconds")
        query = select(day, RunRow.reason, func.count(), func.sum(RunRow.tokens), func.sum(RunRow.cost_usd))  # type: ignore[call-overload]
        return self._rows(query.where(*self._matching(wanted), self._own).group_by(day, RunRow.reason))

    def by_tool(self, wanted: RunFilter) -> Sequence[Any]:
        """Rows of tool, calls, failures and seconds, the busiest first."""
        calls = func.sum(ToolUseRow.calls)
        query = select(ToolUseRow.tool, calls, func.sum(ToolUseRow.failures), func.sum(ToolUseRow.seconds)).join(RunRow)
        return self._rows(
            query.where(*self._matching(wanted)).group_by(ToolUseRow.tool).order_by(calls.desc()).limit(50)
        )

    def expired(self, before: datetime) -> list[str]:
        old = RunRow.started_at < before, col(RunRow.starred).is_not(True), col(RunRow.reason).is_not(None)
        return [id for (id,) in self._rows(select(RunRow.id).where(self._mine, *old))]

    @property
    def _own(self) -> Any:
        return or_(col(RunRow.origin).is_(None), col(RunRow.origin) != "imported")

    def _rows(self, query: Any) -> Sequence[Any]:
        with self._database.connection() as connection:
            return connection.execute(query).all()

    def _newest(self, wanted: RunFilter) -> Any:
        return select(RunRow).where(*self._matching(wanted)).order_by(col(RunRow.started_at).desc())

    def _matching(self, wanted: RunFilter) -> Iterator[Any]:
        yield self._mine
        for word in wanted.text.replace("\0", "").casefold().split()[:_MOST_WORDS]:
            yield or_(col(RunRow.words).contains(word[:200], autoescape=True), col(RunRow.id) == word)
        if wanted.agent:
            unsaved = col(RunRow.agent_id).is_(None) & (col(RunRow.agent_name) == wanted.agent)
            yield or_(col(RunRow.agent_id) == wanted.agent, unsaved)
        if wanted.version:
            yield RunRow.agent_version == wanted.version
        if wanted.strategy:
            yield RunRow.strategy == wanted.strategy
        if wanted.ending:
            yield col(RunRow.reason).is_(None) if wanted.ending == "unfinished" else RunRow.reason == wanted.ending
        if wanted.since:
            yield RunRow.started_at >= wanted.since
        if wanted.until:
            yield RunRow.started_at < wanted.until
        if wanted.starred:
            yield col(RunRow.starred).is_(True)
        if wanted.is_good is not None:
            yield col(RunRow.is_good).is_(wanted.is_good)
        if not wanted.with_tests:
            yield or_(col(RunRow.origin).is_(None), col(RunRow.origin).not_in(_TESTS))
