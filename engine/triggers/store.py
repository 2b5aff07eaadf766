"""The owner's triggers and their firings. Several servers may work on them, so each step is claimed by one update."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import bindparam, delete, insert, update
from sqlalchemy.exc import IntegrityError
from sqlmodel import col, select

from engine.records import OWNER
from engine.store.database import Database
from engine.store.tables import FiringRow, TriggerRow
from engine.triggers.trigger import Firing, Link, Schedule, Settings, Trigger, Webhook
from engine.values.task import Task

_SETTINGS: TypeAdapter[Link | Schedule | Webhook] = TypeAdapter(Settings)
_BUDGET = select(TriggerRow.budget).where(TriggerRow.id == bindparam("id"))


class TriggerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, id: str, agent_id: str, settings: Link | Schedule | Webhook, **values: Any) -> None:
        about = {"kind": settings.kind, "settings": settings.model_dump_json(), **values}
        with self._database.session() as session:
            session.add(TriggerRow(id=id, owner_id=OWNER, agent_id=agent_id, **about))

    def find(self, **wanted: str) -> list[Trigger]:
        """Oldest first."""
        return self._triggers(*(getattr(TriggerRow, name) == value for name, value in wanted.items()))

    def due(self, now: datetime) -> list[Trigger]:
        return self._triggers(col(TriggerRow.due_at) <= now)

    def budget_of(self, id: str) -> float | None:
        budget: float | None = self._database.quickly(_BUDGET, {"id": id})
        return budget

    def change(self, id: str, **values: Any) -> None:
        with self._database.connection() as connection:
            connection.execute(update(TriggerRow).where(col(TriggerRow.id) == id).values(**values))

    def delete(self, id: str) -> None:
        with self._database.connection() as connection:
            connection.execute(delete(FiringRow).where(col(FiringRow.trigger_id) == id))
            connection.execute(delete(TriggerRow).where(col(TriggerRow.id) == id))

    def advance(self, trigger: Trigger, due_at: datetime | None, firings: Sequence[Firing]) -> None:
        """Of several servers that see a schedule due, only the first records its firings."""
        unchanged = col(TriggerRow.id) == trigger.id, col(TriggerRow.due_at) == trigger.due_at
        with self._database.connection() as connection:
            if connection.execute(update(TriggerRow).where(*unchanged).values(due_at=due_at)).rowcount:
                connection.execute(insert(FiringRow), [_row(firing, firing.id) for firing in firings])

    def add_once(self, firing: Firing, key: str) -> bool:
        """False if there is one with this key."""
        try:
            with self._database.connection() as connection:
                connection.execute(insert(FiringRow), _row(firing, key))
        except IntegrityError:
            return False
        return True

    def with_key(self, trigger_id: str, key: str) -> Firing | None:
        return next(iter(self._firings(FiringRow.trigger_id == trigger_id, FiringRow.key == key)), None)

    def firings(self, trigger_id: str, most: int) -> list[Firing]:
        """Newest first."""
        return self._firings(FiringRow.trigger_id == trigger_id, most=most)

    def open_firings(self) -> list[Firing]:
        """Oldest first."""
        return self._firings(col(FiringRow.next_at).is_not(None))[::-1]

    def change_firing(self, firing: Firing, **values: Any) -> bool:
        """False if another server has changed it since it was read."""
        with self._database.connection() as connection:
            return bool(connection.execute(_change(firing, values)).rowcount)

    def settle(self, firing: Firing, has_failed: bool | None, **values: Any) -> int:
        """Returns its trigger's failures in a row. None leaves that count as it is."""
        failures = col(TriggerRow.failures)
        count = update(TriggerRow).where(col(TriggerRow.id) == firing.trigger_id).returning(failures)
        with self._database.connection() as connection:
            is_ours = connection.execute(_change(firing, {**values, "task": None, "next_at": None})).rowcount
            if not is_ours or has_failed is None:
                return 0
            return connection.scalar(count.values(failures=failures + 1 if has_failed else 0)) or 0

    def forget_before(self, moment: datetime) -> None:
        with self._database.connection() as connection:
            connection.execute(delete(FiringRow).where(col(FiringRow.at) < moment, col(FiringRow.next_at).is_(None)))

    def _triggers(self, *conditions: Any) -> list[Trigger]:
        with self._database.connection() as connection:
            rows = connection.execute(select(TriggerRow).where(*conditions).order_by(col(TriggerRow.created_at))).all()
        return [
            Trigger(
                r.id,
                r.agent_id,
                _SETTINGS.validate_json(r.settings),
                r.budget,
                r.secret,
                r.due_at,
                r.paused,
                r.last_delivery,
            )
            for r in rows
        ]

    def _firings(self, *conditions: Any, most: int | None = None) -> list[Firing]:
        query = select(FiringRow).where(*conditions).order_by(col(FiringRow.at).desc()).limit(most)
        with self._database.connection() as connection:
            rows = connection.execute(query).all()
        return [
            Firing(
                r.id,
                r.trigger_id,
                r.at,
                r.state,
                r.task and Task.model_validate_json(r.task),
                r.note,
                r.posts,
                r.next_at,
            )
            for r in rows
        ]


def _row(firing: Firing, key: str) -> dict[str, Any]:
    return {**vars(firing), "key": key, "task": firing.task and firing.task.model_dump_json()}


def _change(firing: Firing, values: Mapping[str, Any]) -> Any:
    unchanged = col(FiringRow.id) == firing.id, col(FiringRow.next_at) == firing.next_at
    return update(FiringRow).where(*unchanged, col(FiringRow.state) == firing.state).values(**values)
