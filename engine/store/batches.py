"""What every batch of one member's has, whether it is a go at a test set, a sheet of tasks or an improvement."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel
from sqlalchemy import bindparam, update
from sqlmodel import col, select

from engine.store.database import Database
from engine.store.tables import BatchRow

_BUDGET = select(BatchRow.budget).where(BatchRow.id == bindparam("id"))


class BatchStore:
    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._owner, self._my_batch = database, owner, col(BatchRow.owner_id) == owner

    def create_batch(self, id: str, set_id: str, plan: BaseModel) -> None:
        with self._database.session() as session:
            session.add(BatchRow(id=id, owner_id=self._owner, set_id=set_id, plan=plan.model_dump_json()))

    def row(self, id: str) -> BatchRow | None:
        with self._database.session() as session:
            return session.exec(select(BatchRow).where(self._my_batch, BatchRow.id == id)).first()

    def change_batch(self, id: str, **values: Any) -> None:
        with self._database.connection() as connection:
            connection.execute(update(BatchRow).where(self._my_batch, col(BatchRow.id) == id).values(**values))

    def stop_requested(self, id: str) -> bool:
        with self._database.connection() as connection:
            return bool(connection.scalar(select(BatchRow.stop_requested).where(BatchRow.id == id)))

    def budget_of(self, id: str) -> float | None:
        budget: float | None = self._database.quickly(_BUDGET, {"id": id})
        return budget

    def batches(self, set_id: str) -> dict[str, datetime]:
        """Newest first."""
        query = select(BatchRow.id, BatchRow.started_at).where(self._my_batch, BatchRow.set_id == set_id)
        with self._database.connection() as connection:
            return {
                row.id: row.started_at for row in connection.execute(query.order_by(col(BatchRow.started_at).desc()))
            }
