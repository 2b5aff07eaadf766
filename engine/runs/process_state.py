"""What all members' workspaces in one process have in common. Doors never touch it."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import StorageError
from engine.runs.live_run import LiveRun, StopWatcher
from engine.settings.class_rules import Classroom
from engine.settings.settings import PREFERENCES, Preferences
from engine.store.database import Database
from engine.store.members import Roster
from engine.store.runs import asked_to_stop
from engine.store.settings import StoredSettings
from engine.store.spending import SpendingStore
from engine.store.writer_lock import LockFile, Locks
from engine.support.disk_errors import remedy

if TYPE_CHECKING:
    from engine.cluster.jobs import Jobs
    from engine.cluster.relay import Relay


class ProcessState:
    def __init__(self, home: Path) -> None:
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            (home / "locks").mkdir(exist_ok=True)
            self.home, self.database = home, Database(home)
        except OSError as error:
            raise StorageError(
                f"Loopglass cannot keep its data in {home} ({error.strerror}). {remedy(error)} "
                "Set LOOPGLASS_HOME to keep it somewhere else."
            ) from error
        self.roster, self.spending = Roster(self.database), SpendingStore(self.database)
        self.classroom = StoredSettings(self.database, "class", Classroom)
        self.live: dict[str, LiveRun] = {}
        self.interruptions: dict[str, str] = {}
        """Why runs were cut off. It is kept here because the database could not be written."""
        self.stop_watcher = StopWatcher(self.live, partial(asked_to_stop, self.database))

        self.locks: Locks = partial(LockFile, home / "locks")
        self.preferences: StoredSettings[Preferences] | None = None
        self.relay: Relay | None = None
        if self.database.is_postgres:
            from engine.cluster import leases, relay

            self.locks, self.relay = leases.Leases(self.database), relay.Relay(self.database.address, self.live)
            self.preferences = StoredSettings(self.database, PREFERENCES, Preferences)

    @cached_property
    def jobs(self) -> "Jobs | None":
        if not self.database.is_postgres:
            return None
        from engine.cluster.jobs import Jobs

        return Jobs(self.database)
