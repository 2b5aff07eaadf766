"""Which parts of the agent's picture each event lights, and what it has them say. The parts' ids are the layout's."""

import re
from collections import Counter

from engine.events import Action, AnyEvent, End, Observation, Request, Section, SectionEnd, Start, Thought, Verdict
from engine.log.paths import is_guided_call
from engine.strategies import find_strategy, options_of
from engine.strategies.stages import Stage, TeamOptions
from engine.support.text import count
from engine.values.event_parts import AgentSnapshot, Json
from ui.picture.outline import outline_of_run
from ui.run_view.patch import Patch

_Work = Request | Thought | Action | Observation | Section | SectionEnd | Verdict
_KINDS = {"request": "thought", "thought": "thought", "action": "action", "observation": "observation"}


class Lights:
    def __init__(self, start: Start) -> None:
        self._start, self._boxes = start, find_strategy(start.agent.strategy).diagram.inner
        options = options_of(start.agent.strategy)
        self._assignments = options.assignments if isinstance(options, TeamOptions) else ()
        self._counts: Counter[str] = Counter()
        self._parts: dict[str, Json] = {}
        self._tools: dict[str, str] = {}
        """By the path of a call that is under way."""
        self._lit: list[str] = []

    def apply(self, event: AnyEvent, patch: Patch) -> None:
        self._patch = patch
        if isinstance(event, Start):
            patch.state["outline"] = outline_of_run(event)
        if isinstance(event, Start | End):
            self._lit = ["task"] if isinstance(event, Start) else ["answer"] * (event.answer is not None)
            patch.state["lit"] = self._lit
        elif isinstance(event, _Work) and (lit := self._lit_by(event)) not in ([], self._lit):
            self._lit = patch.state["lit"] = lit
        if "beat" in patch.state:
            patch.state["beat"]["lit"] = self._lit

    def _lit_by(self, event: AnyEvent) -> list[str]:
        if event.path.partition("/")[0] == "fields":
            return ["answer"]
        own, inside, _ = f"{event.path}/".partition("/agent/")  # A sub-agent's work all happens in its tool.
        part, number = self._branch_part(own)
        if inside:
            return [*filter(None, [part or self._box_of("action"), self._tools.get(own)])]
        if part:
            self._count_work(event, part, number)
        elif not is_guided_call(event):
            part = self._box_of(_KINDS.get(event.type, ""))
        if isinstance(event, Action) and (tool := self._tool_part(event, number)):
            self._tools[event.path] = tool
            self._counts[tool] += 1
            self._say(tool, note=f"used {_times(self._counts[tool])}")
            return [*filter(None, [part, tool])]
        return [part] if part else []

    def _branch_part(self, path: str) -> tuple[str, int]:
        """The part that a branch on this path belongs to, and which stage or route that is, from 1."""
        for name, number in re.findall(r"([a-z_]+)(?:/(\d+))?", path):
            for index, box in enumerate(self._boxes):
                if name in box.lit_by:
                    return (f"member:{int(number) - 1}", int(number)) if box.each and number else (f"box:{index}", 0)
        return "", 0

    def _box_of(self, kind: str) -> str:
        return next((f"box:{i}" for i, box in enumerate(self._boxes) if box.kind == kind and not box.lit_by), "")

    def _count_work(self, event: AnyEvent, part: str, number: int) -> None:
        branches = event.path.split("/")
        is_its_own = number and "work" not in branches[:-1] and "verdict" not in branches
        match event:
            case Request():
                self._counts[part] += 1
                self._say(part, note=count(self._counts[part], "step"))
            case Section() if is_its_own:
                self._say(part, status="")
            case Verdict(passed=False) if is_its_own:
                self._say(part, status="failed")
                if event.back_to and isinstance(stage := self._assignments[number - 1], Stage):
                    self._counts[back := f"back:{number - 1}"] += 1
                    self._say(back, note=f"Sent back {self._counts[back]} of {stage.times}", status="failed")
            case SectionEnd() if is_its_own:
                self._say(part, status=self._parts[part]["status"] or event.status)

    def _tool_part(self, action: Action, number: int) -> str:
        other = self._assignments[number - 1].agent if number else None
        user: Start | AgentSnapshot = self._start.team[other] if other else self._start
        entry = next((tool.entry for tool in user.tools if tool.name == action.tool), None)
        return "" if entry is None else f"member:{number - 1}:tool:{entry}" if other else f"tool:{entry}"

    def _say(self, part: str, **news: str) -> None:
        self._parts[part] = self._patch.state[f"part:{part}"] = {**self._parts.get(part, {}), **news}


def _times(number: int) -> str:
    return "once" if number == 1 else f"{number} times"
