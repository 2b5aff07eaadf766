"""Seeing each firing through: starting its run, resuming that after a crash, and posting its result.

All that it knows is in the database, so any server can take the next step, and one that dies loses nothing.
"""

import itertools
import logging
import secrets
from collections import deque
from collections.abc import Callable, Coroutine
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any, cast

from engine.errors import CapReached, StorageError, UserError
from engine.events import End, Start
from engine.log import narration
from engine.log.endings import SHARED_CAP
from engine.records import GOING
from engine.runs.launcher import AlreadyGoing
from engine.runs.runs import Runs
from engine.support import background
from engine.support.text import count, paragraphs
from engine.triggers import timing
from engine.triggers.store import TriggerStore
from engine.triggers.trigger import Firing, Link, Schedule, State, Trigger
from engine.triggers.triggers import Triggers
from engine.values.event_parts import Json

Post = Callable[[str, Json, str], Coroutine[Any, Any, None]]
"""Sends a result to an address, under a key that is the same for each try. Raises `UserError` if it is not taken."""

MOST_FAILURES = 5
POST_WAITS = (2, 10, 60, 600, 3600)
_LATEST_START = timedelta(minutes=2)
_CLAIM = timedelta(seconds=45)  # Longer than a post can take. A server that dies holds a firing up for this long.
_MOST_MISSED_LISTED = 100
_MISSED = "Loopglass was closed, or this computer was asleep."

logger = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, store: TriggerStore, triggers: Triggers, runs: Runs, post: Post) -> None:
        self._store, self._triggers, self._runs, self._post = store, triggers, runs, post

    def tick(self, now: datetime | None = None) -> None:
        now = now or datetime.now(UTC)
        for trigger in self._store.due(now):
            self._record_times(trigger, now)
        for firing in self._store.open_firings():
            if firing.next_at and firing.next_at <= now:
                self.advance(firing, now)

    def advance(self, firing: Firing, now: datetime) -> None:
        """One step, unless its run is going or another server is taking that step."""
        status = self._status(firing)
        if status in GOING and firing.state == "running":
            return
        if not self._store.change_firing(firing, next_at=now + _CLAIM):
            return
        firing = replace(firing, next_at=now + _CLAIM)
        try:
            if firing.state == "due" or status == "interrupted":
                self._set_going(firing, status, now)
            else:
                self._finish(firing, now)
        except (StorageError, AlreadyGoing):
            return  # It is tried again when the claim lapses.
        except CapReached as error:
            if status is None:
                self._store.settle(firing, None, state="skipped", note=str(error))
        except UserError as error:
            self._settle(firing, "failed", str(error))

    def _record_times(self, trigger: Trigger, now: datetime) -> None:
        """Only the latest is run, and only if it is recent, so that a server which was closed starts no burst."""
        settings, first = cast(Schedule, trigger.settings), cast(datetime, trigger.due_at)
        later = itertools.takewhile(lambda time: time <= now, timing.times_after(settings.when, settings.zone, first))
        times = deque(enumerate(itertools.chain([first], later)), maxlen=_MOST_MISSED_LISTED)
        firings = [Firing(secrets.token_hex(6), trigger.id, time, "missed", note=_MISSED) for _, time in times]
        if unlisted := times[0][0]:
            firings[0] = replace(firings[0], note=f"{_MISSED} {count(unlisted, 'earlier time')} passed too.")
        if now - firings[-1].at <= _LATEST_START:
            others = (one for one in self._store.open_firings() if one.trigger_id == trigger.id)
            if any(one.state in ("due", "running") for one in others):
                firings[-1] = replace(firings[-1], state="skipped", note="The run before it had not ended.")
            else:
                firings[-1] = replace(firings[-1], state="due", note="", task=settings.task, next_at=now)
        self._store.advance(trigger, next(timing.times_after(settings.when, settings.zone, now), None), firings)

    def _status(self, firing: Firing) -> str | None:
        try:
            return self._runs.summary(firing.id).status
        except StorageError:
            raise
        except UserError:
            return None

    def _set_going(self, firing: Firing, status: str | None, now: datetime) -> None:
        trigger = self._triggers.get(firing.trigger_id)
        if status == "interrupted":
            self._runs.resume(firing.id)
        elif status is None and firing.task:
            agent, kind = self._triggers.agent_of(trigger), trigger.settings.kind
            self._runs.start(agent.spec, firing.task, agent, origin=kind, run_id=firing.id, trigger_id=trigger.id)
        self._store.change_firing(firing, state="running", task=None, next_at=now)

    def _finish(self, firing: Firing, now: datetime) -> None:
        settings, events = self._triggers.get(firing.trigger_id).settings, self._runs.events(firing.id)
        if not events:
            self._store.settle(firing, None, state="skipped", note="Its run was deleted.")
        elif isinstance(settings, Link) or not settings.post_to:
            self._settle_as(firing, cast(End, events[-1]))
        elif self._store.change_firing(firing, state="posting"):
            start, end = cast(Start, events[0]), cast(End, events[-1])
            background.submit(self._send(replace(firing, state="posting"), settings.post_to, start, end, now))

    async def _send(self, firing: Firing, address: str, start: Start, end: End, now: datetime) -> None:
        try:
            try:
                await self._post(address, _result(start, end), firing.id)
            except UserError as error:
                if firing.posts < len(POST_WAITS):
                    again, note = now + timedelta(seconds=POST_WAITS[firing.posts]), f"Not posted yet. {error}"
                    self._store.change_firing(firing, posts=firing.posts + 1, next_at=again, note=note)
                else:
                    self._settle(firing, "failed", f"The result was not posted, in {firing.posts + 1} tries. {error}")
            else:
                self._settle_as(firing, end, "The result was posted.")
        except Exception as error:  # It is tried again when the claim lapses.
            logger.error("A result could not be posted.", exc_info=not isinstance(error, UserError))

    def _settle_as(self, firing: Firing, end: End, more: str = "") -> None:
        note = f"{end.why or narration.no_source(end.unsourced)} {more}".strip()
        if end.reason == "stopped" or end.setting == SHARED_CAP:  # Neither says that anything is broken.
            self._store.settle(firing, None, state="failed", note=note)
        else:
            self._settle(firing, "answered" if end.reason == "answered" else "failed", note)

    def _settle(self, firing: Firing, state: State, note: str) -> None:
        if self._store.settle(firing, state == "failed", state=state, note=note) >= MOST_FAILURES:
            self._triggers.pause(firing.trigger_id, f"It paused itself after {MOST_FAILURES} failures in a row. {note}")


def _result(start: Start, end: End) -> Json:
    """`text` is the field that chat services such as Slack show."""
    caution, why = narration.no_source(end.unsourced), f"{end.why} {end.advice}".strip()
    return {
        "id": start.run,
        "agent": start.agent.name,
        "task": start.task,
        "inputs": start.inputs,
        "status": end.reason,
        **end.model_dump(mode="json", include={"answer", "output", "steps", "tokens", "cost_usd"}),
        "unsourced": end.unsourced,
        "caution": caution or None,
        "why": why or None,
        "text": paragraphs(end.answer or f"{start.agent.name} gave no answer. {end.why}", caution),
    }
