"""News of live runs between processes, by PostgreSQL's NOTIFY. It only hurries things: the log is the record."""

import json
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Protocol

import psycopg

from engine.log.log import Log
from engine.records import LiveSnapshot

_CHANNEL = "loopglass_runs"
_TICK_SECONDS, _REPEAT_SECONDS, _STALE_SECONDS = 0.05, 0.5, 1.5
_LARGEST_NOTE = 7_900  # PostgreSQL takes 8,000 bytes.

Wake = Callable[[], object]


class Writer(Protocol):
    """A run that this process is writing."""

    @property
    def log(self) -> Log: ...

    def live_snapshot(self) -> LiveSnapshot: ...


class Relay:
    def __init__(self, address: str, live: Mapping[str, Writer]) -> None:
        self._address, self._live = address, live
        self._heard: dict[str, tuple[float, LiveSnapshot]] = {}
        self._told: dict[str, tuple[float, LiveSnapshot]] = {}
        self._watchers: list[tuple[str, Wake]] = []
        self._turn, self._is_running = threading.Lock(), False

    def start(self) -> None:
        """It goes on while a run is written or watched here."""
        with self._turn:
            if not self._is_running:
                self._is_running = True
                threading.Thread(target=self._work, name="relay", daemon=True).start()

    def live_snapshot(self, run_id: str) -> LiveSnapshot | None:
        at, live_snapshot = self._heard.get(run_id, (0, None))
        return live_snapshot if time.monotonic() - at < _STALE_SECONDS else None

    @contextmanager
    def watched_by(self, run_id: str, wake: Wake) -> Iterator[None]:
        self._watchers.append((run_id, wake))
        self.start()
        try:
            yield
        finally:
            self._watchers.remove((run_id, wake))

    def _work(self) -> None:
        while self._is_running:
            with suppress(psycopg.Error), psycopg.connect(self._address, autocommit=True, connect_timeout=5) as session:
                self._exchange(session)
            time.sleep(1)
            with self._turn:
                if not (self._live or self._watchers):
                    self._is_running = False
                    return

    def _exchange(self, session: psycopg.Connection) -> None:
        session.execute("SET synchronous_commit = off")
        session.execute(f"LISTEN {_CHANNEL}")
        needed_at = time.monotonic()
        while time.monotonic() - needed_at < 10:
            needed_at = time.monotonic() if self._live or self._watchers else needed_at
            if notes := list(self._news()):
                session.execute("SELECT pg_notify(%s, note) FROM unnest(%s::text[]) AS note", [_CHANNEL, notes])
            for note in session.notifies(timeout=_TICK_SECONDS):
                if self._watchers:
                    self._hear(*json.loads(note.payload))
            self._heard = {run_id: heard for run_id, heard in self._heard.items() if self.live_snapshot(run_id)}

    def _hear(self, run_id: str, fields: dict[str, object] | None) -> None:
        if fields:
            self._heard[run_id] = time.monotonic(), LiveSnapshot(**fields)  # type: ignore[arg-type]
        else:
            self._heard.pop(run_id, None)
        for watched, wake in tuple(self._watchers):
            if watched == run_id:
                with suppress(RuntimeError):  # Its event loop has closed.
                    wake()

    def _news(self) -> Iterator[str]:
        now, live = time.monotonic(), dict(self._live)
        for run_id in self._told.keys() - live.keys():
            del self._told[run_id]
            yield json.dumps([run_id, None])
        for run_id, run in live.items():
            live_snapshot, (at, told) = run.live_snapshot(), self._told.get(run_id, (0, None))
            if replace(live_snapshot, elapsed=0) != told or now - at > _REPEAT_SECONDS:
                self._told[run_id] = now, replace(live_snapshot, elapsed=0)
                yield _note(run_id, live_snapshot)


def _note(run_id: str, live_snapshot: LiveSnapshot) -> str:
    """Drafts that do not fit lose their beginnings."""
    longest = _LARGEST_NOTE
    while len(note := json.dumps([run_id, vars(live_snapshot)])) > _LARGEST_NOTE:
        longest //= 2
        cut = {
            path: [t if len(t) <= longest else f"…{t[-longest:]}" for t in ts]
            for path, ts in live_snapshot.drafts.items()
        }
        live_snapshot = replace(live_snapshot, drafts=cut if longest > 10 else {})
    return note
