"""How the paths in a log nest: which step and which sections an event belongs to."""

from collections.abc import Iterator

from engine.events import AnyEvent, Request, Section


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
