"""A run told to a room: one plain sentence for each thing that happens."""

import json
import re
from collections.abc import Iterator
from typing import Any

from engine import events
from engine.events import AnyEvent, Start
from engine.log import narration
from engine.log.paths import PathIndex, is_guided_call
from engine.support.text import count, one_line
from engine.tool import TOOL_FAILED, Table
from engine.values.event_parts import Json, ToolInfo
from engine.values.fields import shown
from ui.run_view.markdown import unmarked
from ui.run_view.patch import Patch

_LONGEST, _ROWS, _COLUMNS = 170, 6, 4
_WHY_IT_ENDED = "The run ends without an answer."
_TOLD_NOTICES: tuple[events.NoticeKind, ...] = ("escalated", "downgraded", "summarized", "compacted", "forked")


class Beats:
    def __init__(self, start: Start) -> None:
        self._start, self._paths = start, PathIndex()
        self._tools: dict[str, str] = {}
        self._ideas: dict[str, str] = {}
        self._packets: dict[int, int] = {}
        """By step: the sizes that no beat has carried yet."""

    def apply(self, event: AnyEvent, patch: Patch) -> None:
        self._paths.note(event)
        self._packets |= {bar["step"]: bar["total"] for bar in patch.bars.values()}
        if told := self._told(event):
            phase, lead, text = told
            if isinstance(event, events.Action | events.Observation) and is_guided_call(event):
                phase = "guidance"  # It is no part of the model's loop, and nothing for a room to guess.
            step = self._paths.step_of(event.path)
            patch.state["beat"] = {"phase": phase, "lead": lead, "text": plain(text), "step": step and step.step}
            patch.state["beat"] |= self._beside_the_words(event)
            if isinstance(event, events.Observation) and not event.ok:
                patch.state["beat"]["tone"] = "failed"
            if isinstance(event, events.Action | events.Observation) and (mark := narration.alteration(event)):
                patch.state["beat"]["aside"] = mark.replace(" by you", " by hand")
            if isinstance(event, events.End) and event.unsourced:
                patch.state["beat"]["caution"] = narration.no_source(event.unsourced)

    def _beside_the_words(self, event: AnyEvent) -> Json:
        """What a room could vote for and what was chosen, a table, and the sizes of new packets."""
        more: Json = {"sizes": list(self._packets.items())} if self._packets else {}
        self._packets = {}
        match event:
            case Start():
                titles = (_short(tool.title) for member in event.everyone() for tool in member.tools)
                more["options"] = list(dict.fromkeys(titles))
            case events.Action() if not is_guided_call(event):
                more["chose"] = self._tools[event.path]
            case events.Observation(table=Table() as table) if _is_worth_a_table(table):
                rows = [[_short(shown(cell)) for cell in row[:_COLUMNS]] for row in table.rows[:_ROWS]]
                more["table"] = {"columns": list(map(_short, table.columns[:_COLUMNS])), "rows": rows}
            case events.Question(step=events.PendingStep() as step):
                more["turn"] = {"path": event.path, "tools": list(map(_to_vote_for, step.tools))}
        return more

    def _told(self, event: AnyEvent) -> tuple[str, str, str] | None:
        match event:
            case Start():
                return "task", "The agent is asked:", event.asked
            case events.Thought():
                return "thought", "It thinks:", event.text
            case events.Action():
                tool = self._tools[event.path] = _short(narration.tool_title(self._start, event))
                given = ", ".join(_words(list(event.args.values())))
                given = "Everything in the files." if given == "*" and is_guided_call(event) else given
                who = "Loopglass, not the model," if is_guided_call(event) else "It"
                return "action", f"{who} asks {tool}{':' if given else '.'}", given
            case events.Observation():
                lead = f"{self._tools[event.path]} {'gives back' if event.ok else 'fails'}:"
                return "observation", lead, _result(event)
            case events.Plan():
                lead = "It makes a plan:" if event.by == "planner" else "The plan is now:"
                return "thought", lead, " ".join(f"{s.id}. {s.task}" for s in event.steps) or "Nothing is left to do."
            case events.Section(kind="route"):
                return "thought", f"It hands the task to {one_line(event.title, 30)}:", event.text
            case events.Section(kind="subtask" | "attempt" | "stage" | "agent"):
                return "task", f"{one_line(event.title, 30)} begins{':' if event.text else '.'}", event.text
            case events.SectionEnd(status="failed"):
                return "failed", f"{one_line(self._paths.sections[event.path].title, 30)} fails:", event.text
            case events.Verdict():
                lead = "The check passes it:" if event.passed else "The check sends it back:"
                return "thought", lead, event.feedback
            case events.Idea():
                self._ideas[event.path] = event.text
                return "thought", "It has an idea:", event.text
            case events.Pruning():
                lead = f"Of {count(len(event.scores), 'idea')}, it keeps:"
                return "observation", lead, "; ".join(self._ideas[path] for path in event.kept)
            case events.Notice() if narration.is_guidance(event):
                return "guidance", "Loopglass helps the model:", event.text
            case events.Notice() if event.kind in _TOLD_NOTICES:
                return "notice", "Along the way:", event.text
            case events.Question(step=events.PendingStep(is_yours=True, form=None)):
                return "turn", "The room is the model:", "What should it do next?"
            case events.Question() if not event.step and not event.is_pause:
                return "notice", "It waits for a person:", event.text
            case events.End() if event.answer is not None:
                return "answer", "It answers:", _both_ends(event.answer)
            case events.End():
                return "failed", f"{narration.ending_words(event)}.", event.why or _WHY_IT_ENDED
        return None


