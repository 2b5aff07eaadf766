"""Following one run, whichever process writes it. It can change nothing."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from engine.events import AnyEvent
from engine.records import LiveSnapshot, RunSummary
from engine.runs.process_state import ProcessState

if TYPE_CHECKING:
    from engine.runs.runs import Runs


class Watch:
    def __init__(self, runs: "Runs", process_state: ProcessState, run_id: str) -> None:
        self._runs, self._process_state, self.id = runs, process_state, run_id

    @property
    def is_here(self) -> bool:
        """If so, its events and its live snapshot come from memory."""
        return self._runs.live(self.id) is not None

    def summary(self) -> RunSummary:
        return self._runs.summary(self.id)

    def events(self, after: int = 0) -> list[AnyEvent]:
        return self._runs.events(self.id, after)

    def live_snapshot(self) -> LiveSnapshot | None:
        """None unless a writer has just been heard from."""
        if live := self._runs.live(self.id):
            return live.live_snapshot()
        return self._process_state.relay.live_snapshot(self.id) if self._process_state.relay else None

    def place_in_queue(self) -> int:
        return (self._process_state.jobs and self._process_state.jobs.place(self.id)) or 0

    @contextmanager
    def heard_by(self, wake: Callable[[], object]) -> Iterator[None]:
        """`wake` is called, on some other thread, for most changes. The rest have to be polled for."""
        with ExitStack() as watching:
            if live := self._runs.live(self.id):
                watching.enter_context(live.log.watched_by(wake))
            elif self._process_state.relay:
                watching.enter_context(self._process_state.relay.watched_by(self.id, wake))
            yield
