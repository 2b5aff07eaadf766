"""Steps, tokens and money. A call reserves its worst case first, so calls made together cannot overshoot."""

import asyncio
from dataclasses import dataclass
from typing import Literal, Protocol

from engine.events import Request
from engine.log import endings
from engine.log.endings import SHARED_CAP
from engine.log.spent import Spent
from engine.models.base import Model, Usage
from engine.spec import Limits
from engine.support.text import money

_SHORTEST_USEFUL_REPLY = 16
_SHORTEST_REPLY_UNDER_A_CAP = 500  # A reply that a cap cut off would be paid for and lost.
_CAP_CHECK_SECONDS = 0.1


@dataclass(frozen=True)
class Cap:
    """A limit on what many runs may spend together."""

    key: str
    dollars: float | None
    """With None, spending is only counted."""
    name: str
    advice: str

    def reached(self, needed: float = 0, left: float = 0) -> endings.Ending:
        if needed > (self.dollars or 0):
            why = (
                f"One step could cost {money(needed)}, which is more than all of {self.name} of {money(self.dollars)}."
            )
            return endings.Ending("cost_limit", why, "Whoever set that has to raise it first.", SHARED_CAP)
        why = f"Nothing is left of {self.name} of {money(self.dollars)}."
        if left > 0:
            why = f"Of {self.name} of {money(self.dollars)}, {money(left)} is left. A step could cost {money(needed)}."
        return endings.Ending("cost_limit", why, self.advice, SHARED_CAP)

    def cannot_count(self, model: str) -> endings.Ending:
        why = f"{model} has no known price, so {self.name} of {money(self.dollars)} cannot count what it costs."
        return endings.Ending("cost_limit", why, "Enter its price in Settings, even one of 0.", SHARED_CAP)


@dataclass(frozen=True)
class Shortfall:
    cap: Cap
    left: float
    is_busy: bool
    """True while other calls hold money that they may hand back."""


class Ledger(Protocol):
    def hold(self, path: str, dollars: float) -> Shortfall | None: ...

    def settle(self, path: str, dollars: float) -> None: ...

    def caps(self) -> list[Cap]: ...


@dataclass(frozen=True, eq=False)
class Reservation:
    max_tokens: int
    tokens: int
    cost: float
    cut_by: Literal["token_limit", "cost_limit"] | None


class Budget:
    def __init__(self, limits: Limits, spent: Spent) -> None:
        self.limits, self.spent = limits, spent
        self._open: set[Reservation] = set()
        self._settled = asyncio.Event()

    @property
    def steps_left(self) -> int:
        return max(0, (self.limits.steps or 0) - self.spent.steps)

    @property
    def share_used(self) -> float:
        """Of the token limit or the cost limit, whichever is nearer."""
        pairs = (self.spent.tokens, self.limits.tokens), (self.spent.known_cost, self.limits.cost_usd)
        return max((used / limit for used, limit in pairs if limit), default=0)

    async def reserve(self, model: Model, input_tokens: int, wanted: int, is_new: bool = True) -> Reservation:
        """Set room aside for one call, with as long a reply as the limits allow. Another try is not a new step."""
        while True:
            reservation = self._largest_that_fits(model, input_tokens, wanted)
            # Calls in flight are paid for, and usually hand most of their room back. So wait for them.
            if ((self.steps_left or not is_new) and reservation.cut_by is None) or not self._open:
                break
            self._settled.clear()
            await self._settled.wait()
        if is_new and not self.steps_left:
            raise endings.limit_reached("step_limit", self.limits)
        if reservation.cut_by and reservation.max_tokens < _SHORTEST_USEFUL_REPLY:
            raise endings.limit_reached(reservation.cut_by, self.limits)
        self._open.add(reservation)
        return reservation

    def reserve_again(self, model: Model, request: Request) -> Reservation:
        """Hold the room of a call that was under way when its process died."""
        reservation = _reservation(model, request.estimated_tokens, request.max_tokens, request.cut_by)
        self._open.add(reservation)
        return reservation

    def release(self, reservation: Reservation) -> None:
        self._open.discard(reservation)
        self._settled.set()

    def _largest_that_fits(self, model: Model, input_tokens: int, wanted: int) -> Reservation:
        tokens_left = (self.limits.tokens or 0) - self.spent.tokens - sum(r.tokens for r in self._open)
        money_left = (self.limits.cost_usd or 0) - self.spent.known_cost - sum(r.cost for r in self._open)
        max_tokens = max(0, min(wanted, tokens_left - input_tokens))
        fitted = _reservation(model, input_tokens, max_tokens, "token_limit" if max_tokens < wanted else None)
        if fitted.cost <= max(0, money_left):
            return fitted
        input_cost = _reservation(model, input_tokens, 0, None).cost
        if input_cost >= money_left:
            return _reservation(model, input_tokens, 0, "cost_limit")
        affordable = int(max_tokens * (money_left - input_cost) / (fitted.cost - input_cost))
        return _reservation(model, input_tokens, affordable, "cost_limit")


async def hold_in(ledger: Ledger, path: str, model: Model, room: Reservation) -> int:
    """Holds the call's worst case under every cap, and returns the longest reply that they leave room for."""
    input_tokens = room.tokens - room.max_tokens
    while shortfall := ledger.hold(path, room.cost):
        if shortfall.is_busy:
            await asyncio.sleep(_CAP_CHECK_SECONDS)
        elif room.max_tokens >= 2 * _SHORTEST_REPLY_UNDER_A_CAP:
            room = _reservation(model, input_tokens, room.max_tokens // 2, None)
        else:
            raise shortfall.cap.reached(room.cost, shortfall.left)
    return room.max_tokens


def _reservation(
    model: Model, input_tokens: int, max_tokens: int, cut_by: Literal["token_limit", "cost_limit"] | None
) -> Reservation:
    # Writing all of the input to the cache is the dearest that a call can be.
    worst_case = Usage(input=input_tokens, cache_write=input_tokens, output=max_tokens)
    return Reservation(max_tokens, input_tokens + max_tokens, model.cost(worst_case) or 0, cut_by)
