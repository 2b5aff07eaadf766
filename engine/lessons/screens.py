"""What a screen offers, and how much of which run it shows. The app and the course's web page both go by this."""

from typing import NamedTuple

from engine.events import AnyEvent, Request
from engine.lessons.format import Choice, Lesson, Screen
from engine.lessons.positions import event_at


class OnShow(NamedTuple):
    run: str
    last: AnyEvent


def choices_of(lesson: Lesson, screen: Screen) -> list[Choice]:
    if not (screen.spot and screen.run):
        return list(screen.choices)
    events, spot = lesson.events(screen.run), screen.spot
    steps = (event.step for event in events[: event_at(events, screen.at).seq] if isinstance(event, Request))
    return [
        Choice(text=f"Step {n}", right=n == spot.step, why=spot.why if n == spot.step else spot.hint) for n in steps
    ]


def on_show(lesson: Lesson, number: int, chosen_run: str | None = None, is_right: bool = False) -> OnShow | None:
    """`chosen_run` is that of the choice that was made. None if the screen has something else in the run's place."""
    screen = lesson.screens[number]
    if not screen.run or screen.show == "costs" or screen.build:
        return None
    if chosen_run:
        return OnShow(chosen_run, lesson.events(chosen_run)[-1])
    return OnShow(screen.run, lesson.plays_to(number) if is_right else event_at(lesson.events(screen.run), screen.at))
