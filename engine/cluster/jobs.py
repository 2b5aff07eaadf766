"""Handing runs, tests and sheets to workers, through Procrastinate."""

from typing import Literal

import procrastinate
from procrastinate.schema import SchemaManager
from sqlalchemy import text

from engine.cluster.leases import LEASE_SECONDS
from engine.records import OWNER
from engine.store.database import Database

JobKind = Literal["run", "test", "sheet"]

_OPEN = "status IN ('todo', 'doing')"
_OF_MEMBER = text(f"SELECT count(*) FROM procrastinate_jobs WHERE {_OPEN} AND args->>'member' = :member")
_TO_DO = text("SELECT 1 FROM procrastinate_jobs WHERE status = 'todo' AND lock = :id")
_PLACE = text(
    "SELECT min(CASE WHEN mine.status = 'doing' THEN 0 ELSE (SELECT count(*) FROM procrastinate_jobs AS other "
    "WHERE other.status = 'todo' AND (-other.priority, other.id) <= (-mine.priority, mine.id)) END) "
    f"FROM procrastinate_jobs AS mine WHERE {_OPEN} AND lock = :id"
)
_WORKERS = text(
    f"SELECT count(*) FROM procrastinate_workers WHERE last_heartbeat > now() - '{LEASE_SECONDS}s'::interval"
)


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._app = procrastinate.App(connector=procrastinate.SyncPsycopgConnector())  # It borrows our connections.
        with database.alone() as connection:
            if connection.scalar(text("SELECT to_regclass('procrastinate_jobs')")) is None:
                connection.exec_driver_sql(SchemaManager.get_schema().replace("%", "%%"))

    def add(self, kind: JobKind, id: str, member: str) -> None:
        """Everyone's first job goes before anyone's second."""
        with self._database.connection() as connection:
            if connection.scalar(_TO_DO, {"id": id}) is None:
                priority = (member == OWNER) - connection.scalar(_OF_MEMBER, {"member": member})
                driver = connection.connection.driver_connection
                self._app.configure_task(kind, lock=id, priority=priority, connection=driver).defer(
                    id=id, member=member
                )

    def place(self, id: str) -> int | None:
        """In the line, from 1. It is 0 once a worker has it, and None if there is no such job."""
        with self._database.connection() as connection:
            place: int | None = connection.scalar(_PLACE, {"id": id})
        return place

    def count_of(self, member: str) -> int:
        with self._database.connection() as connection:
            return int(connection.scalar(_OF_MEMBER, {"member": member}))

    def workers(self) -> int:
        with self._database.connection() as connection:
            return int(connection.scalar(_WORKERS))
