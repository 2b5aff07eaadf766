"""One member's runs and their events."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from sqlalchemy import bindparam, delete, insert, update
from sqlmodel import col, select

from engine.events import Action, AnyEvent, End, Observation, Question, Response, Start, read_event
from engine.log.narration import tool_title
from engine.records import Controls, Filing
from engine.store.database import Database
from engine.store.tables import EventRow, QuestionRow, RunRow, ToolUseRow, now
from engine.store.writer_lock import WriterLock

_LISTED = 1_000  # Characters of the answer.
_INSERT_RUN, _INSERT_EVENT, _INSERT_TOOL_USE = insert(RunRow), insert(EventRow), insert(ToolUseRow)
_UPDATE_RUN = update(RunRow).where(col(RunRow.id) == bindparam("run"))
_FORGET_TOOL_USES = delete(ToolUseRow).where(col(ToolUseRow.run_id) == bindparam("run"))
_ASKED_TO_STOP = select(RunRow.id).where(col(RunRow.id).in_(bindparam("ids")), RunRow.stop_requested)
_RESPONSE = select(QuestionRow.response).where(
    QuestionRow.run_id == bindparam("id"), QuestionRow.path == bindparam("at")
)
_OWN_RUN = RunRow.id == bindparam("id"), RunRow.owner_id == bindparam("owner")
_EVENTS = (
    select(EventRow.data).join(RunRow).where(*_OWN_RUN, EventRow.seq > bindparam("after")).order_by(col(EventRow.seq))
)
_RUN, _CONTROLS = select(RunRow).where(*_OWN_RUN), select(RunRow.controls).where(*_OWN_RUN)
_OPEN_QUESTIONS = (
    select(EventRow.data)
    .join(RunRow)
    .join(QuestionRow, (col(EventRow.run_id) == QuestionRow.run_id) & (col(EventRow.seq) == QuestionRow.seq))
    .where(*_OWN_RUN, col(RunRow.reason).is_(None), col(QuestionRow.response).is_(None))
    .order_by(col(EventRow.seq))
)


class RunStore:
    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._owner = database, owner

    def create(self, events: Sequence[AnyEvent], filing: Filing, controls: Controls) -> None:
        """A run with its first events, all or none. A fork has many."""
        start, last = cast(Start, events[0]), events[-1]
        row = {
            "id": start.run,
            "owner_id": self._owner,
            "agent_id": filing.agent_id,
            "agent_version": filing.version,
            "origin": filing.origin,
            "batch_id": filing.batch_id,
            "trigger_id": filing.trigger_id,
            "chat": filing.chat,
            "parent_id": start.parent,
            "agent_name": start.agent.name,
            "strategy": start.agent.strategy.use,
            "model": start.agent.model or "",
            "task": start.asked.replace("\0", ""),
            "started_at": now(),
            "stop_requested": False,
            "controls": controls.model_dump_json(),
            "words": _words(start),
        }
        with self._database.connection() as connection:
            connection.execute(_INSERT_RUN, row | (_totals(start, last) if isinstance(last, End) else {}))
            connection.execute(_INSERT_EVENT, list(map(_event_row, events)))

    def append(self, event: AnyEvent, earlier: Sequence[AnyEvent], lock: WriterLock | None = None) -> None:
        """Commit one event. The run's row is completed with its `end`."""
        if not (self._database.is_postgres or isinstance(event, Question | End)):
            self._database.quickly(_INSERT_EVENT, _event_row(event))
            return
        with self._database.connection() as connection:
            if lock:
                lock.confirm(connection)
            if isinstance(event, Question):
                connection.execute(insert(QuestionRow).values(run_id=event.run, path=event.path, seq=event.seq))
            if isinstance(event, End):
                connection.execute(_UPDATE_RUN, {"run": event.run, **_totals(cast(Start, earlier[0]), event)})
                if uses := _tool_uses(earlier):
                    connection.execute(_FORGET_TOOL_USES, {"run": event.run})
                    connection.execute(_INSERT_TOOL_USE, uses)
            connection.execute(_INSERT_EVENT, _event_row(event))

    def delete(self, run_id: str) -> None:
        """The runs that followed it then follow the one before it."""
        mine = select(RunRow.id).where(*self._mine(run_id))
        with self._database.connection() as connection:
            if parent := connection.scalar(select(RunRow.parent_id).where(*self._mine(run_id))):
                followers = col(RunRow.owner_id) == self._owner, col(RunRow.parent_id) == run_id
                connection.execute(update(RunRow).where(*followers).values(parent_id=parent))
            for table in (QuestionRow, EventRow, ToolUseRow):
                connection.execute(delete(table).where(col(table.run_id).in_(mine)))
            connection.execute(delete(RunRow).where(*self._mine(run_id)))

    def set_starred(self, run_id: str, starred: bool) -> None:
        with self._database.connection() as connection:
            connection.execute(self._update(run_id, starred=starred))

    def set_rating(self, run_id: str, is_good: bool | None, comment: str | None) -> None:
        with self._database.connection() as connection:
            connection.execute(self._update(run_id, is_good=is_good, comment=comment))

    def controls(self, run_id: str) -> Controls:
        stored = self._database.quickly(_CONTROLS, {"id": run_id, "owner": self._owner})
        return Controls.model_validate_json(stored or "{}")

    def set_controls(self, run_id: str, controls: Controls) -> None:
        with self._database.connection() as connection:
            connection.execute(self._update(run_id, controls=controls.model_dump_json()))

    def events(self, run_id: str, after: int = 0) -> list[AnyEvent]:
        with self._database.connection() as connection:
            stored = connection.scalars(_EVENTS, {"id": run_id, "owner": self._owner, "after": after}).all()
        return list(map(read_event, stored))

    def get(self, run_id: str) -> RunRow | None:
        with self._database.session() as session:
            return session.exec(_RUN, params={"id": run_id, "owner": self._owner}).first()

    def set_stop_requested(self, run_id: str, requested: bool) -> None:
        with self._database.connection() as connection:
            connection.execute(self._update(run_id, stop_requested=requested))

    def unfinished(self) -> list[str]:
        query = select(RunRow.id).where(RunRow.owner_id == self._owner, col(RunRow.reason).is_(None))
        with self._database.connection() as connection:
            return list(connection.scalars(query))

    def open_questions(self, run_id: str) -> list[Question]:
        with self._database.connection() as connection:
            stored = connection.scalars(_OPEN_QUESTIONS, {"id": run_id, "owner": self._owner})
            return list(map(Question.model_validate_json, stored))

    def respond(self, run_id: str, response: Response, controls: Controls | None) -> bool:
        """False if someone else got there first. The writer sees the response and any new controls together."""
        unanswered = (*self._question(run_id, response.path), col(QuestionRow.response).is_(None))
        with self._database.connection() as connection:
            change = update(QuestionRow).where(*unanswered).values(response=response.model_dump_json())
            is_first = connection.execute(change).rowcount == 1
            if is_first and controls:
                connection.execute(self._update(run_id, controls=controls.model_dump_json()))
            return is_first

    def response(self, run_id: str, path: str) -> Response | None:
        with self._database.connection() as connection:
            data = connection.scalar(_RESPONSE, {"id": run_id, "at": path})
        return Response.model_validate_json(data) if data else None

    def _question(self, run_id: str, path: str) -> tuple[Any, Any]:
        return col(QuestionRow.run_id).in_(select(RunRow.id).where(*self._mine(run_id))), QuestionRow.path == path

    def _mine(self, run_id: str) -> tuple[Any, Any]:
        return RunRow.id == run_id, RunRow.owner_id == self._owner

    def _update(self, run_id: str, **values: Any) -> Any:
        return update(RunRow).where(*self._mine(run_id)).values(**values)


