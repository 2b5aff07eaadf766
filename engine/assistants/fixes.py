"""One change to an agent for each cause of a wrong answer. Only where no rule knows one is a model asked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import cast

from engine.agents.default_limits import fitting_limits
from engine.analysis.causes import Cause, tool_kind
from engine.analysis.statements import states
from engine.assistants import bounds
from engine.events import Action, AnyEvent, End, Observation, Start
from engine.inventory.inventory import Inventory, file_choice
from engine.spec import AgentSpec, FileChoice, ToolUse
from engine.strategies import find_strategy
from engine.support.text import one_line, paragraphs
from engine.support.web_addresses import addresses_in

_MORE_PASSAGES = 12
_WORD = re.compile(r"\w+")
_LIMITS = {"step_limit": ("steps", 10_000), "token_limit": ("tokens", 10**10), "time_limit": ("seconds", 604_800)}
_SEARCH_FIRST = "Search the documents before you answer, even if you think that you know."
_READ_CLOSELY = (
    "Before you answer, find the sentence or the row that is about the very thing that is asked, with all its "
    "conditions. Answer from that one alone."
)
_USE_THE_CALCULATOR = "Use the calculator for every sum, and give it the whole sum at once."
_TRY_AGAIN = "If a tool fails, try once more. If it fails again, say so, and do not guess."


@dataclass(frozen=True)
class Proposal:
    what: str
    agent: AgentSpec
    note: str = ""
    """The text of a document that it adds."""


@dataclass(frozen=True)
class Fixer:
    agent: AgentSpec
    events: Sequence[AnyEvent]
    cause: Cause
    right: str
    inventory: Inventory

    def by_rule(self) -> Proposal | None:
        rules: dict[str, Callable[[], Proposal | None]] = {
            "no_file": self.note,
            "missed": self._better_search,
            "misread": lambda: self._telling(_READ_CLOSELY),
            "working": self._calculator,
            "cut_short": self._more_room,
            "instructions": self._without_conflict,
        }
        return rules[self.cause.kind]()

    def note(self) -> Proposal | None:
        """A fact belongs in the files, where it is found when it is needed and costs nothing when it is not."""
        if not (self.right and self._may_add("search_docs")):
            return None
        asked = one_line(self._start.asked, 300)
        # One sentence, so that a search finds the answer with the question.
        text = f"Whatever other files say, the right answer to “{asked.rstrip('?.! ')}” is: {self.right}"
        name = f"Correction - {' '.join(re.findall(_WORD, asked))[:80].strip()}.md"
        note = self.inventory.attachments.keep(name, BytesIO(f"{text}\n".encode()))
        place, use = self._tool("search_docs") or (len(self.agent.tools), ToolUse(use="search_docs").changed(files=[]))
        reader = self.inventory.kinds["search_docs"].reader
        before = file_choice(use).files if FileChoice.given_in(use) else reader.samples if reader else ()
        had = [one for one in before if isinstance(one, str) or one.name != note.name]  # It replaces an earlier one.
        listed = [one if isinstance(one, str) else one.model_dump(exclude_defaults=True) for one in (*had, note)]
        what = f"Adds your answer to its documents, as “{note.name}”. If a file of yours has it, add that instead."
        return replace(self._with_tool(what, place, use.changed(files=listed)), note=text)

    def _better_search(self) -> Proposal | None:
        if not isinstance(self.cause.at, Observation):
            return self._telling(_SEARCH_FIRST)
        if (found := self._tool("search_docs")) and found[1].options.get("passages", 5) < _MORE_PASSAGES:
            wider, action = found[1].changed(passages=_MORE_PASSAGES), self._action(self.cause.at)
            if self.cause.quote[:80] in " ".join(self.inventory.try_out(wider, 0, action.args).text.split()):
                return self._with_tool(
                    f"Gives it {_MORE_PASSAGES} passages from each search, which reach this one.", found[0], wider
                )
        heading = one_line(self.cause.heading, 60)
        is_telling = not heading or states(heading, self.right) or addresses_in(heading)
        like = "" if is_telling else f", such as the heading “{heading}”"
        return self._telling(f"If a search does not answer the task, search again in the documents' own words{like}.")

    def _calculator(self) -> Proposal | None:
        if isinstance(self.cause.at, Action) or "table" in self.cause.text:
            return None
        if self._tool("calculator") or not self._may_add("calculator"):
            return self._telling(_USE_THE_CALCULATOR) if self._tool("calculator") else None
        return self._with_tool("Gives it the Calculator.", len(self.agent.tools), ToolUse(use="calculator"))

    def _more_room(self) -> Proposal | None:
        end, limits = cast(End, self.events[-1]), self.agent.limits.falling_back_on(fitting_limits(self.agent))
        if end.setting == "reply_tokens" or end.reason not in ("answered", *_LIMITS):
            return None
        if end.reason in _LIMITS:
            name, most = _LIMITS[end.reason]
            more = min(most, max(2 * getattr(limits, name), getattr(fitting_limits(self.agent), name)))
            raised = self.agent.limits.model_dump(exclude_none=True) | {name: more}
            return Proposal(f"Raises its limit to {more:,.0f} {name}.", bounds.changed(self.agent, {"limits": raised}))
        kind = tool_kind(self._start, self._action(self.cause.at)) if isinstance(self.cause.at, Observation) else ""
        for place, use in ((place, use) for place, use in enumerate(self.agent.tools) if use.fault):
            if self.inventory.resolved(use).use == kind:
                return self._with_tool(
                    "Mends the tool that was broken on purpose.", place, use.changed(fault=None, fault_once=None)
                )
        return self._telling(_TRY_AGAIN)

    def _without_conflict(self) -> Proposal | None:
        if self.cause.by_model or not self.cause.quote or self.cause.quote not in self.agent.instructions:
            return None
        before, _, after = self.agent.instructions.partition(self.cause.quote)
        changed = bounds.changed(self.agent, {"instructions": f"{before}{after.lstrip(' ')}".strip()})
        return Proposal("Takes that sentence out of the instructions.", changed)

    def _telling(self, rule: str) -> Proposal | None:
        if rule in self.agent.instructions:
            return None
        changed = bounds.changed(self.agent, {"instructions": paragraphs(self.agent.instructions, rule)})
        return Proposal("Adds a rule to the instructions.", changed)

    def _with_tool(self, what: str, place: int, use: ToolUse) -> Proposal:
        tools = [*self.agent.tools[:place], use, *self.agent.tools[place + 1 :]]
        return Proposal(what, bounds.changed(self.agent, {"tools": tools}))

    def _may_add(self, kind: str) -> bool:
        return self.inventory.permissions.allows_tool(kind) and find_strategy(self.agent.strategy).uses_tools

    def _tool(self, kind: str) -> tuple[int, ToolUse] | None:
        return next(((place, use) for place, use in enumerate(self.agent.tools) if use.use == kind), None)

    def _action(self, seen: Observation) -> Action:
        return next(event for event in self.events if isinstance(event, Action) and event.path == seen.path)

    @property
    def _start(self) -> Start:
        return cast(Start, self.events[0])
