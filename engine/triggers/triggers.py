"""What the owner can do with links, schedules and webhooks, and taking a webhook's deliveries in."""

import hashlib
import json
import secrets
from datetime import UTC, datetime, timedelta
from typing import Any

from engine.errors import UserError
from engine.inventory.agents import Agents
from engine.records import SavedAgent
from engine.runs.tasks import checked_task
from engine.settings.spending_caps import Spending
from engine.support.model_id import HUMAN
from engine.triggers import timing
from engine.triggers.store import TriggerStore
from engine.triggers.trigger import Firing, Link, Schedule, Trigger, Webhook, at

DAILY_BUDGETS = {"link": 5.0, "schedule": 1.0, "webhook": 1.0}
SAME_BODY_HOURS = 12
"""For this long, a delivery with no id and the same body is taken for the same delivery."""
_LONGEST_KEPT_DELIVERY = 100_000
_MOST_EACH = 20


class Paused(UserError):
    pass


class Triggers:
    def __init__(self, store: TriggerStore, agents: Agents, spending: Spending) -> None:
        self._store, self._agents, self._spending = store, agents, spending

    def of_agent(self, agent_id: str, kind: str) -> list[Trigger]:
        return self._store.find(agent_id=agent_id, kind=kind)

    def get(self, id: str) -> Trigger:
        for trigger in self._store.find(id=id):
            return trigger
        raise UserError("That has been deleted, perhaps in another tab. Make a new one.")

    def with_secret(self, kind: str, secret: str) -> Trigger | None:
        """A link is made to be passed round, so its owner can see it again. Only a hash of a webhook's is kept."""
        return next(iter(self._store.find(kind=kind, secret=secret if kind == "link" else _hashed(secret))), None)

    def create(self, agent: SavedAgent, settings: Link | Schedule | Webhook, budget: float) -> tuple[Trigger, str]:
        """With the secret end of its address."""
        self._check(agent, settings)
        if len(self.of_agent(agent.id, settings.kind)) >= _MOST_EACH:
            raise UserError(f"An agent can have {_MOST_EACH} of these. Delete one first.")
        self._store.create(id := secrets.token_hex(8), agent.id, settings, budget=budget, due_at=_first_time(settings))
        secret = "" if isinstance(settings, Schedule) else self.new_secret(id)
        return self.get(id), secret

    def new_secret(self, id: str) -> str:
        """The old address stops working."""
        secret = secrets.token_urlsafe(24)
        self._store.change(id, secret=secret if isinstance(self.get(id).settings, Link) else _hashed(secret))
        return secret

    def change(self, id: str, settings: Link | Schedule | Webhook, budget: float) -> None:
        self._check(self.agent_of(trigger := self.get(id)), settings)
        due_at = None if trigger.paused else _first_time(settings)
        self._store.change(id, settings=settings.model_dump_json(), budget=budget, due_at=due_at)

    def pause(self, id: str, why: str = "You paused it.") -> None:
        self._store.change(id, paused=why, due_at=None)

    def resume(self, id: str) -> None:
        self._store.change(id, paused=None, failures=0, due_at=_first_time(self.get(id).settings))

    def delete(self, id: str) -> None:
        """Its runs stay."""
        self._store.delete(id)

    def firings(self, id: str, most: int = 20) -> list[Firing]:
        return self._store.firings(id, most)

    def agent_of(self, trigger: Trigger) -> SavedAgent:
        if agent := self._agents.get(trigger.agent_id):
            return agent
        raise UserError("Its agent has been deleted. Bring it back on the Agents page.")

    def fire_now(self, id: str) -> None:
        """To try a schedule without waiting for its time."""
        settings, now = self.get(id).settings, datetime.now(UTC)
        assert isinstance(settings, Schedule)
        firing = Firing(secrets.token_hex(6), id, now, "due", settings.task, next_at=now)
        self._store.add_once(firing, firing.id)

    def deliver(self, trigger: Trigger, delivery: Any, sent_id: str = "") -> tuple[Firing, bool]:
        """Its firing, and whether that is new. One that is refused leaves no firing, so the sender can try again."""
        settings, now = trigger.settings, datetime.now(UTC)
        assert isinstance(settings, Webhook)
        body = json.dumps(delivery, ensure_ascii=False, sort_keys=True)
        own_id = at(delivery, settings.id_path) if settings.id_path else None
        sent_id = sent_id if own_id is None else json.dumps(own_id)
        key = _hashed(f"id {sent_id}" if sent_id else f"body {body}")
        if earlier := self._store.with_key(trigger.id, key):
            if sent_id or now - earlier.at < timedelta(hours=SAME_BODY_HOURS):
                return earlier, False
            self._store.change_firing(earlier, key=earlier.id)
        if len(body) <= _LONGEST_KEPT_DELIVERY:
            self._store.change(trigger.id, last_delivery=body)
        if trigger.paused:
            raise Paused("This webhook is paused. Its owner can resume it, on the agent's Use tab.")
        agent = self.agent_of(trigger).spec
        task = checked_task(agent, settings.task_for(agent, delivery))
        self._spending.check_trigger(trigger.id)
        firing = Firing(secrets.token_hex(6), trigger.id, now, "due", task, next_at=now)
        is_new = self._store.add_once(firing, key)
        return firing if is_new else self._store.with_key(trigger.id, key) or firing, is_new

    def _check(self, agent: SavedAgent, settings: Link | Schedule | Webhook) -> None:
        if agent.spec.model == HUMAN:
            raise UserError("This runs with nobody there, so you cannot be its model. Choose another, and save.")
        if isinstance(settings, Schedule):
            checked_task(agent.spec, settings.task)


def _first_time(settings: Link | Schedule | Webhook) -> datetime | None:
    if not isinstance(settings, Schedule):
        return None
    return next(timing.times_after(settings.when, settings.zone, datetime.now(UTC)), None)


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
