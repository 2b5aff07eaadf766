"""One member's test sets, and the results of each go at them."""

from functools import lru_cache

from sqlalchemy import bindparam, delete, insert, update
from sqlmodel import col, select

from engine.store.batches import BatchStore
from engine.store.database import Database
from engine.store.tables import BatchRow, CaseSetRow, CellRow
from engine.test_sets.batch import Batch, BatchPlan, Cell
from engine.test_sets.cases import CaseSet

_CELL = col(CellRow.batch_id) == bindparam("batch"), col(CellRow.number) == bindparam("place")
_UPDATE_CELL, _INSERT_CELL = update(CellRow).where(*_CELL), insert(CellRow)


class CaseSetStore(BatchStore):
    def __init__(self, database: Database, owner: str) -> None:
        super().__init__(database, owner)
        self._my_set = col(CaseSetRow.owner_id) == owner

    def names(self) -> dict[str, str]:
        query = select(CaseSetRow.id, CaseSetRow.name).where(self._my_set).order_by(CaseSetRow.name)
        with self._database.connection() as connection:
            return {row.id: row.name for row in connection.execute(query)}

    def get(self, id: str) -> CaseSet | None:
        with self._database.connection() as connection:
            data = connection.scalar(select(CaseSetRow.data).where(self._my_set, CaseSetRow.id == id))
        return CaseSet.model_validate_json(data) if data else None

    def put(self, id: str, cases: CaseSet) -> None:
        values = {"name": cases.name, "data": cases.model_dump_json()}
        with self._database.connection() as connection:
            change = update(CaseSetRow).where(self._my_set, col(CaseSetRow.id) == id).values(**values)
            if not connection.execute(change).rowcount:
                connection.execute(insert(CaseSetRow).values(id=id, owner_id=self._owner, **values))

    def delete(self, id: str) -> None:
        its = (
            self._my_batch,
            col(BatchRow.set_id).in_([id, f"improve:{id}", *(f"trial:{one}" for one in self.batches(f"improve:{id}"))]),
        )
        with self._database.connection() as connection:
            connection.execute(delete(CellRow).where(col(CellRow.batch_id).in_(select(BatchRow.id).where(*its))))
            connection.execute(delete(BatchRow).where(*its))
            connection.execute(delete(CaseSetRow).where(self._my_set, col(CaseSetRow.id) == id))

    def batch(self, id: str) -> Batch | None:
        with self._database.session() as session:
            if (row := session.exec(select(BatchRow).where(self._my_batch, BatchRow.id == id)).first()) is None:
                return None
            stored = session.exec(select(CellRow.number, CellRow.data).where(CellRow.batch_id == id))
            cells = {number: Cell.model_validate_json(data) for number, data in sorted(stored)}
            return Batch(id, _plan(row.plan), row.budget, row.started_at, row.halted, cells)

    def put_cell(self, batch_id: str, number: int, cell: Cell) -> None:
        data = cell.model_dump_json()
        with self._database.connection() as connection:
            if not connection.execute(_UPDATE_CELL, {"batch": batch_id, "place": number, "data": data}).rowcount:
                connection.execute(_INSERT_CELL, {"batch_id": batch_id, "number": number, "data": data})


@lru_cache(maxsize=4)
def _plan(text: str) -> BatchPlan:
    return BatchPlan.model_validate_json(text)
