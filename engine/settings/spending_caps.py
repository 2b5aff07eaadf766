"""The caps that runs share: the day's, the class's, a member's, a batch's, and a trigger's for the day."""

import itertools
from collections.abc import Callable, Iterable
from datetime import datetime

from engine.errors import CapReached, NotAllowed, UserError
from engine.records import OWNER
from engine.runtime.budget import Cap, Ledger
from engine.settings.class_rules import Renewal, Rules
from engine.settings.settings import Settings
from engine.store.spending import SpendingStore, StoredLedger

_PERIODS: dict[Renewal, tuple[str, str]] = {
    "daily": ("%Y-%m-%d", "at midnight"),
    "monthly": ("%Y-%m", "on the first of the month"),
}


class Spending:
    def __init__(
        self,
        store: SpendingStore,
        settings: Settings,
        rules: Callable[[], Rules],
        member: str,
        budget_of: Callable[[str], float | None],
        daily_budget_of: Callable[[str], float | None],
    ) -> None:
        self._store, self._settings, self._budget_of = store, settings, budget_of
        self._rules, self._member, self._daily_budget_of = rules, member, daily_budget_of

    def today(self) -> float:
        return self._store.spent(self._daily().key)

    def in_batch(self, batch_id: str) -> float:
        return self._store.spent(f"batch:{batch_id}")

    def by_trigger_today(self, trigger_id: str) -> float:
        return self._store.spent(_trigger_budget(trigger_id, None).key)

    def of_own_budget(self) -> float:
        return self._store.spent(f"member:{_period(self._rules().renews)}:{self._member}")

    def of_class_budget(self) -> dict[str, float]:
        """By member."""
        if self._member != OWNER:
            raise NotAllowed
        return self._store.all_spent(f"member:{_period(self._rules().renews)}:")

    def check(self) -> None:
        """For a run that is about to start or go on, on a model that costs money."""
        for cap in self._caps():
            if cap.dollars is not None and self._store.spent(cap.key) >= cap.dollars:
                raise CapReached(str(cap.reached()))

    def check_trigger(self, trigger_id: str | None) -> None:
        """A budget of 0 still allows a model that is free."""
        if trigger_id and (budget := self._daily_budget_of(trigger_id)) and self.by_trigger_today(trigger_id) >= budget:
            raise CapReached(str(_trigger_budget(trigger_id, budget).reached()))

    def check_can_count(self, unpriced: Iterable[str], budget: float | None = None) -> None:
        """A cap would never be reached by these models. `budget` is a batch's."""
        caps = [cap for cap in (_batch_budget("", budget), *self._caps()) if cap.dollars is not None]
        for label, cap in itertools.product(unpriced, caps):
            raise UserError(str(cap.cannot_count(label)))

    def ledger(self, run_id: str, batch_id: str | None, trigger_id: str | None) -> Ledger:
        own = [_batch_budget(batch_id, self._budget_of(batch_id))] if batch_id else []
        daily = {trigger_id: self._daily_budget_of(trigger_id)} if trigger_id else {}
        return StoredLedger(
            self._store, run_id, lambda: [*self._caps(), *own, *itertools.starmap(_trigger_budget, daily.items())]
        )

    def _caps(self) -> list[Cap]:
        """Always in one order, so that two processes cannot each wait for the other.

        Days and months are both counted, so that changing how a budget renews forgets nothing.
        """
        caps = [self._daily()]
        for renews, (_, when) in _PERIODS.items() if self._member != OWNER else ():
            rules, period = self._rules(), _period(renews)
            whole, own = (rules.class_budget, rules.member_budget) if renews == rules.renews else (None, None)
            advice = f"It renews {when}. Ask your teacher for more, or go on with lessons, which cost nothing."
            caps.append(Cap(f"class:{period}", whole, "the class's budget", advice))
            caps.append(Cap(f"member:{period}:{self._member}", own, "your budget", advice))
        return caps

    def _daily(self) -> Cap:
        remedy = "You can raise or clear it in Settings, or use a model on this computer."
        advice = f"It starts again at midnight. {remedy if self._member == OWNER else 'Your teacher can raise it.'}"
        return Cap(f"day:{_period('daily')}", self._settings.preferences.daily_cap, "today's spending cap", advice)


def _batch_budget(batch_id: str, dollars: float | None) -> Cap:
    return Cap(f"batch:{batch_id}", dollars, "the total budget", "Raise the budget, then resume.")


def _trigger_budget(trigger_id: str, dollars: float | None) -> Cap:
    advice = "It starts again at midnight. The agent's owner can raise it, on its Use tab."
    return Cap(f"trigger:{_period('daily')}:{trigger_id}", dollars, "its daily budget", advice)


def _period(renews: Renewal) -> str:
    return datetime.now().astimezone().strftime(_PERIODS[renews][0])
