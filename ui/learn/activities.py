"""What ui/static/lesson/ draws in a run's place, in the app and on the course's web page."""

from functools import cache
from typing import cast

from engine.events import Action, End, Observation, Start, Thought
from engine.lessons.format import Lesson, Scored, Screen
from engine.log import narration
from engine.models.base import Usage
from engine.models.prices import Pricing
from engine.settings.model_directory import KNOWN_CLAUDES
from engine.support.text import one_line
from engine.values.event_parts import Json
from ui.run_view.markdown import unmarked

_CHEAP_TO_STRONG = "claude-haiku-5-5", "claude-sonnet-5-6", "claude-opus-5-6"
_PRICED_TOKENS = 10_000  # Few enough to be under any dearer rate for long packets.


def activity(lesson: Lesson, screen: Screen) -> Json | None:
    """An `Activity` of ui/static/lesson/types.d.ts."""
    if screen.build:
        return {"kind": "build", "replays": [_replay(lesson, name) for name in (str(screen.run), screen.build)]}
    if screen.scored:
        origin = narration.origin(cast(Start, lesson.events(screen.scored[0].run)[0]))
        return {"kind": "scores", "origin": origin, "cases": [_case(lesson, one) for one in screen.scored]}
    return {"kind": "costs", "models": _prices()} if screen.show == "costs" else None


def _replay(lesson: Lesson, name: str) -> Json:
    """Each reply, with the result of its first call."""
    events, replies, thought = lesson.events(name), list[Json](), ""
    start, results = cast(Start, events[0]), {e.path: e.text for e in events if isinstance(e, Observation)}
    for event in events:
        if isinstance(event, Thought):
            thought = one_line(event.text, 200)
        elif isinstance(event, Action) and event.path.endswith("/call/1"):
            call = f"{narration.tool_title(start, event)}: {one_line(narration.arguments(event), 100)}"
            replies.append({"thought": thought, "call": call, "result": one_line(results.get(event.path, ""), 140)})
        elif isinstance(event, End) and event.answer is not None:
            replies.append({"thought": thought, "answer": one_line(unmarked(event.answer), 200)})
    return {
        "task": start.asked,
        "origin": narration.origin(start),
        "limit": start.agent.limits.steps,
        "replies": replies,
    }


def _case(lesson: Lesson, one: Scored) -> Json:
    start, end = cast(Start, (events := lesson.events(one.run))[0]), events[-1]
    answer = one_line(unmarked(end.answer), 160) if isinstance(end, End) and end.answer else "No answer"
    return {
        "task": start.asked,
        "expected": ", ".join(one.answer_has),
        "answer": answer,
        "passed": not one.unmet(events),
    }


@cache
def _prices() -> list[Json]:
    """Dollars for one token."""

    def price(model: str, usage: Usage) -> float:
        return (Pricing("anthropic", model, "https://api.anthropic.com").cost(usage) or 0) / _PRICED_TOKENS

    return [
        {
            "name": KNOWN_CLAUDES[one],
            "input": price(one, Usage(_PRICED_TOKENS, 0)),
            "output": price(one, Usage(0, _PRICED_TOKENS)),
        }
        for one in _CHEAP_TO_STRONG
    ]
