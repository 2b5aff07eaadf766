"""The tree grows from left to right, a column for each level. Pruned ideas fade and the best path lights up."""

import re

from engine.events import AnyEvent, End, Idea, Merge, Pruning, Section, SectionEnd, Start, Winner
from engine.strategies import options_of
from ui.run_view.graphs.canvas import COLUMN, ENDING, TASK, THINKING, Canvas, label, section

_IDEA = re.compile(r"level/(\d+)/idea/(\d+)")
_LEVEL = re.compile(r"level/\d+")
_MOVE_WIDTH = 84


class TreeGraph(Canvas):
    def __init__(self, start: Start) -> None:
        super().__init__(start)
        options = options_of(start.agent.strategy)
        self._breadth, self._beam, self._depth = options.breadth, options.beam, options.problem(start.task).depth
        is_puzzle = options.puzzle != "none"  # Its moves are short, so its nodes are smaller.
        self._column, self._row = (_MOVE_WIDTH + 36, 60) if is_puzzle else (COLUMN + 14, 68)
        self._size = {"widthConstraint": {"minimum": _MOVE_WIDTH}, "font": {"size": 16}} if is_puzzle else {}
        self._kept = [TASK]

    def draw(self, event: AnyEvent) -> None:
        idea, node = _IDEA.fullmatch(event.path), section(event.path)
        match event:
            case Start():
                reach = self._row * (min(self._beam, self._breadth ** (self._depth - 1)) * self._breadth - 1) / 2
                self.frame(0, (self._depth + 1) * self._column, -reach, reach)
                self.node(TASK, "Task", "task", 0, 0, **self._size)
            case Section() if idea:
                self._sprout(node, int(idea[1]), int(idea[2]) - 1)
            case Idea() if idea:
                self.change(node, event.text, group="thought")
            case SectionEnd(status="failed") if idea:
                self.change(node, "No idea", group="faded")
            case Merge() if idea:
                self._footnote(node, "merged", "faded")
            case Pruning() if _LEVEL.fullmatch(event.path):
                for path, score in event.scores.items():
                    self._footnote(
                        section(path), f"{score}/{event.out_of}", "thought" if path in event.kept else "faded"
                    )
                self._kept = list(map(section, event.kept))
            case Winner(path=""):
                for parent, child in zip([TASK, *map(section, event.ideas)], map(section, event.ideas), strict=False):
                    self.change(child, group="done")
                    self.edge(parent, child, lit=True)
            case Section(path="answer"):
                self.node(ENDING, "◔ Writing the answer…", "working", *self._beyond_the_best())
                self.stands_for(ENDING, event.path)
                self.edge(self._kept[0], ENDING, lit=True)
            case End():
                self.ending(event, *self._beyond_the_best())
                self.change(ENDING, row=ENDING)
                if self.nodes[self._kept[0]]["x"] == self._depth * self._column:
                    self.edge(self._kept[0], ENDING, lit=event.answer is not None)
                else:  # It ended part of the way.
                    self.edge(max(self.nodes.keys() - {ENDING}, key=self._nearness), ENDING, dashes=True)

    def _sprout(self, node_id: str, level: int, index: int) -> None:
        """Children keep their parents' order from top to bottom, so that edges never cross."""
        parent = self._kept[index // self._breadth]
        rank = sum(self.nodes[other]["y"] < self.nodes[parent]["y"] for other in self._kept)
        slot = rank * self._breadth + index % self._breadth - (len(self._kept) * self._breadth - 1) / 2
        self.node(node_id, THINKING, "working", level * self._column, slot * self._row, **self._size)
        self.edge(parent, node_id, bend="side")

    def _nearness(self, node_id: str) -> tuple[float, float, str]:
        return self.nodes[node_id]["x"], -abs(self.nodes[node_id]["y"] - self.nodes[ENDING]["y"]), node_id

    def _footnote(self, node_id: str, text: str, group: str) -> None:
        self.change(node_id, label=f"{self.nodes[node_id]['label']}\n{label(text)}", group=group)

    def _beyond_the_best(self) -> tuple[float, float]:
        return (self._depth + 0.5) * self._column + COLUMN / 2, self.nodes[self._kept[0]]["y"]
