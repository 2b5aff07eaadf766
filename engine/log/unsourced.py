"""Which figures of a run's answer are marked as having no source."""

from collections.abc import Sequence
from typing import cast

from engine.events import AnyEvent, End, Reply, Start, Winner
from engine.log import figures
from engine.values.event_parts import Json


def in_answer(answer: str, events: Sequence[AnyEvent], output: Json | None = None) -> list[str]:
    """It makes no difference whether the agent has tools: a figure from memory needs checking all the same.

    With a picture, any figure may have been read from it, and nothing here can tell.
    """
    start = cast(Start, events[0])
    if _is_checked(events) or start.pictures:
        return []
    filled = (figures.of_field(field, (output or {}).get(field.name)) for field in start.agent.output)
    beyond = figures.missing_from("\n".join(filled), figures.values_in(answer)) if output else []
    origins = figures.origins("; ".join([answer, *beyond]), events)
    return [figure for figure, origin in origins.items() if origin is None]


def in_log(events: Sequence[AnyEvent]) -> list[str]:
    """An older log or a run file may not list them, so they are then worked out."""
    end = events[-1] if events else None
    if not isinstance(end, End) or end.answer is None:
        return []
    return end.unsourced or in_answer(end.answer, events)


def marked(events: Sequence[AnyEvent]) -> list[AnyEvent]:
    """The log, with those figures in its `end`."""
    found = in_log(events)
    return [*events[:-1], events[-1].model_copy(update={"unsourced": found})] if found else list(events)


def _is_checked(events: Sequence[AnyEvent]) -> bool:
    """A puzzle's answer is written by its exact checker, so no reply follows the winning ideas."""
    return isinstance(next((e for e in reversed(events) if isinstance(e, Reply | Winner)), None), Winner)
