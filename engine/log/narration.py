"""How a run's events are put into words, for the browser and the terminal alike."""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime

from engine.events import Action, End, Notice, Observation, Plan, Pruning, Question, Reply, Response, Start, Verdict
from engine.log.endings import SHARED_CAP
from engine.records import RECORDED, Status
from engine.spec import FAULT_TITLES
from engine.support.text import count, duration, money, one_line
from engine.values.event_parts import Json, Subtask
from engine.values.fields import shown

STATUS_WORDS: dict[Status, str] = {
    "running": "Running",
    "waiting": "Waiting for you",
    "interrupted": "Interrupted",
    "answered": "Answered",
    "step_limit": "Step limit reached",
    "token_limit": "Token limit reached",
    "cost_limit": "Cost limit reached",
    "time_limit": "Time limit reached",
    "stuck": "Stuck",
    "rejected": "Not accepted",
    "refused": "Refused",
    "stopped": "Stopped",
    "error": "Failed",
}

_MOST_FIGURES_NAMED = 5
_GUIDANCE_KINDS = ("looked_first", "read_whole", "pointed_out", "choice_narrowed", "unsourced")

FIRST_LOOK = "First look"
GUIDED_CALL = "Chosen by Loopglass, not by the model"
NO_THOUGHT = "No thought was given for this step."


def ending_words(end: End) -> str:
    return "Out of budget" if end.setting == SHARED_CAP else STATUS_WORDS[end.reason]


def no_source(figures: Sequence[str]) -> str:
    """What goes with an answer wherever it is shown. It is empty if every figure has a source."""
    if not figures:
        return ""
    named = [one_line(figure, 40) for figure in figures[:_MOST_FIGURES_NAMED]]
    if more := len(figures) - len(named):
        named.append(count(more, "other figure"))
    *others, last = named
    subject, them = (f"{', '.join(others)} and {last} are", "them") if others else (f"{last} is", "it")
    return f"No source: {subject} in neither the task nor any result. Check {them} before you rely on {them}."


def is_guidance(notice: Notice) -> bool:
    return notice.kind in _GUIDANCE_KINDS


def always_thinks(label: str) -> str:
    return f"The thinking of {label} cannot be turned off, so it may still show Thoughts."


def tool_title(start: Start, action: Action) -> str:
    titles = (tool.title for member in start.everyone() for tool in member.tools if tool.name == action.tool)
    return next(titles, action.tool or "(no name)")


def subtask_line(subtask: Subtask) -> str:
    needs = f" (needs {', '.join(map(str, subtask.depends_on))})" if subtask.depends_on else ""
    return f"{subtask.id}. {subtask.task}{needs}"


def plan_lines(plan: Plan) -> list[tuple[str, str]]:
    """Each line with "added", "dropped" or nothing."""
    lines = [("added" if step.id in plan.added else "", subtask_line(step)) for step in plan.steps]
    lines += [("dropped", subtask_line(step)) for step in plan.dropped]
    return lines if plan.steps else [*lines, ("", "Nothing is left to do.")]


def plan_title(plan: Plan) -> str:
    changed = plan.added or plan.dropped
    return {"planner": "Plan", "review": "New plan" if changed else "Same plan"}.get(plan.by, "Your plan")


def verdict_title(verdict: Verdict) -> str:
    return "Passed" if verdict.passed else "Sent back" if verdict.back_to else "Not passed"


def pruning_lines(pruning: Pruning, ideas: Mapping[str, str]) -> list[tuple[str, str]]:
    """The best first, each with "kept" or "pruned"."""
    ranked = sorted(pruning.scores.items(), key=lambda scored: -scored[1])
    return [
        ("kept" if p in pruning.kept else "pruned", f"{score}/{pruning.out_of} · {ideas[p]}") for p, score in ranked
    ]


def response_text(question: Question, response: Response) -> str:
    if question.step or (question.call and question.call.why != "approval"):
        return "" if response.args is None else f"Changed the arguments to: {listed(response.args)}"
    if question.call:
        if response.declined:
            return f"Denied it. {response.text}".strip()
        return "Allowed it." if response.args is None else f"Allowed it, changed to: {listed(response.args)}"
    if question.plan is None:
        return "No answer." if response.declined else response.text
    if response.declined:
        return f"Rejected the plan. {response.text}".strip()
    return "Approved the plan, with changes." if response.plan not in (None, question.plan) else "Approved the plan."


def arguments(action: Action) -> str:
    return listed(action.args) if action.unreadable is None else action.unreadable


def listed(args: Json) -> str:
    values = {key: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for key, v in args.items()}
    return ", ".join(value if len(values) == 1 else f"{key}: {value}" for key, value in values.items())


def failure_word(observation: Observation) -> str:
    return {"check": "Check failed", "denied": "Not allowed", None: "Failed"}[observation.failure]


def alteration(event: Action | Observation) -> str:
    """Words for anything that is not what the model or the tool gave."""
    if isinstance(event, Action):
        return "" if event.was is None else "Edited by you"
    if event.altered in ("edited", "typed"):
        return f"{event.altered.capitalize()} by you"
    return f"Broken on purpose: {FAULT_TITLES[event.altered].lower()}" if event.altered else ""


def origin(start: Start) -> str:
    """Says what a run is, if it is anything but this person's own live run."""
    began = datetime.fromisoformat(start.at)
    day, real = f"{began.day} {began:%B %Y}", " and ".join(m.label for m in start.models.values() if not m.scripted)
    if any(model.scripted for model in start.models.values()):
        what = f"Partly a written example, partly {real}" if real else "A written example: no model gave these replies"
        what = f"{what}. The tools really ran."
    elif start.run.startswith(RECORDED):
        what = f"Recording of a real run by {real}, made on {day}."
    else:
        what = f"By {real}, on {day}." if start.imported else ""
    return f"From a file, which says: {what}" if start.imported else what


def result_fields(end: End) -> str:
    return "\n".join(f"{name}: {'(not found)' if v is None else shown(v)}" for name, v in (end.output or {}).items())


def reply_figures(start: Start, reply: Reply) -> str:
    if reply.written:
        return "written example" if start.models[reply.model].scripted else "written by you"
    if reply.copied:
        return f"{reply.input_tokens:,} tokens in · {reply.output_tokens:,} out · copied"
    about = "about " if reply.tokens_estimated else ""
    return f"{about}{reply.input_tokens:,} tokens in · {reply.output_tokens:,} out · {duration(reply.seconds)}"


def cost(start: Start, dollars: float | None) -> str:
    return "free" if all(model.free for model in start.models.values()) else money(dollars)


def totals(start: Start, end: End) -> str:
    figures = count(end.steps, "step"), count(end.tokens, "token"), cost(start, end.cost_usd), duration(end.elapsed)
    return " · ".join(figures)
