"""Settings that are kept in the database, so that every process sees the same."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Generic, TypeVar

from pydantic import BaseModel
from sqlalchemy import insert, update
from sqlalchemy.exc import IntegrityError
from sqlmodel import col, select

from engine.store.database import Database
from engine.store.tables import DocumentRow

Shape = TypeVar("Shape", bound=BaseModel)
_FRESH_SECONDS = 0.5  # One page reads its settings many times.


class StoredSettings(Generic[Shape]):
    def __init__(self, database: Database, key: str, shape: type[Shape]) -> None:
        self._database, self._key, self._shape = database, key, shape
        self._latest: tuple[float, Shape] | None = None

    def read(self) -> Shape:
        latest = self._latest
        if latest is None or time.monotonic() - latest[0] > _FRESH_SECONDS:
            with self._database.connection() as connection:
                text = connection.scalar(select(DocumentRow.text).where(DocumentRow.key == self._key))
            latest = self._latest = time.monotonic(), self._shape.model_validate_json(text or "{}")
        return latest[1]

    @contextmanager
    def changing(self) -> Iterator[Shape]:
        with suppress(IntegrityError), self._database.connection() as connection:
            connection.execute(insert(DocumentRow).values(key=self._key, text="{}"))
        change = update(DocumentRow).where(col(DocumentRow.key) == self._key)
        with self._database.connection() as connection:
            locked = connection.scalar(change.values(text=DocumentRow.text).returning(col(DocumentRow.text)))
            value = self._shape.model_validate_json(locked or "{}")
            yield value
            connection.execute(change.values(text=value.model_dump_json()))
        self._latest = None
