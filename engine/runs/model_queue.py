"""Waiting for a busy model. Members take turns, so that one with many calls cannot crowd out one with few."""

import asyncio
import itertools
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from engine.records import OWNER


@dataclass(eq=False)
class _Waiter:
    member: str
    run_id: str
    called: asyncio.Event = field(default_factory=asyncio.Event)


class FairQueue:
    """Used on the engine's loop. Only `place_of` may be asked from elsewhere."""

    def __init__(self) -> None:
        self._waiting: list[_Waiter] = []
        self._inside, self._room = 0, 1
        self._served_at: dict[str, int] = {}
        self._clock = itertools.count(1)

    def place_of(self, run_id: str) -> int:
        """From 1, or 0 if the run is not waiting."""
        return next((place for place, waiter in enumerate(self._waiting, 1) if waiter.run_id == run_id), 0)

    @asynccontextmanager
    async def turn(self, member: str, run_id: str, room: int) -> AsyncIterator[None]:
        """`room` is how many calls the model takes at once."""
        waiter, self._room = _Waiter(member, run_id), room
        self._admit([*self._waiting, waiter])
        try:
            await waiter.called.wait()
            yield
        finally:
            self._inside -= waiter.called.is_set()
            self._admit([other for other in self._waiting if other is not waiter])

    def _admit(self, waiting: list[_Waiter]) -> None:
        while (waiting := self._in_order(waiting)) and self._inside < self._room:
            first, self._inside = waiting.pop(0), self._inside + 1
            self._served_at[first.member] = next(self._clock)
            first.called.set()
        self._waiting = waiting

    def _in_order(self, waiting: list[_Waiter]) -> list[_Waiter]:
        """One call of each member in a round, starting with the owner, and then whoever was served longest ago."""
        calls = Counter[str]()

        def rank(waiter: _Waiter) -> tuple[int, bool, int]:
            calls[waiter.member] += 1
            return calls[waiter.member], waiter.member != OWNER, self._served_at.get(waiter.member, 0)

        return sorted(waiting, key=rank)
