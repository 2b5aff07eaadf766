"""Why an answer is wrong, as far as rules can tell from its log, its agent's files and the right answer."""

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, cast

from engine.analysis.statements import own_figures, statements, stems
from engine.events import Action, AnyEvent, End, Observation, Request, Start
from engine.log import figures, narration
from engine.log.paths import is_guided_call
from engine.support.text import one_line, sentences
from engine.tool import TOOL_FAILED

Kind = Literal["no_file", "missed", "misread", "working", "cut_short", "instructions"]
TITLES: dict[Kind, str] = {
    "no_file": "The fact is in no file",
    "missed": "It is in a file, and the search missed it",
    "misread": "It was in front of the model, and was misread or ignored",
    "working": "A sum or a query was wrong",
    "cut_short": "A tool failed, or a limit cut the run short",
    "instructions": "The instructions are silent, or in conflict",
}
_WORKING_TOOLS = ("calculator", "run_sql", "chart", "python", "dates")
_MOST_OPERANDS = 8
_COMMON_FIGURE = 31  # One up to this is in many sentences by chance.


@dataclass(frozen=True)
class FileText:
    name: str
    text: str
    is_table: bool = False


@dataclass(frozen=True)
class Cause:
    kind: Kind
    text: str
    at: AnyEvent | None = None
    """The event to look at."""
    quote: str = ""
    source: str = ""
    """Where the quote is from."""
    heading: str = ""
    by_model: bool = False


def trace(events: Sequence[AnyEvent], right: str, files: Callable[[], Iterable[FileText]]) -> Cause | None:
    """None where the rules run out. `right` may be empty."""
    tracer = _Tracer(events, right, files)
    rules = [tracer.ended_early, tracer.overruled, tracer.misread, tracer.failed, tracer.missed, tracer.miscalculated]
    return next(filter(None, (rule() for rule in (*rules, tracer.absent))), None)


def last_step(events: Sequence[AnyEvent]) -> Request | None:
    """The one that gave the answer, which is not the one that filled in its fields."""
    return next((e for e in reversed(events) if isinstance(e, Request) and not e.path.startswith("fields/")), None)


def tool_kind(start: Start, action: Action) -> str:
    for member in start.everyone():
        uses = member.resolved or member.agent.tools
        for tool in (tool for tool in member.tools if tool.name == action.tool and tool.entry is not None):
            return uses[cast(int, tool.entry)].use
    return ""


