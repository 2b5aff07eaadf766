"""One run's patches, kept up to date for every tab that shows it."""

import threading

from engine.events import End, Question, Response
from engine.records import GOING
from engine.runs.watch import Watch
from engine.values.event_parts import Json
from ui.run_view.drawing import Drawing
from ui.run_view.extras import Extras
from ui.run_view.patch import item_id


class Feed:
    def __init__(self, watch: Watch) -> None:
        self.watch = watch
        self._lock = threading.Lock()
        self._drawing = Drawing()
        self._reason: str | None = None
        self._open_questions: dict[str, Question] = {}

    @property
    def is_in_memory(self) -> bool:
        """If so, `since` needs no database and waits for no other thread."""
        return self.watch.is_here and not self._open_questions and not self._lock.locked()

    def since(self, seq: int) -> Json:
        """The patches after `seq`, and what is going on right now."""
        now = None if self._reason else self.watch.live_snapshot()
        # The status is read first: if it says that the run is over, every event is there to be read.
        status = self._reason or ("running" if now and not self._open_questions else self.watch.summary().status)
        with self._lock:
            if not now or now.seq > len(self._drawing.patches):
                self._catch_up()
            update: Json = {"patches": self._drawing.patches[seq:], "status": self._reason or status}
            first = min(self._open_questions.values(), key=lambda question: question.for_owner, default=None)
            update["question"] = first.seq if first and update["status"] == "waiting" else 0
            update["paused"] = any(path.endswith("/pause") for path in self._open_questions)
        update["going"] = update["status"] in GOING
        if now and not self._reason:
            update["drafts"] = {item_id("step", path): texts for path, texts in now.drafts.items()}
            update |= {"clock": {"elapsed": now.elapsed, "ticking": now.ticking}, "place": now.place}
        elif update["status"] == "running":
            update["place"] = self.watch.place_in_queue()
        return update

    def packet(self, step: int) -> Json:
        with self._lock:
            self._catch_up()
            return self._drawing.packets.details(step)

    def extras(self) -> Extras:
        with self._lock:
            self._catch_up()
            return self._drawing.extras

    def _catch_up(self) -> None:
        for event in [] if self._reason else self.watch.events(after=len(self._drawing.patches)):
            self._drawing.add(event)
            if isinstance(event, Question):
                self._open_questions[event.path] = event
            elif isinstance(event, Response):
                self._open_questions.pop(event.path, None)
            if isinstance(event, End):
                self._reason = event.reason
