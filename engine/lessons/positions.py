"""Naming a point in a run as a person would: "start", "first look action", "step 2 action", "end"."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator

from engine.errors import UserError
from engine.events import Action, AnyEvent, Observation, Plan, Request, Thought, Verdict
from engine.log.paths import PathIndex, first_look_of

_PARTS = {"packet": Request, "thought": Thought, "action": Action, "observation": Observation}
_PARTS |= {"plan": Plan, "verdict": Verdict}
_MOMENT = re.compile(rf"start|end|first look (action|observation)|step [1-9]\d{{0,4}} ({'|'.join(_PARTS)})")


def _checked(moment: str) -> str:
    moment = " ".join(moment.lower().split())
    if not _MOMENT.fullmatch(moment):
        raise ValueError(
            f"write start, end, or a step and one of {', '.join(_PARTS)}, as in “step 2 action”. "
            "A run with guidance may also have “first look action” and “first look observation”"
        )
    return moment


Moment = Annotated[str, AfterValidator(_checked)]


def moments(events: Sequence[AnyEvent]) -> dict[str, AnyEvent]:
    """In order. Of a step's several Actions, the last counts, and of a run's several first looks, the earliest."""
    found, places, last_in = {"start": events[0]}, PathIndex(), dict[str, Request]()
    names = {kind: name for name, kind in _PARTS.items()}
    first_look = next(filter(None, (first_look_of(event.path) for event in events)), "")
    for event in events:
        places.note(event)
        if isinstance(event, Request):
            last_in[event.path.rpartition("/step/")[0]] = event
        step = last_in.get(event.path) if isinstance(event, Plan | Verdict) else places.step_of(event.path)
        if isinstance(event, Action | Observation) and first_look_of(event.path) == first_look:
            found[f"first look {event.type}"] = event
        if step and type(event) in names:
            found[f"step {step.step} {names[type(event)]}"] = event
    return found | {"end": events[-1]}


def event_at(events: Sequence[AnyEvent], moment: str) -> AnyEvent:
    if event := moments(events).get(moment):
        return event
    raise UserError(f"its run has no {moment}.")
