"""Which content the database still names, for any member."""

import re

from sqlalchemy import Connection, true
from sqlmodel import col, select

from engine.store.tables import AgentRow, BatchRow, EventRow, FileHolderRow, LessonRow, UploadRow, VersionRow

_HASH = re.compile(r"\b[0-9a-f]{64}\b")
_PLACES = (
    (col(UploadRow.sha256), true()),
    (col(VersionRow.spec), true()),  # An agent that was saved from a run has that run's files.
    (col(AgentRow.published), col(AgentRow.published).is_not(None)),
    (col(LessonRow.text), true()),
    (col(BatchRow.plan), true()),
    (col(EventRow.data), col(EventRow.type).in_(["start", "observation"])),
)


def is_named(connection: Connection, sha256: str) -> bool:
    queries = (select(true()).where(text.contains(sha256), kind).limit(1) for text, kind in _PLACES)
    return any(map(connection.scalar, queries))


def all_named(connection: Connection) -> set[str]:
    hashes: set[str] = set()
    for column, kind in _PLACES:
        for text in connection.scalars(select(column).where(kind).execution_options(yield_per=200)):
            hashes.update(_HASH.findall(str(text)))
    return hashes


def ever_kept(connection: Connection) -> set[str]:
    return set(connection.scalars(select(FileHolderRow.sha256)))
