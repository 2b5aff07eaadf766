"""One member's unsaved changes, as text under a key for each agent."""

from contextlib import suppress

from sqlalchemy import delete, insert, update
from sqlalchemy.exc import IntegrityError
from sqlmodel import col, select

from engine.store.database import Database
from engine.store.tables import DraftRow, now


class DraftStore:
    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._owner = database, owner
        self._mine = col(DraftRow.owner_id) == owner

    def keys(self) -> list[str]:
        """The one that was changed last comes first."""
        query = select(DraftRow.key).where(self._mine).order_by(col(DraftRow.changed_at).desc())
        with self._database.connection() as connection:
            return list(connection.scalars(query))

    def texts(self) -> list[str]:
        with self._database.connection() as connection:
            return list(connection.scalars(select(DraftRow.text).where(self._mine).order_by(DraftRow.key)))

    def get(self, key: str) -> str | None:
        with self._database.connection() as connection:
            return connection.scalar(select(DraftRow.text).where(self._mine, DraftRow.key == key))

    def put(self, key: str, text: str) -> None:
        change = update(DraftRow).where(self._mine, col(DraftRow.key) == key).values(text=text, changed_at=now())
        with suppress(IntegrityError), self._database.connection() as connection:  # Another tab may add it first.
            if not connection.execute(change).rowcount:
                connection.execute(insert(DraftRow).values(owner_id=self._owner, key=key, text=text, changed_at=now()))

    def delete(self, key: str) -> None:
        with self._database.connection() as connection:
            connection.execute(delete(DraftRow).where(self._mine, col(DraftRow.key) == key))
