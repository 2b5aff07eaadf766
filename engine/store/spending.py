"""Money that is spent and held under caps. Every process goes through the database, so that a cap holds for all."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta

from sqlalchemy import Connection, bindparam, delete, func, insert, update
from sqlalchemy.exc import IntegrityError
from sqlmodel import col, select

from engine.runtime.budget import Cap, Shortfall
from engine.store.database import Database
from engine.store.tables import HoldRow, PotRow, now

_LONGEST_CALL = timedelta(minutes=15)  # An older hold was left by a process that died.
_KEY = col(PotRow.key) == bindparam("pot")
_ADD = update(PotRow).where(_KEY).values(spent=PotRow.spent + bindparam("dollars"))
_ADD_AND_TELL = _ADD.returning(col(PotRow.spent))
_LOCK = update(PotRow).where(_KEY).values(spent=PotRow.spent).returning(col(PotRow.spent))
_SPENT = select(PotRow.spent).where(_KEY)
_HELD = select(func.sum(HoldRow.dollars)).where(HoldRow.key == bindparam("pot"), HoldRow.at > bindparam("since"))
_HOLD, _RELEASE = insert(HoldRow), delete(HoldRow).where(col(HoldRow.call) == bindparam("ended"))


class SpendingStore:
    def __init__(self, database: Database) -> None:
        self._database, self._opened = database, set[str]()

    def spent(self, key: str) -> float:
        with self._database.connection() as connection:
            return connection.scalar(_SPENT, {"pot": key}) or 0

    def all_spent(self, prefix: str) -> dict[str, float]:
        """By the rest of each key."""
        with self._database.connection() as connection:
            pots = connection.execute(select(PotRow.key, PotRow.spent).where(col(PotRow.key).startswith(prefix)))
            return {key.removeprefix(prefix): spent for key, spent in pots}

    def add(self, dollars: float, cap: Cap) -> None:
        """For a call that had no hold."""
        if self._database.quickly(_ADD_AND_TELL, {"pot": cap.key, "dollars": dollars}) is None:
            self._opened.discard(cap.key)
            self.settle("", dollars, [cap])

    def hold(self, call: str, dollars: float, caps: Sequence[Cap]) -> Shortfall | None:
        self._open(caps)
        with self._database.connection() as connection:
            connection.execute(_RELEASE, {"ended": call})  # It is being made again, after a crash.
            shortfalls = [_shortfall(connection, cap, dollars) for cap in caps]
            if any(shortfalls):
                return min(filter(None, shortfalls), key=lambda shortfall: (shortfall.is_busy, shortfall.left))
            connection.execute(_HOLD, [{"key": cap.key, "call": call, "dollars": dollars, "at": now()} for cap in caps])
        return None

    def settle(self, call: str, dollars: float, caps: Sequence[Cap]) -> None:
        self._open(caps)
        with self._database.connection() as connection:
            added = connection.execute(_ADD, [{"pot": cap.key, "dollars": dollars} for cap in caps]).rowcount
            connection.execute(_RELEASE, {"ended": call})
        if added == 0:  # A restore took the pots away.
            self._opened.clear()
            self.settle(call, dollars, caps)

    def _open(self, caps: Sequence[Cap]) -> None:
        for key in {cap.key for cap in caps} - self._opened:
            with suppress(IntegrityError), self._database.connection() as connection:
                connection.execute(insert(PotRow).values(key=key, spent=0))
            self._opened.add(key)


def _shortfall(connection: Connection, cap: Cap, dollars: float) -> Shortfall | None:
    spent = connection.scalar(_LOCK, {"pot": cap.key})  # Nobody else can look until this hold is in.
    left = (cap.dollars or 0) - (spent or 0)
    held = connection.scalar(_HELD, {"pot": cap.key, "since": now() - _LONGEST_CALL}) or 0
    return None if dollars <= left - held else Shortfall(cap, left, is_busy=held > 0)


@dataclass(frozen=True)
class StoredLedger:
    store: SpendingStore
    run_id: str
    caps: Callable[[], list[Cap]]
    """Asked for each call, since the day and the caps can change during a run."""
    _holding: set[str] = field(default_factory=set)

    def hold(self, path: str, dollars: float) -> Shortfall | None:
        if not (caps := [cap for cap in self.caps() if cap.dollars is not None]):
            return None
        self._holding.add(path)
        return self.store.hold(f"{self.run_id}/{path}", dollars, caps)

    def settle(self, path: str, dollars: float) -> None:
        if path in self._holding:
            self._holding.remove(path)
            self.store.settle(f"{self.run_id}/{path}", dollars, self.caps())
        else:
            for cap in self.caps():
                self.store.add(dollars, cap)
