"""A run's append-only log, and the replies that are still being written."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeVar, cast

from engine.events import AnyEvent, Start
from engine.log.clock import Clock

Logged = TypeVar("Logged", bound=AnyEvent)
Save = Callable[[AnyEvent, Sequence[AnyEvent]], None]
"""Is given an event, and those before it."""


@dataclass
class StreamingReply:
    """A reply as it streams in. It is shown, never stored."""

    split: Callable[[str, str], tuple[str, str]]
    """Turns the thinking and text so far into a readable (thought, answer)."""
    thinking: str = ""
    text: str = ""
    read: str = ""
    """What the model is doing before it writes, as in "Reading what it was sent… 40%", where its server says."""


class Log:
    def __init__(self, run_id: str, save: Save, earlier: Sequence[AnyEvent] = ()) -> None:
        self.run_id = run_id
        self.events = list(earlier)
        self.clock = Clock(max((event.elapsed for event in earlier), default=0))
        self.drafts: dict[str, StreamingReply] = {}
        self._save = save
        self._by_place: dict[tuple[type, str], AnyEvent] = {(type(event), event.path): event for event in earlier}
        self._watchers: list[Callable[[], object]] = []

    @property
    def start(self) -> Start:
        return cast(Start, self.events[0])

    def find(self, kind: type[Logged], path: str) -> Logged | None:
        return cast(Logged | None, self._by_place.get((kind, path)))

    def add(self, event: Logged) -> Logged:
        """Append the event, unless its place is taken already, as it is when a run is replayed."""
        if logged := self.find(type(event), event.path):
            return logged
        event.run, event.seq = self.run_id, len(self.events) + 1
        event.at = timestamp()
        event.elapsed = round(self.clock.elapsed, 3)
        self._save(event, self.events)  # Saved before anyone can see it.
        self._by_place[type(event), event.path] = event
        self.events.append(event)
        self.announce()
        return event

    def announce(self) -> None:
        for watcher in tuple(self._watchers):
            watcher()

    @contextmanager
    def watched_by(self, watcher: Callable[[], object]) -> Iterator[None]:
        """Call `watcher`, on the engine's thread, whenever an event or a draft changes."""
        self._watchers.append(watcher)
        try:
            yield
        finally:
            self._watchers.remove(watcher)


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")
