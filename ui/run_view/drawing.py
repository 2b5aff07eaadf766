"""Everything that a run's events put on screen."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from engine.errors import UserError
from engine.events import AnyEvent, End, Request, Start
from engine.log import unsourced
from engine.values.event_parts import Json
from ui.picture.lights import Lights
from ui.run_view.extras import Extras
from ui.run_view.findings import Findings
from ui.run_view.graphs import graph_for
from ui.run_view.packets import Packets
from ui.run_view.patch import Patch
from ui.run_view.present import Beats
from ui.run_view.progress import Progress
from ui.run_view.strategy_source import Code
from ui.run_view.timeline import Timeline

# Each packet holds all those before it, so trying every one of a long run would be slow.
_CHARACTERS_TRIED, _CHARACTERS_A_PIECE = 20_000_000, 500


class Drawing:
    def __init__(self, events: Iterable[AnyEvent] = ()) -> None:
        self.patches: list[Json] = []
        self.packets, self.extras = Packets(), Extras()
        self._drawers: list[Any] = []
        self._events: list[AnyEvent] = []
        for event in events:
            self.add(event)

    def add(self, event: AnyEvent) -> None:
        self._events.append(event)
        if isinstance(event, End):
            event = unsourced.marked(self._events)[-1]
        if isinstance(event, Start):
            self._drawers = [Timeline(event), graph_for(event), Progress(event), self.packets, self.extras]
            self._drawers += [Findings(event), Beats(event), Lights(event), Code(event)]
        patch = Patch(event.seq)
        for drawer in self._drawers:
            drawer.apply(event, patch)
        self.patches.append(patch.as_json())


def check_drawable(events: Sequence[AnyEvent]) -> None:
    """For a run from a file, whose events can each be well formed and still make no sense together."""
    drawing, room = Drawing(), _CHARACTERS_TRIED
    try:
        for event in events:
            drawing.add(event)
            json.dumps(drawing.patches.pop(), allow_nan=False)
            if isinstance(event, Request) and (room > 0 or not event.after):
                parts = drawing.packets.details(event.step)["parts"]
                room -= sum(len(piece["text"]) + _CHARACTERS_A_PIECE for part in parts for piece in part["pieces"])
    except (UserError, LookupError, TypeError, ValueError, AttributeError, ArithmeticError, StopIteration) as error:
        raise UserError(
            f"Event {event.seq} of the run file does not fit the events before it. Export the run again."
        ) from error
