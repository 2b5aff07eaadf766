import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

Activity = Literal["working", "waiting"]


class Clock:
    """Run time. It stands still while something waits and nothing works."""

    def __init__(self, elapsed: float = 0) -> None:
        self._under_way = {"working": 0, "waiting": 0}
        self._reading = (elapsed, time.monotonic(), True)  # One value, since other threads read it.

    @property
    def ticking(self) -> bool:
        return self._reading[2]

    @property
    def elapsed(self) -> float:
        elapsed, since, ticking = self._reading
        return elapsed + (time.monotonic() - since if ticking else 0)

    @contextmanager
    def while_(self, activity: Activity) -> Iterator[None]:
        self._count(activity, +1)
        try:
            yield
        finally:
            self._count(activity, -1)

    def _count(self, activity: Activity, change: int) -> None:
        self._under_way[activity] += change
        ticking = self._under_way["working"] > 0 or self._under_way["waiting"] == 0
        self._reading = (self.elapsed, time.monotonic(), ticking)
