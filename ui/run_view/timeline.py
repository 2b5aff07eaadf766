"""The timeline's rows. Sections hold steps and other sections, and steps hold what happened in them."""

import re

from engine import events
from engine.events import AnyEvent, End, Request, Section, Start
from engine.log import narration, privacy
from engine.log.paths import PathIndex, first_look_of, is_guided_call
from engine.support.text import duration, one_line
from engine.values.event_parts import Json
from engine.values.fields import shown
from ui.run_view.extras import extras
from ui.run_view.markdown import to_html, unmarked
from ui.run_view.patch import Patch, item_id

# These are many and small, or beside the point, so they start folded with their result in the heading.
_FOLDED = ("proposal", "rating", "summary", "fields")
_ENDS_IN_AN_ANSWER = ("agent", "writing", "route")
_NOTICE_LABELS: dict[events.NoticeKind, str] = {
    "escalated": "New model",
    "downgraded": "New model",
    "tools_refused": "Tools as JSON",
    "review": "Review",
    "forked": "What if",
    "cost_comparison": "Cost",
    "shortened": "Memory",
    "summarized": "Memory",
    "compacted": "Memory",
    "turns_left_out": "Memory",
    "turn_shortened": "Memory",
    "lost_reply": "Estimate",
}


class Timeline:
    def __init__(self, start: Start) -> None:
        self._start, self._paths = start, PathIndex()
        self._holders: dict[str, Json] = {}
        self._with_thought: set[str] = set()
        self._last_in_call: dict[str, str] = {}
        self._ideas: dict[str, str] = {}
        self._known: set[str] = set()
        self._questions: dict[str, events.Question] = {}

    def apply(self, event: AnyEvent, patch: Patch) -> None:
        self._patch, self._path = patch, event.path
        self._known |= privacy.known_addresses([event])
        if (first_look := first_look_of(event.path)) and item_id("step", first_look) not in self._holders:
            heading = self._add("step", path=first_look, label=narration.FIRST_LOOK, meta="before the model is asked")
            self._holders[item_id("step", first_look)] = heading
        self._apply_loop(event)
        self._apply_strategy(event)
        self._paths.note(event)

    def _apply_loop(self, event: AnyEvent) -> None:
        match event:
            case Start():
                for number, turn in enumerate(event.earlier, 1):
                    self._add("earlier", "task", f"{number}/task", label="Earlier", text=turn.task)
                    answer = self._add("earlier", "task", f"{number}/answer", label="Its answer", text=turn.answer)
                    answer |= {
                        "html": to_html(turn.answer, self._known),
                        "caution": narration.no_source(turn.unsourced),
                    }
                self._add("task", label="Follow-up" if event.earlier else "Task", text=event.asked)
            case Request():
                several = len(self._start.models) > 1
                model = self._start.models[event.model].label if several else ""
                self._open("step", step=event.step, label=f"Step {event.step}", text=model, seq=event.seq)
            case events.Reply():
                self._change("step", meta=narration.reply_figures(self._start, event))
            case events.Thought():
                self._with_thought.add(event.path)
                self._add("thought", label="Thought", text=event.text)
            case events.Action():
                if (step := self._paths.step_of(event.path)) and step.path not in self._with_thought:
                    self._with_thought.add(step.path)
                    self._add("thought", path=step.path, label="Thought", text=narration.NO_THOUGHT, absent=True)
                title = narration.tool_title(self._start, event)
                row = self._add(
                    "action", label="Action", title=title, code=narration.arguments(event), **_editing(event)
                )
                row |= {"chooser": narration.GUIDED_CALL} if is_guided_call(event) else {}
                self._last_in_call[event.path] = item_id("action", event.path)
            case events.Observation():
                failed = not event.ok and narration.failure_word(event)
                meta = (
                    "" if event.failure == "denied" or event.altered in ("edited", "typed") else duration(event.seconds)
                )
                self._add(
                    "observation",
                    label="Observation",
                    text=event.text,
                    failed=failed,
                    meta=meta,
                    **extras(event),
                    **_editing(event),
                )
            case events.Notice() if narration.is_guidance(event):
                self._add("notice", "guidance", label="Guidance", text=event.text, told=event.told)
            case events.Notice():
                self._add("notice", label=_NOTICE_LABELS.get(event.kind, "Notice"), text=event.text)
            case events.Question() if event.step or (event.call and event.call.why != "approval"):
                self._questions[event.path] = event  # A pause leaves no row, unless something was changed in it.
            case events.Question() if event.call or not self._paths.step_of(event.path):
                self._questions[event.path] = event  # Any other is a tool's, whose Action and Observation say it all.
                self._add("question", "notice", label="Approval" if event.call else "Question", text=event.text)
            case events.Response() if event.path in self._questions:
                if said := narration.response_text(self._questions[event.path], event):
                    who = "The owner" if self._questions[event.path].for_owner else "You"
                    self._add("response", "task", label=who, text=said)
            case End():
                for holder_id, holder in self._holders.items():
                    if holder.get("status") == "running":
                        self._patch.rows[holder_id] = {**holder, "status": "unfinished"}
                    elif holder["kind"] == "step" and "meta" not in holder:
                        self._patch.rows[holder_id] = {**holder, "meta": "No reply"}
                if event.answer is not None:
                    self._explain_last_step("")
                self._patch.state["ending"] = _ending(event, self._known)

    def _apply_strategy(self, event: AnyEvent) -> None:
        match event:
            case Section():
                self._open(
                    "section", label=event.title, text=event.text, status="running", folded=event.kind in _FOLDED
                )
            case events.SectionEnd():
                self._change("section", status=event.status, result=unmarked(event.text))
                if event.status == "done" and self._paths.sections[event.path].kind in _ENDS_IN_AN_ANSWER:
                    self._explain_last_step(f"{event.path}/")
                    self._explain_last_step(f"{event.path}/work/")
                # Some results have a row already: as a review, as the Observation that follows, or as the answer.
                judged = "meta" in self._holders[item_id("section", event.path)]
                if event.text and not judged and self._paths.sections[event.path].kind not in _ENDS_IN_AN_ANSWER:
                    style = {"done": "answer", "failed": "failed", "skipped": "notice"}[event.status]
                    label = "Result" if event.status == "done" else event.status.capitalize()
                    self._add("result", style, label=label, text=unmarked(event.text))
            case events.Plan():
                mark, lines = "Edited by you" if event.by == "fork" else "", narration.plan_lines(event)
                self._add("plan", "thought", label=narration.plan_title(event), lines=lines, seq=event.seq, mark=mark)
            case events.Verdict():
                title, style = narration.verdict_title(event), "answer" if event.passed else "failed"
                self._add("verdict", style, label=title, text=event.feedback)
                self._change("section", meta=title)
            case events.Idea():
                self._ideas[event.path] = event.text
            case events.Merge():
                self._change("section", meta=f"Same as {self._paths.sections[event.into].title.lower()}")
            case events.Pruning():
                self._add("pruning", "observation", label="Ratings", lines=narration.pruning_lines(event, self._ideas))
            case events.Winner():
                self._add("winner", "answer", label="Best path", lines=[("", self._ideas[p]) for p in event.ideas])

    def _explain_last_step(self, place: str) -> None:
        """Or it would be a heading with nothing under it."""
        last = next((path for path in reversed(self._paths.steps) if path.rpartition("step/")[0] == place), None)
        if last and last not in self._with_thought:
            text = "It asked for no tool, so its reply is the answer."
            self._add("last", "ready", path=last, label="No Action", text=text, absent=True)

    def _add(self, kind: str, style: str = "", path: str = "", **fields: object) -> Json:
        path = path or self._path
        holder = next(self._paths.around(path), None)
        parent = holder and item_id("step" if isinstance(holder, Request) else "section", holder.path)
        if first_look := first_look_of(path):
            parent = item_id("step", first_look)
        row = self._patch.rows[item_id(kind, path)] = {"kind": style or kind, "parent": parent, **fields}
        # Calls of one step run together, so what belongs to a call is put under it rather than at the end.
        call = path if path in self._last_in_call else path.rpartition("/")[0]
        if call in self._last_in_call and (first_look or isinstance(holder, Request)):
            row["under"], self._last_in_call[call] = self._last_in_call[call], item_id(kind, path)
        return row

    def _open(self, kind: str, **fields: object) -> None:
        self._holders[item_id(kind, self._path)] = self._add(kind, "", "", **fields)

    def _change(self, kind: str, **fields: object) -> None:
        row_id = item_id(kind, self._path)
        self._patch.rows[row_id] = self._holders[row_id] = {**self._holders[row_id], **fields}


def _editing(event: events.Action | events.Observation) -> Json:
    was = event.was if isinstance(event, events.Observation) else event.was and narration.listed(event.was)
    mark = narration.alteration(event)
    return {"seq": event.seq, **({"mark": mark, "was": one_line(str(was or ""), 300)} if mark else {})}


def _ending(end: End, known: set[str]) -> Json:
    if end.answer is not None:
        answer: Json = {"answered": True, "title": "Answer", "html": to_html(end.answer, known), "text": end.answer}
        if end.output is not None:
            answer["fields"] = [[name, None if value is None else shown(value)] for name, value in end.output.items()]
            answer |= {"html": ""} if re.fullmatch(r"\s*(```\w*\s*)?\{.*\}\s*(```\s*)?", end.answer, re.S) else {}
        return answer | {"caution": narration.no_source(end.unsourced)}
    return {
        "title": f"No answer: {narration.ending_words(end).lower()}",
        "why": end.why,
        "advice": end.advice,
        "found": [] if end.not_accepted else end.found,
        "notAccepted": end.not_accepted,
        "calm": end.reason == "stopped",
    }