def as_text(beat: Json) -> str:
    rows = "; ".join(", ".join(row) for row in beat.get("table", {}).get("rows", ()))
    return f"{beat['lead']} {beat['text']} {rows}".strip()


def plain(text: str) -> str:
    """Short, and with the values of any JSON in place of its brackets."""
    if re.match(r'\s*(\{\s*"|\[\s*[\[{"\d-])', text):
        try:
            text = ", ".join(_words(json.loads(text)))
        except (ValueError, RecursionError):  # It was cut short.
            text = re.sub(r'[][{}"]', "", text[: 8 * _LONGEST])
    return one_line(unmarked(text[: 8 * _LONGEST]), _LONGEST)


def _both_ends(answer: str) -> str:
    """A long answer's point comes first or last."""
    sentences = re.split(r"(?<=[.!?。])\s+", " ".join(answer.split()))
    if len(answer) <= _LONGEST or len(sentences) < 3 or answer.lstrip().startswith(("{", "[")):
        return answer
    return f"{sentences[0]} … {sentences[-1]}"


def _result(observation: events.Observation) -> str:
    if (table := observation.table) is None:
        return observation.text if observation.ok else observation.text.removeprefix(TOOL_FAILED)
    if not _is_worth_a_table(table):
        return ", ".join(shown(cell) for row in table.rows for cell in row) or "No rows."
    is_cut = len(table.rows) > _ROWS or len(table.columns) > _COLUMNS
    return count(len(table.rows), "row") + (", starting with these." if is_cut else ".")


def _is_worth_a_table(table: Table) -> bool:
    return len(table.rows) * len(table.columns) > 1


def _short(words: str) -> str:
    return one_line(words, 30)


def _to_vote_for(tool: ToolInfo) -> Json:
    properties = tool.parameters.get("properties", {})
    needed = [name for name in tool.parameters.get("required", list(properties)[:1]) if name in properties]
    fields = [{"name": name, "isText": properties[name].get("type") == "string"} for name in needed]
    return {"name": tool.sent_as, "title": _short(tool.title), "fields": fields}


def _words(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _words(item)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield f"{name.replace('_', ' ')} {', '.join(_words(item))}"
    elif value is not None:
        yield {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)
