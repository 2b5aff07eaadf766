"""Which figures of a run's answer are marked as having no source."""

from collections.abc import Sequence

from engine.events import AnyEvent, End, Reply, Winner
from engine.log import figures


def in_answer(answer: str, events: Sequence[AnyEvent]) -> list[str]:
    """It makes no difference whether the agent has tools: a figure from memory needs checking all the same."""
    if _is_checked(events):
        return []
    return [figure for figure, origin in figures.origins(answer, events).items() if origin is None]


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
