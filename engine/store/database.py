"""Opening the database, and bringing its schema up to date."""

import os
import sqlite3
import threading
import weakref
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any, cast

import sqlalchemy
from filelock import FileLock
from sqlalchemy import ClauseElement, Executable
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlmodel import Session

from engine.errors import StorageError, UserError
from engine.store.sqlite_errors import cause_and_remedy, sqlite_error
from engine.store.tables import now

SCHEMA_VERSION = "0009"
"""The newest migration. Knowing it here spares most starts the import of Alembic."""

MIGRATIONS = Path(__file__).with_name("migrations")

LOCK_PATIENCE_SECONDS = 5.0
"""How long to wait for another program's write to SQLite."""

_MIGRATING = 0x4C6F6F70  # The number of PostgreSQL's lock.
# A process that freezes inside a transaction must not keep others from taking its runs over.
_POSTGRES_SESSION = {"connect_timeout": 5, "options": "-c timezone=UTC -c idle_in_transaction_session_timeout=5s"}


class Database:
    def __init__(self, home: Path, own_file: bool = False) -> None:
        """With `own_file`, the environment has no say."""
        self._home, self._place = home, str(home / "loopglass.db")
        url: str | sqlalchemy.URL = sqlalchemy.URL.create("sqlite", database=self._place)
        if not own_file and (given := os.environ.get("LOOPGLASS_DATABASE_URL", "").strip()):
            url, self._place = given, "LOOPGLASS_DATABASE_URL"
        try:
            self.engine = _engine_for(sqlalchemy.make_url(url))
        except ImportError:
            raise StorageError(
                "PostgreSQL needs the cluster extra. Start once with “python scripts/start.py --with-cluster”, "
                "or in a clone run: pip install '.[cluster]'"
            ) from None
        except (ArgumentError, ValueError):
            raise StorageError(
                "LOOPGLASS_DATABASE_URL is not a database address that can be opened here. Write it like "
                "postgresql://user:password@host/loopglass or sqlite:///path/to/loopglass.db, or unset it."
            ) from None
        self._direct_turn = threading.Lock()
        self.is_postgres = self.engine.dialect.name == "postgresql"
        with FileLock(home / "migrate.lock"):
            self._migrate()

    @property
    def address(self) -> str:
        """As PostgreSQL's own client takes it, password and all."""
        return self.engine.url.set(drivername="postgresql").render_as_string(hide_password=False)

    @cached_property
    def file(self) -> Path | None:
        url = self.engine.url
        return Path(url.database) if self.engine.dialect.name == "sqlite" and url.database else None

    def copy_to(self, target: Path) -> None:
        assert self.file
        target.parent.mkdir(exist_ok=True)
        copy_database(self.file, target)

    @contextmanager
    def connection(self) -> Iterator[sqlalchemy.Connection]:
        """A transaction, committed at the end."""
        try:
            with self.engine.begin() as connection:
                yield connection
        except IntegrityError:
            raise
        except DataError as error:
            raise UserError("That holds a character or a number that the database cannot take. Retype it.") from error
        except (DBAPIError, PoolTimeout) as error:
            raise self._unusable(getattr(error, "orig", "every connection is busy")) from error

    def quickly(self, statement: Executable, values: Mapping[str, str | float]) -> Any:
        """One statement, committed, and its first value. It is for those that every step makes.

        On SQLite, the pool and SQLAlchemy cost three times as much as the statement itself, so this goes round them.
        """
        if not self.file:
            with self.connection() as connection:
                result = connection.execute(statement, values)
                return result.scalar() if result.returns_rows else None
        try:
            with self._direct_turn, self._direct as direct:
                return next((row[0] for row in direct.execute(_for_sqlite(statement), values).fetchall()), None)
        except sqlite3.Error as error:
            raise self._unusable(error) from error

    @cached_property
    def _direct(self) -> sqlite3.Connection:
        assert self.file
        connection = sqlite3.connect(self.file, timeout=LOCK_PATIENCE_SECONDS, check_same_thread=False)
        weakref.finalize(self, connection.close)
        _tune_sqlite(connection, None)
        return connection

    @contextmanager
    def alone(self) -> Iterator[sqlalchemy.Connection]:
        """A transaction that may take its time, while no other process changes the schema."""
        with self.connection() as connection:
            if self.is_postgres:
                connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATING})")
            yield connection

    @contextmanager
    def session(self) -> Iterator[Session]:
        with self.connection() as connection, Session(connection, expire_on_commit=False) as session:
            yield session
            session.flush()

    def _unusable(self, error: object) -> StorageError:
        if self.is_postgres:
            said = str(error)
            return StorageError(
                f"The database is not answering ({said.splitlines()[0].rpartition('failed: ')[2].strip()}). "
                "What was saved is safe. Try again in a moment; if it lasts, check PostgreSQL and its address."
            )
        return StorageError(f"The database ({self._place}) cannot be used: {cause_and_remedy(error, self.file)}")

    def _migrate(self) -> None:
        with self.alone() as connection:
            version = ""
            if sqlalchemy.inspect(connection).has_table("alembic_version"):
                version = connection.scalar(sqlalchemy.text("SELECT version_num FROM alembic_version")) or ""
            if version > SCHEMA_VERSION:
                raise StorageError(
                    "This database was made by a newer Loopglass, and was left as it is. Update Loopglass."
                )
            if version < SCHEMA_VERSION:
                from alembic import command
                from alembic.config import Config

                if version and self.file:
                    self.copy_to(self._home / "backups" / f"schema-{version}-{now():%Y%m%d-%H%M%S}.db")
                if connection.dialect.name == "sqlite":
                    connection.exec_driver_sql("BEGIN")  # Its driver would commit each CREATE on its own.
                config = Config(attributes={"connection": connection})
                config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
                command.upgrade(config, "head")