def asked_to_stop(database: Database, run_ids: Sequence[str]) -> set[str]:
    with database.connection() as connection:
        return set(connection.scalars(_ASKED_TO_STOP, {"ids": run_ids}))


@dataclass(frozen=True)
class StoredPersonInput:
    store: RunStore
    run_id: str

    def controls(self) -> Controls:
        return self.store.controls(self.run_id)

    def response(self, path: str) -> Response | None:
        return self.store.response(self.run_id, path)


def _event_row(event: AnyEvent) -> dict[str, Any]:
    return {"run_id": event.run, "seq": event.seq, "type": event.type, "data": event.model_dump_json()}


def _totals(start: Start, end: End) -> dict[str, Any]:
    answer = (end.answer or "").replace("\0", "")
    figures = end.model_dump(include={"reason", "steps", "tokens", "cost_usd"})
    return {"seconds": end.elapsed, "answer": answer[:_LISTED] or None, "words": _words(start, answer), **figures}


def _words(start: Start, answer: str = "") -> str:
    return f"{start.agent.name}\n{start.asked}\n{answer}".replace("\0", "").casefold()


def _tool_uses(events: Sequence[AnyEvent]) -> list[dict[str, Any]]:
    """Copied, edited and faked results say nothing about a tool."""
    start, rows = cast(Start, events[0]), dict[str, dict[str, Any]]()
    actions = {event.path: event for event in events if isinstance(event, Action)}
    for seen in (
        e for e in events if isinstance(e, Observation) and not (e.copied or e.altered or e.failure == "denied")
    ):
        tool = tool_title(start, actions[seen.path])[:80].replace("\0", "")
        row = rows.setdefault(tool, {"run_id": start.run, "tool": tool, "calls": 0, "failures": 0, "seconds": 0})
        row.update(
            calls=row["calls"] + 1, failures=row["failures"] + (not seen.ok), seconds=row["seconds"] + seen.seconds
        )
    return list(rows.values())
