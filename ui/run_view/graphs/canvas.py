"""A graph's nodes and edges, built with pyvis. Positions are fixed as nodes arrive, so nothing ever jumps."""

import unicodedata
from abc import ABC, abstractmethod
from typing import Any

from pyvis.network import Network

from engine.events import AnyEvent, End, SectionEnd, Start
from engine.log import narration
from engine.support.text import one_line
from engine.values.event_parts import Json
from ui.run_view.markdown import unmarked
from ui.run_view.patch import Patch, item_id

COLUMN, ROW = 172, 76
TASK, ENDING = item_id("task", ""), "ending"
THINKING = "◔ Thinking…"
_LABEL_WIDTH = 20
_LOOKS = {"done": ("✓", "done"), "failed": ("✕", "failed"), "skipped": ("Skipped:", "faded")}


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


def section(path: str) -> str:
    return item_id("section", path)


class Canvas(ABC):
    """A pyvis network whose every change also goes into the current patch."""

    def __init__(self, start: Start) -> None:
        self.start = start
        self._network = Network(directed=True)
        self._edges: dict[str, Json] = {}
        self._patch = Patch(0)

    def apply(self, event: AnyEvent, patch: Patch) -> None:
        self._patch = patch
        self.draw(event)
        if isinstance(event, End):
            for node in self._network.nodes:
                if node["group"] == "working":
                    self.change(node["id"], f"Not finished: {node['label'][2:]}", group="absent")

    @abstractmethod
    def draw(self, event: AnyEvent) -> None: ...

    @property
    def nodes(self) -> dict[str, Json]:
        return self._network.node_map  # type: ignore[no-any-return]

    def node(self, node_id: str, text: str, group: str, x: float, y: float, **more: Any) -> None:
        if node_id not in self.nodes:
            self._network.add_node(node_id, shape="box", group=group)
        self.change(node_id, text, group=group, x=x, y=y, **more)

    def change(self, node_id: str, text: str | None = None, **more: Any) -> None:
        self.nodes[node_id].update({"label": label(text)} if text else {}, **more)
        self._patch.nodes[node_id] = dict(self.nodes[node_id])

    def edge(self, source: str, target: str, **style: object) -> None:
        """Draws an edge, or restyles the one that is there."""
        edge_id = f"{source}>{target}"
        if edge_id not in self._edges:
            self._network.add_edge(source, target, id=edge_id)
            self._edges[edge_id] = self._network.edges[-1]
        self._edges[edge_id].update(hidden=False, **style)
        self._patch.edges[edge_id] = dict(self._edges[edge_id])

    def hide_edges(self, node_id: str) -> None:
        for edge_id, edge in self._edges.items():
            if node_id in (edge["from"], edge["to"]):
                edge["hidden"] = True
                self._patch.edges[edge_id] = dict(edge)

    def stands_for(self, node_id: str, path: str) -> None:
        """For a node that shows several sections in turn. Selecting it selects the latest."""
        self._patch.state[f"node:{section(path)}"] = node_id
        self.change(node_id, row=section(path))

    def frame(self, left: float, right: float, top: float = 0, bottom: float = 0) -> None:
        """What the view should fit in, as the middles of the outermost nodes."""
        self._patch.state["frame"] = {"left": left, "right": right, "top": top, "bottom": bottom}

    def finished(self, node_id: str, end: SectionEnd, text: str) -> None:
        sign, group = _LOOKS[end.status]
        self.change(node_id, f"{sign} {text}", group=group)

    def ending(self, end: End, x: float, y: float) -> None:
        if end.answer is None:
            self.node(ENDING, f"✕ {narration.ending_words(end)}", "failed", x, y)
        elif end.unsourced:
            self.node(ENDING, "", "unsourced", x, y)
            mark = label(f"! No source: {', '.join(end.unsourced)}", lines=1)
            self.change(ENDING, label=f"{label(unmarked(end.answer))}\n{mark}")
        else:
            self.node(ENDING, f"✓ {unmarked(end.answer)}", "answer", x, y)