class _Tracer:
    def __init__(self, events: Sequence[AnyEvent], right: str, files: Callable[[], Iterable[FileText]]) -> None:
        self._events, self._right, self._files = events, right.strip(), files
        self._start, self._end, self._last = cast(Start, events[0]), cast(End, events[-1]), last_step(events)
        self._task = " ".join([*(turn.task for turn in self._start.earlier[-1:]), self._start.asked])
        actions = {event.path: event for event in events if isinstance(event, Action)}
        self._calls = [(actions[event.path], event) for event in events if isinstance(event, Observation)]
        self._workings = [call for call in self._calls if tool_kind(self._start, call[0]) in _WORKING_TOOLS]
        self._figures = own_figures(self._right, self._task)
        self._wrong = figures.missing_from(self._end.answer or "", figures.values_in(f"{self._task} {self._right}"))

    def ended_early(self) -> Cause | None:
        if self._end.answer is not None or self._end.reason in ("stuck", "rejected"):
            return None
        return Cause("cut_short", self._end.why, self._last)

    def overruled(self) -> Cause | None:
        """The wrong figure is one that the instructions give, and that no result does."""
        seen = figures.values_in("\n".join(result.text for _, result in self._calls))
        given = "; ".join(" ".join(map(str, action.args.values())) for action, _ in self._workings)
        used = figures.missing_from(given, figures.values_in(self._task)) if self._wrong else []
        for agent in (member.agent for member in self._start.everyone() if self._figures):
            for sentence in sentences(agent.instructions):
                values = figures.values_in(sentence)
                is_source = any(not figures.missing_from(figure, values) for figure in self._wrong)
                is_operand = any(not figures.missing_from(f, values) and figures.missing_from(f, seen) for f in used)
                is_denied = any(self._finds(result.text) for _, result in self._calls) or self._in_files()
                if (is_source or (is_operand and is_denied)) and stems(sentence) & stems(self._task):
                    text = "The answer follows the instructions, which say something else than the right answer."
                    return Cause(
                        "instructions", text, self._last, sentence.strip(), f"The instructions of {agent.name}"
                    )
        return None

    def misread(self) -> Cause | None:
        for action, result in reversed(self._calls):
            is_worked_out = (action, result) in self._workings and self._is_only_figure(result)
            if result.ok and (found := self._finds(result.text, is_worked_out)):
                text = f"{self._title(action)} gave the right fact, and the answer did not use it."
                return Cause("misread", text, result, found[0], f"The result of {self._title(action)}")
        for one in self._start.attachments:
            if found := self._finds(one.text):
                text = "The right fact is in the attachment, and the answer did not use it."
                return Cause("misread", text, self._last, found[0], one.file.name)
        return None

    def failed(self) -> Cause | None:
        """A call that no later one made up for. A query that the model wrote badly is its own mistake."""
        for place, (action, result) in enumerate(self._calls):
            is_mended = any(a.tool == action.tool and r.ok and not r.altered for a, r in self._calls[place + 1 :])
            is_spoilt = result.altered not in (None, "edited", "typed")
            is_miswritten = (action, result) in self._workings and not result.failure and not _is_outage(result)
            if not is_mended and (is_spoilt or not (result.ok or is_miswritten)):
                what = "was broken on purpose" if is_spoilt else narration.failure_word(result).lower()
                text = f"The call to {self._title(action)} gave nothing to rely on ({what}), nor did a later one."
                return Cause(
                    "cut_short", text, result, one_line(result.text, 300), f"The result of {self._title(action)}"
                )
        return None

    def missed(self) -> Cause | None:
        if not (found := self._in_files()):
            return None
        searches = [call for call in self._calls if tool_kind(self._start, call[0]) == "search_docs"]
        own = [call for call in searches if not is_guided_call(call[0])] or searches
        asked = f"The search for “{one_line(narration.arguments(own[-1][0]), 80)}” did not bring it up." if own else ""
        return Cause("missed", asked or "The agent never searched for it.", own[-1][1] if own else self._last, *found)

    def miscalculated(self) -> Cause | None:
        own = [call for call in self._workings if not is_guided_call(call[0])]
        if own and self._right and (self._figures or any(self._in_tables())):
            action, result = own[-1]
            is_guessed = bool(self._guessed_operands(action)) and not any(self._in_tables(any_cell=True))
            if is_guessed and not self._is_derivable():
                return None
            gave = f"gave {one_line(result.text.rpartition('Result:')[2], 80)}" if result.ok else "failed"
            text = f"What the model asked of {self._title(action)} {gave}, which does not lead to the right answer."
            return Cause("working", text, action, narration.arguments(action), f"The call to {self._title(action)}")
        if self._is_derivable():
            return Cause("working", "It had the figures that it needed, and did the sum in its head.", self._last)
        for name in self._in_tables():
            return Cause("working", f"The answer is in the table {name}, and no query fetched it.", self._last)
        return None

    def absent(self) -> Cause | None:
        """Words that are nowhere may be a fact, or a way to behave. That is for a model to say."""
        if not self._figures:
            return None
        for action, result in (call for call in self._calls if call not in self._workings and self._wrong):
            found = max(statements(result.text, self._wrong[0], self._task), default=None)
            if found and found[0] >= min(2, len(stems(self._task))):
                text = "The agent's files say something else. If they are out of date, it is best to correct them."
                return Cause("no_file", text, result, one_line(found[1], 400), f"The result of {self._title(action)}")
        text = "Neither the agent's files nor any result of this run holds it, so the agent could not have known."
        return Cause("no_file", text, self._last)

    def _finds(self, text: str, is_about_it: bool = False) -> tuple[str, str] | None:
        """The sentence that states the right answer, with its heading. A figure must be said of the right thing."""
        found = max(statements(text, self._right, self._task), default=None) if self._right else None
        is_common = all(value <= _COMMON_FIGURE for value in figures.values_in(" ".join(self._figures)))
        needed = (
            0
            if is_about_it
            else min(2, len(stems(f"{self._task} {self._right}")))
            if is_common and self._figures
            else 1
        )
        is_rare = not is_common or (not self._figures and len(stems(self._right)) > 1)
        return (one_line(found[1], 400), found[2]) if found and (found[0] >= needed or is_rare) else None

    def _in_files(self) -> tuple[str, str, str] | None:
        """A sentence, its file and its heading."""
        each = ((self._finds(file.text), file.name) for file in self._files() if not file.is_table)
        return next(((found[0], name, found[1]) for found, name in each if found), None)

    def _in_tables(self, any_cell: bool = False) -> Iterable[str]:
        tables = (file for file in self._files() if file.is_table)
        return (
            one.name
            for one in tables
            if any(statements(one.text, self._right, self._task)) and (any_cell or self._finds(one.text))
        )

    def _is_only_figure(self, result: Observation) -> bool:
        return len(result.table.rows) <= 1 if result.table else len(result.text) < 80

    def _guessed_operands(self, action: Action) -> list[str]:
        if tool_kind(self._start, action) != "calculator":
            return []
        known = figures.given_values([event for event in self._events if event.seq < action.seq]) | {1, 100}
        return figures.missing_from(" ".join(map(str, action.args.values())), known)

    def _is_derivable(self) -> bool:
        """In one or two steps, from the task's figures and those that the run found on the same subject."""
        about, given = stems(self._task), figures.values_in(self._task)
        lines = (one for call in self._calls if call not in self._workings for one in sentences(call[1].text))
        near = sorted((one for one in lines if stems(one) & about), key=lambda one: -len(stems(one) & about))
        found = [value for one in near[:3] for value in sorted(figures.values_in(one))]
        operands = list(dict.fromkeys(filter(None, [*sorted(given), *found])))[:_MOST_OPERANDS]
        results = set[float]()
        for first, second in itertools.permutations(operands, 2):
            for value in _combined(first, second) if given & {first, second} else ():
                thirds = (third for third in operands if third not in (first, second) and len(operands) <= 4)
                results |= {value, *(more for third in thirds for more in _combined(value, third))}
        wanted = figures.values_in(" ".join(self._figures[-1:]))
        return any(math.isclose(one, value, abs_tol=0.00501) for one in wanted for value in results)

    def _title(self, action: Action) -> str:
        return narration.tool_title(self._start, action)


def _combined(first: float, second: float) -> list[float]:
    plain = [combine(first, second) for combine in (operator.add, operator.sub, operator.mul, operator.truediv)]
    return [*plain, *(first * (base + sign * second / 100) for base, sign in ((0, 1), (1, 1), (1, -1)))]


def _is_outage(result: Observation) -> bool:
    return result.text.startswith((TOOL_FAILED, "The tool gave no result"))
