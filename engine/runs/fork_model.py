"""A recording's model is its maker's, so a fork of one goes on with the person's own."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import cast

from engine.errors import UserError
from engine.events import AnyEvent, Change, Start
from engine.records import RECORDED
from engine.runs.forks import models_to_call
from engine.settings.model_directory import ModelDirectory

EventsOf = Callable[[str], Sequence[AnyEvent]]


def fork_model(run_id: str, at: int, events_of: EventsOf, models: ModelDirectory) -> str | None:
    """The model for a fork that names none. None goes on with the one that the run had there."""
    events = events_of(run_id)
    if run_id.startswith(RECORDED):
        with suppress(UserError):  # The fork will say what is missing.
            if models_to_call(events) == [models.resolve(None, cast(Start, events[0]).agent)[0]]:
                return None
        return models.default()
    # A fork of that fork may part from it among the recorded steps, before the person's model took over.
    first = next((event for event in events if isinstance(event, Change) and event.model), None)
    return first.model if first and first.seq > at and _is_from_recording(events, events_of) else None


def _is_from_recording(events: Sequence[AnyEvent], events_of: EventsOf) -> bool:
    while events and (start := cast(Start, events[0])).fork and start.parent:
        if start.parent.startswith(RECORDED):
            return True
        events = events_of(start.parent)
    return False
