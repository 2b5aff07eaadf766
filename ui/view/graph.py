"""The graph's nodes and edges, built with pyvis. Positions are fixed as nodes arrive, so nothing ever jumps."""

import unicodedata

from pyvis.network import Network

from engine import narration
from engine.events import Action, AnyEvent, End, Observation, Reply, Request, Start, Thought
from engine.wording import one_line
from ui.view.patch import Patch, item_id, step_of

COLUMN, ROW = 172, 76
_CALL_ROW = 54
_LABEL_WIDTH = 20


def label(text: str, lines: int = 2) -> str:
    """Wrapped here, since the drawing library cannot shorten text or break a long word."""
    rest = one_line(text, 200)
    wrapped: list[str] = []
    while rest and len(wrapped) < lines:
        fits = _fitting(rest)
        if fits < len(rest) and len(wrapped) == lines - 1:
            wrapped.append(f"{rest[: fits - 1].rstrip()}…")
            break
        space = rest.rfind(" ", fits // 2, fits + 1) if fits < len(rest) else -1
        end = space if space > 0 else fits
        wrapped.append(rest[:end])
        rest = rest[end:].lstrip()
    return "\n".join(wrapped) or " "


def _fitting(text: str) -> int:
    width = 0.0
    for index, character in enumerate(text):
        width += 2 if unicodedata.east_asian_width(character) in "WF" else 1.25 if character.isupper() else 1
        if width > _LABEL_WIDTH:
            return index
    return len(text)


class Canvas:
    """A pyvis network whose every change also goes into the current patch."""

    def __init__(self) -> None:
        self.network = Network(directed=True)
        self.patch = Patch(0)

    def node(self, node_id: str, text: str, group: str, x: float, y: float, lines: int = 2) -> None:
        self.network.add_node(node_id, label=label(text, lines), shape="box", group=group, x=x, y=y)
        self.patch.nodes[node_id] = dict(self.network.get_node(node_id))

    def change(self, node_id: str, text: str | None = None, group: str | None = None) -> None:
        node = self.network.get_node(node_id)
        node.update({key: value for key, value in {"label": text and label(text), "group": group}.items() if value})
        self.patch.nodes[node_id] = dict(node)

    def edge(self, source: str, target: str, **style: object) -> None:
        edge_id = f"{source}>{target}"
        self.network.add_edge(source, target, id=edge_id, **style)
        self.patch.edges[edge_id] = dict(self.network.edges[-1])


class LoopGraph:
    """One row for each step: Thought, Action, Observation, then back round to the next Thought."""

    def __init__(self, start: Start) -> None:
        self._start, self._canvas = start, Canvas()
        self._y = 0
        self._loose_ends: list[str] = []

    def apply(self, event: AnyEvent, patch: Patch) -> None:
        canvas = self._canvas
        canvas.patch = patch
        thought = item_id("thought", step_of(event.path))
        match event:
            case Start():
                self._next_row(item_id("task", ""), "Task", "task")
            case Request():
                self._next_row(thought, "◔ Thinking…", "thought")
            case Reply():
                canvas.change(thought, "No thought given", "absent")
            case Thought():
                canvas.change(thought, f"◔ {event.text}", "thought")
            case Action():
                self._y += _CALL_ROW if self._loose_ends != [thought] else 0
                action = item_id("action", event.path)
                title = label(f"► {narration.tool_title(self._start, event)}", lines=1)
                canvas.node(action, title, "action", COLUMN, self._y)
                canvas.edge(thought, action, bend="side")
                self._loose_ends = [*(end for end in self._loose_ends if end != thought), action]
            case Observation():
                action, result = item_id("action", event.path), item_id("observation", event.path)
                text, group = (f"◉ {event.text}", "observation") if event.ok else (f"✕ {event.text}", "failed")
                canvas.node(result, text, group, 2 * COLUMN, canvas.network.get_node(action)["y"])
                canvas.edge(action, result)
                self._loose_ends = [result if end == action else end for end in self._loose_ends]
            case End():
                if event.answer is None:
                    self._next_row("ending", f"✕ {narration.STATUS_WORDS[event.reason]}", "failed")
                else:
                    self._next_row("ending", f"✓ {event.answer.replace('**', '')}", "answer")

    def _next_row(self, node_id: str, text: str, group: str) -> None:
        self._y += ROW if self._loose_ends else 0
        self._canvas.node(node_id, text, group, 0, self._y)
        for end in self._loose_ends[-1:]:
            self._canvas.edge(end, node_id, bend="down")
        for upper, lower in zip(self._loose_ends, self._loose_ends[1:], strict=False):
            self._canvas.edge(upper, lower, arrows="")  # Results of one step travel back together.
        self._loose_ends = [node_id]
