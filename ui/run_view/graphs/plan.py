"""What depends on what. Each subtask sits below those that it needs, and reviews of the plan stand to the left."""

import itertools
import re
from statistics import mean

from engine.events import AnyEvent, End, Plan, Section, SectionEnd, Start
from engine.values.event_parts import Subtask
from ui.run_view.graphs.canvas import COLUMN, ENDING, ROW, Canvas, section

_PLAN = section("plan")
_SUBTASK, _REVIEW = re.compile(r"subtask/(\d+)"), re.compile(r"replan/\d+")


def _node(subtask_id: int) -> str:
    return section(f"subtask/{subtask_id}")


class PlanGraph(Canvas):
    def __init__(self, start: Start) -> None:
        super().__init__(start)
        self._subtasks: dict[int, Subtask] = {}
        self._rows: dict[int, int] = {}
        self._results: dict[int, str] = {}
        self._dropped: list[int] = []
        self._reviews: list[str] = []
        self._reviewed: set[int] = set()

    def draw(self, event: AnyEvent) -> None:
        subtask = _SUBTASK.fullmatch(event.path)
        is_own = "/agent/" not in event.path  # A sub-agent may have plans too.
        match event:
            case Start():
                self.frame(-COLUMN, COLUMN)
                self.node(_PLAN, "Plan", "faded", 0, 0)
            case Section(kind="planning") if _REVIEW.fullmatch(event.path):
                self._begin_review(section(event.path))
            case Plan() if _REVIEW.fullmatch(event.path):
                changes = [
                    f"{len(steps)} {what}"
                    for steps, what in ((event.added, "added"), (event.dropped, "dropped"))
                    if steps
                ]
                self.change(section(event.path), f"◉ Review: {', '.join(changes) or 'no change'}", group="observation")
                self._draw_plan(event)
            case Section(kind="planning") if is_own:
                self.stands_for(_PLAN, event.path)
                self.change(_PLAN, f"◔ {event.title}…", group="working")
            case Plan() if is_own:
                self.change(_PLAN, "Plan", group="thought")
                self._draw_plan(event)
            case Section() if subtask:
                self.change(_node(int(subtask[1])), f"► {self._words(int(subtask[1]))}", group="working")
            case SectionEnd() if subtask:
                self._results[int(subtask[1])] = event.status
                self.finished(_node(int(subtask[1])), event, self._words(int(subtask[1])))
            case Section(path="answer"):
                self.node(ENDING, "◔ Writing the answer…", "working", 0, self._below_all())
                self.stands_for(ENDING, event.path)
                self._gather()
            case End():
                self.ending(event, 0, self._below_all())
                self.change(ENDING, row=ENDING)
                for id in self._rows:
                    if self.nodes[_node(id)]["group"] in ("working", "failed") and event.answer is None:
                        self.edge(_node(id), ENDING, bend="down", dashes=True)
                self._gather()

    def _begin_review(self, node_id: str) -> None:
        """Reviews stand in a column on the left, each level with the results that it looks at."""
        fresh = [id for id in self._results if id in self._rows and id not in self._reviewed]
        above = self.nodes[self._reviews[-1]]["y"] + ROW if self._reviews else ROW
        y = max([above, *(self.nodes[_node(id)]["y"] + ROW / 2 for id in fresh)])
        self.node(node_id, "◔ Reviewing…", "working", self._left_of_subtasks(), y)
        for id in fresh:
            self.edge(_node(id), node_id, bend="down", dashes=True)
        self._reviews.append(node_id)
        self._reviewed.update(fresh)
        self._fit()

    def _left_of_subtasks(self) -> float:
        return float(min(self.nodes[node]["x"] for node in [_PLAN, *map(_node, self._rows)]) - 1.1 * COLUMN)

    def _fit(self) -> None:
        across = [node["x"] for node in self.nodes.values()]
        self.frame(min(-COLUMN, *across), max(COLUMN, *across), bottom=self._below_all())

    def _draw_plan(self, plan: Plan) -> None:
        kept, left_out = ({step.id for step in steps} for steps in (plan.steps, plan.dropped))
        dropped = [id for id in self._rows if id not in kept and (id not in self._results or id in left_out)]
        # Nothing has begun when the person changes a plan, so it is laid out afresh.
        for id in list(self._rows) if plan.by == "person" else dropped:
            self.hide_edges(_node(id))
            del self._rows[id]
        # A new plan grows from the subtask that failed, or else from the last that finished.
        cause = max(reversed(self._results), key=lambda id: self._results[id] == "failed", default=None)
        new = [step for step in plan.steps if step.id not in self._rows]
        for step in new:
            above = [id for id in [*step.depends_on, cause] if id in self._rows]
            self._subtasks[step.id] = step
            self._rows[step.id] = 1 + max((self._rows[id] for id in above), default=0)
        for row in sorted({self._rows[step.id] for step in new}):
            self._place([step for step in new if self._rows[step.id] == row], row, cause)
        self._dropped += dropped
        aside = COLUMN + max(self.nodes[node]["x"] for node in [_PLAN, *map(_node, self._rows)])
        for row, id in enumerate(self._dropped, 1):
            self.node(_node(id), f"Dropped: {self._words(id)}", "faded", aside, row * ROW)
        for review in self._reviews:  # New subtasks may have taken their column.
            self.change(review, x=min(self.nodes[review]["x"], self._left_of_subtasks()))
        self._fit()

    def _place(self, steps: list[Subtask], row: int, cause: int | None) -> None:
        def wanted(step: Subtask) -> float:
            above = [id for id in [*step.depends_on, None if step.depends_on else cause] if id in self._rows]
            return mean(self.nodes[_node(id)]["x"] for id in above) if above else 0

        settled = self._rows.keys() - {step.id for step in steps}
        taken = [self.nodes[_node(id)]["x"] for id in settled if self._rows[id] == row]
        first = mean(map(wanted, steps)) - COLUMN * (len(steps) - 1) / 2
        for index, step in enumerate(sorted(steps, key=wanted)):
            nearby = (first + COLUMN * (index + side * far / 2) for far in itertools.count() for side in (1, -1))
            taken.append(next(x for x in nearby if all(abs(x - other) > COLUMN - 1 for other in taken)))
            self.node(_node(step.id), self._words(step.id), "waiting", taken[-1], row * ROW)
            needs = [id for id in step.depends_on if id in self._rows]
            for source in map(_node, needs) if needs or cause is not None else [_PLAN]:
                self.edge(source, _node(step.id), bend="down")
            if cause is not None and all(id in self._results for id in needs):
                source = self._reviews[-1] if self._reviews else _node(cause)
                self.edge(source, _node(step.id), bend="down", dashes=True, label="new plan")

    def _gather(self) -> None:
        done = [id for id, status in self._results.items() if status == "done"]
        used = {needed for id in done for needed in self._subtasks[id].depends_on}
        for source in [_node(id) for id in done if id not in used] or ([] if self._rows else [_PLAN]):
            self.edge(source, ENDING, bend="down")

    def _below_all(self) -> int:
        return ROW * (1 + max(self._rows.values(), default=0))

    def _words(self, subtask_id: int) -> str:
        return f"{subtask_id}. {self._subtasks[subtask_id].task}"
