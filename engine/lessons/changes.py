"""Finding each screen of a lesson again after the lesson has changed."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from engine.lessons.format import Lesson, Screen

_LIKENESSES: tuple[Callable[[Screen], Hashable], ...] = (
    lambda screen: (screen.run, screen.at, screen.say),
    lambda screen: (screen.run, screen.at),
    lambda screen: screen.say,
    lambda screen: screen.say if screen.is_only_to_read else None,
)
"""Closest first. They tell apart screens that ask the same, such as several that only have a note."""


def screens_kept(old: Lesson, new: Lesson) -> dict[int, int]:
    """From old number to new, for each screen that still asks the same. Its note, reasons and place may differ."""
    kept: dict[int, int] = {}
    for likeness in _LIKENESSES:
        free, taken = defaultdict[Hashable, list[int]](list), set(kept.values())
        for number, screen in enumerate(new.screens):
            if number not in taken:
                free[_asked(new, screen), likeness(screen)].append(number)
        for number, screen in enumerate(old.screens):
            if number not in kept and (alike := free[_asked(old, screen), likeness(screen)]):
                kept[number] = alike.pop(0)
    return kept


def _asked(lesson: Lesson, screen: Screen) -> Hashable:
    choices = frozenset((choice.text, lesson.is_right(screen, choice)) for choice in screen.choices)
    run = lesson.run_id(screen.run) if screen.run and (screen.spot or screen.play) else None
    return (
        screen.question,
        choices,
        run,
        screen.spot and screen.spot.step,
        screen.play and screen.goal,
        screen.challenge,
        bool(screen.build),
    )