def copy_database(source: Path, target: Path) -> None:
    """One consistent moment of it, also while others read or write either."""

    def give_up_if_locked(status: int, *_: int) -> None:  # Python would try again for ever.
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise sqlite_error(status)

    try:
        with (
            closing(sqlite3.connect(source, timeout=LOCK_PATIENCE_SECONDS)) as reading,
            closing(sqlite3.connect(target, timeout=2 * LOCK_PATIENCE_SECONDS)) as writing,
        ):
            reading.backup(writing, progress=give_up_if_locked)
    except sqlite3.Error as error:
        raise StorageError(f"The database cannot be copied to {target}: {cause_and_remedy(error, target)}") from error


@cache
def _for_sqlite(statement: Executable) -> str:
    return str(cast(ClauseElement, statement).compile(dialect=sqlite.dialect(paramstyle="named")))


def _engine_for(url: sqlalchemy.URL) -> sqlalchemy.Engine:
    backend = url.get_backend_name()
    if backend in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
        return sqlalchemy.create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args=_POSTGRES_SESSION)
    if backend != "sqlite":
        raise ValueError(backend)
    patience = {} if "timeout" in url.query else {"timeout": LOCK_PATIENCE_SECONDS}
    engine = sqlalchemy.create_engine(url, hide_parameters=True, max_overflow=-1, connect_args=patience)
    sqlalchemy.event.listen(engine, "connect", _tune_sqlite)
    return engine


def _tune_sqlite(connection: Any, _: Any) -> None:
    connection.text_factory = bytes  # A path need not be UTF-8, or be text in this locale.
    file = connection.execute("PRAGMA database_list").fetchone()[2]
    connection.text_factory = str
    if file and not os.access(file, os.W_OK):  # It would be kept, and stay read-only after the file no longer is.
        connection.close()
        raise sqlite_error(sqlite3.SQLITE_READONLY)
    # With WAL, NORMAL loses nothing when the process dies; only a power cut can lose the last commits.
    for pragma in ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
