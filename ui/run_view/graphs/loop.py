"""One row for each step: Thought, Action, Observation, then back round to the next Thought."""

import re

from engine.events import Action, AnyEvent, End, Notice, NoticeKind, Observation, Reply, Request, Start, Thought
from engine.log import narration
from engine.log.paths import first_look_of
from ui.run_view.graphs.canvas import COLUMN, ENDING, ROW, TASK, THINKING, Canvas, label
from ui.run_view.patch import item_id

_CALL_ROW, _MARKER_ROOM = 54, 26
_OWN_PATH = re.compile(r"(step/\d+)(?:/call/\d+)?")
_FIRST_LOOK = item_id("step", "first_look")
_MARKERS: dict[NoticeKind, str] = {
    "escalated": "stronger model",
    "downgraded": "cheaper model",
    "shortened": "shortened",
    "summarized": "summarised",
    "compacted": "summarised",
    "forked": "what if",
    "choice_narrowed": "guidance",
    "unsourced": "guidance",
}


class LoopGraph(Canvas):
    def __init__(self, start: Start) -> None:
        super().__init__(start)
        self._y = -ROW
        self._loose_ends: list[str] = []
        self._marker = ""

    def draw(self, event: AnyEvent) -> None:
        match event:
            case Start():
                self.frame(0, 2 * COLUMN, bottom=4 * ROW)  # A run of three steps fits whole.
                self.node(TASK, "Task", "task", 0, self._next_row())
                self._gather(TASK)
            case _ if first_look_of(event.path) == "first_look":
                if _FIRST_LOOK not in self.nodes:  # It stands where a Thought would, since it chose the call.
                    self.frame(0, 2 * COLUMN, bottom=5 * ROW)
                    self.node(_FIRST_LOOK, "◆ Loopglass looks first", "guidance", 0, self._next_row())
                    self._gather(_FIRST_LOOK)
                self._draw_step(event, _FIRST_LOOK)
            case Notice() if "/agent/" not in event.path:
                self._marker = _MARKERS.get(event.kind, self._marker)
                if event.kind == "unsourced" and event.told:  # The next edge runs straight down, and is short.
                    self._y += _MARKER_ROOM
            case End():
                self._close_last_step(event)
                self.ending(event, 0, self._next_row())
                self._gather(ENDING)
            case _ if own := _OWN_PATH.fullmatch(event.path):  # A sub-agent's steps stay inside its Action.
                self._draw_step(event, item_id("thought", own[1]))

    def _draw_step(self, event: AnyEvent, thought: str) -> None:
        action, result = item_id("action", event.path), item_id("observation", event.path)
        match event:
            case Request():
                self.node(thought, THINKING, "thought", 0, self._next_row())
                self._gather(thought)
            case Reply():
                self.change(thought, "No thought given", group="absent")
            case Thought():
                self.change(thought, f"◔ {event.text}", group="thought")
            case Action():
                self._y += _CALL_ROW if self._loose_ends != [thought] else 0
                title = label(f"► {narration.tool_title(self.start, event)}", lines=1)
                self.node(action, title, "action", COLUMN, self._y)
                self.edge(thought, action, bend="side")
                self._loose_ends = [*(end for end in self._loose_ends if end != thought), action]
            case Observation():
                text, group = (f"◉ {event.text}", "observation") if event.ok else (f"✕ {event.text}", "failed")
                self.node(result, f"✎{text[1:]}" if event.altered else text, group, 2 * COLUMN, self.nodes[action]["y"])
                self.edge(action, result)
                self._loose_ends = [result if end == action else end for end in self._loose_ends]

    def _close_last_step(self, end: End) -> None:
        for node in (self.nodes[id] for id in self._loose_ends):
            if node["label"] == THINKING:
                self.change(node["id"], "No reply", group="absent")
            elif node["group"] == "absent" and end.answer is not None:
                self.change(node["id"], "No Action")

    def _next_row(self) -> int:
        self._y += ROW
        return self._y

    def _gather(self, node_id: str) -> None:
        for end in self._loose_ends[-1:]:
            self.edge(end, node_id, bend="down", label=self._marker)
        for upper, lower in zip(self._loose_ends, self._loose_ends[1:], strict=False):
            self.edge(upper, lower, arrows="")  # Results of one step travel back together.
        self._loose_ends, self._marker = [node_id], ""
