"""How the paths in a log nest: which step and which sections an event belongs to."""

import re
from collections.abc import Iterator

from engine.events import AnyEvent, Request, Section

_FIRST_LOOK = re.compile(r"((?:.*/)?first_look)/(?:\w+|call/\d+(?:/[\w-]+)?)")


def first_look_of(path: str) -> str | None:
    """The path of the first look that holds this one. That is what guidance does before a conversation's first step."""
    found = _FIRST_LOOK.fullmatch(path)
    return found[1] if found else None


def is_guided_call(event: AnyEvent) -> bool:
    """Whether this Action, its Observation or a question about it is of a call that the model did not choose."""
    return event.type != "notice" and first_look_of(event.path) is not None


class PathIndex:
    def __init__(self) -> None:
        self.sections: dict[str, Section] = {}
        self.steps: dict[str, Request] = {}

    def note(self, event: AnyEvent) -> None:
        if isinstance(event, Section):
            self.sections[event.path] = event
        elif isinstance(event, Request):
            self.steps[event.path] = event

    def around(self, path: str) -> Iterator[Section | Request]:
        """What holds this path, from the inside out. A path holds itself."""
        while path:
            if holder := self.sections.get(path) or self.steps.get(path):
                yield holder
            path = path.rpartition("/")[0]

    def step_of(self, path: str) -> Request | None:
        nearest = next(self.around(path), None)
        return nearest if isinstance(nearest, Request) else None

    def titles(self, path: str) -> list[str]:
        """From the outside in."""
        return [holder.title for holder in self.around(path) if isinstance(holder, Section)][::-1]
