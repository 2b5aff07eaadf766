"""One member's sheets. Rows are read a page at a time, so that memory does not grow with a sheet."""

import itertools
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import get_args

from sqlalchemy import bindparam, delete, func, insert, update
from sqlmodel import col, select

from engine.sheets.sheet import Cell, Row, RowResult, Sheet, SheetPlan, State, shown
from engine.store.batches import BatchStore
from engine.store.tables import BatchRow, SheetRow, now

_PAGE = 200
_ONE = update(SheetRow).where(col(SheetRow.batch_id) == bindparam("sheet"), col(SheetRow.number) == bindparam("row"))
_BEGIN = _ONE.values(run_id=bindparam("run"))
_FINISH = _ONE.values(state=bindparam("now"), result=bindparam("outcome"))


def _set_of(agent_id: str | None) -> str:
    return f"sheet:{agent_id or ''}"


class SheetStore(BatchStore):
    def create(self, id: str, plan: SheetPlan, rows: Iterable[Sequence[Cell]]) -> None:
        numbered = enumerate(rows, len(plan.heading.top) + 1)
        with self._database.connection() as connection:
            about = {"set_id": _set_of(plan.agent_id), "plan": plan.model_dump_json(), "started_at": now()}
            connection.execute(insert(BatchRow).values(id=id, owner_id=self._owner, stop_requested=False, **about))
            while page := list(itertools.islice(numbered, _PAGE)):
                stored = [{"batch_id": id, "number": n, "cells": json.dumps(r), "state": _first(r)} for n, r in page]
                connection.execute(insert(SheetRow), stored)

    def of_agent(self, agent_id: str | None) -> list[str]:
        return list(self.batches(_set_of(agent_id)))

    def get(self, id: str) -> Sheet | None:
        mine = self._my_batch, BatchRow.id == id, col(BatchRow.set_id).startswith(_set_of(None))
        by_state = select(SheetRow.state, func.count()).where(SheetRow.batch_id == id).group_by(SheetRow.state)
        with self._database.session() as session:
            if (row := session.exec(select(BatchRow).where(*mine)).first()) is None:
                return None
            counts = Counter[State](dict(session.exec(by_state).all()))  # type: ignore[arg-type]
            return Sheet(id, _plan(row.plan), row.budget, row.halted, counts)

    def rows(self, id: str, *states: State) -> Iterator[Row]:
        its, last = (SheetRow.batch_id == id, col(SheetRow.state).in_(states or get_args(State))), 0
        while True:
            query = select(SheetRow).where(*its, SheetRow.number > last).order_by(col(SheetRow.number)).limit(_PAGE)
            with self._database.connection() as connection:
                page = connection.execute(query).all()
            for row in page:
                cells = [cell if isinstance(cell, str) else tuple(cell) for cell in json.loads(row.cells)]
                result = RowResult.model_validate_json(row.result) if row.result else None
                yield Row(last := row.number, cells, row.state, row.run_id, result)
            if len(page) < _PAGE:
                return

    def queue(self, id: str, state: State, most: int | None = None) -> None:
        its = col(SheetRow.batch_id) == id, col(SheetRow.state) == state
        chosen = select(SheetRow.number).where(*its).order_by(col(SheetRow.number)).limit(most)
        with self._database.connection() as connection:
            change = update(SheetRow).where(*its, col(SheetRow.number).in_(chosen))
            connection.execute(change.values(state="queued", run_id=None, result=None))

    def begin_row(self, id: str, number: int, run_id: str) -> None:
        self._database.quickly(_BEGIN, {"sheet": id, "row": number, "run": run_id})

    def finish_row(self, id: str, number: int, result: RowResult) -> None:
        state = "answered" if result.ending == "answered" else "failed"
        self._database.quickly(_FINISH, {"sheet": id, "row": number, "now": state, "outcome": result.model_dump_json()})

    def delete(self, id: str) -> None:
        with self._database.connection() as connection:
            connection.execute(delete(SheetRow).where(col(SheetRow.batch_id) == id))
            connection.execute(delete(BatchRow).where(col(BatchRow.id) == id))


def _first(cells: Sequence[Cell]) -> State:
    return "new" if any(shown(cell).strip() for cell in cells) else "blank"


@lru_cache(maxsize=16)
def _plan(text: str) -> SheetPlan:
    return SheetPlan.model_validate_json(text)
