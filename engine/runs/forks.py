"""What if? A fork is a new log: what came before one event, that event changed, and the work that it cannot affect.

Resuming that log is all there is to running it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from engine.errors import UserError
from engine.events import (
    Action,
    AnyEvent,
    Change,
    Dispatch,
    End,
    Notice,
    Observation,
    Plan,
    Question,
    Reply,
    Request,
    Response,
    Section,
    SectionEnd,
    Start,
)
from engine.log import narration
from engine.log.paths import PathIndex, first_look_of
from engine.spec import MAX_TEXT
from engine.strategies import plans
from engine.support.model_id import ModelId
from engine.support.text import well_formed
from engine.tools.arguments import edited_arguments
from engine.values.event_parts import Fork, Json, Subtask, ToolInfo

Editable = Observation | Action | Plan | Request


@dataclass(frozen=True)
class Edit:
    at: int
    text: str | None = None
    """An Observation's text, or at a request, the instructions."""
    ok: bool = True
    args: Json | None = None
    plan: Sequence[Subtask] | None = None
    model: str | None = None
    """For every later step. It can go with any other change."""


def event_to_edit(events: Sequence[AnyEvent], seq: int) -> Editable:
    event = events[seq - 1] if 1 <= seq <= len(events) else None
    if not isinstance(event, Editable):
        what = f"Event {seq} is of type {event.type}" if event else f"This run has events 1 to {len(events)}"
        raise UserError(f"{what}. A fork starts at an observation, an action, a plan or a request.")
    return event


def forked(events: Sequence[AnyEvent], edit: Edit, model_label: str = "") -> list[AnyEvent]:
    """Not numbered yet. `edit.model` is exact by now."""
    old = event_to_edit(events, edit.at)
    if len(edit.text or "") > MAX_TEXT:
        raise UserError(f"The text is over {MAX_TEXT:,} characters. Shorten it.")
    new, what = _changed(events, old, edit, model_label)
    new.elapsed, new.copied = old.elapsed, False
    start = cast(Start, events[0])
    start = start.model_copy(update={"parent": start.run, "fork": Fork(at=edit.at, what=what)}, deep=True)
    text = f"{what} Earlier steps are copied from the original run, and are not paid for again."
    marker = Notice(path=f"fork/{start.run}/{edit.at}", kind="forked", text=text, elapsed=old.elapsed)
    kept = list(_copies(_unaffected(events, old)))
    before, after = ([e for e in kept if (e.seq < edit.at) == side] for side in (True, False))
    if isinstance(new, Change):
        return [start, *before, *after, new, marker]
    handed_on = [_change(events, old, edit.model)] if edit.model else []
    return [start, *before, new, marker, *after, *handed_on]


def models_to_call(events: Sequence[AnyEvent]) -> list[str]:
    """After a change of model, the others are needed only to replay their steps."""
    chosen = _last_change(events).model
    models = cast(Start, events[0]).models
    return [model for model in models if chosen in (None, model) or ModelId.parse(model).searches]


def instructions_at(events: Sequence[AnyEvent], request: Request) -> tuple[str, str]:
    """The name and instructions of the agent that took this step, which its packet shows."""
    requests, first = {event.path: event for event in events if isinstance(event, Request)}, request
    while first.after:
        first = requests[first.after]
    changed, sent = (
        _last_change(events[: request.seq]).instructions,
        first.opening.instructions if first.opening else "",
    )
    agents = (member.agent for member in cast(Start, events[0]).everyone())
    theirs = [(agent.name, changed.get(agent.name, agent.instructions)) for agent in agents]
    return max(theirs, key=lambda agent: len(agent[1]) if agent[1].strip() in sent else -1)


def tool_of(events: Sequence[AnyEvent], action: Action) -> ToolInfo:
    everyone = cast(Start, events[0]).everyone()
    for member in everyone[1:] + everyone[:1] if "/agent/" in action.path else everyone:
        for tool in member.tools:
            if tool.name == action.tool:
                return tool
    raise UserError(f"The agent has no tool called “{action.tool}”. Change the Observation, or the instructions.")


def finished_subtasks(events: Sequence[AnyEvent], plan_path: str) -> dict[int, bool]:
    """Whether each has a result. Only a plan that is made on the way has any before it."""
    replanning = re.fullmatch(r"(.*)replan/\d+", plan_path)
    subtask = re.compile(rf"{re.escape(replanning[1])}subtask/(\d+)") if replanning else None
    ends = (event for event in events if isinstance(event, SectionEnd))
    return {int(found[1]): end.status == "done" for end in ends if subtask and (found := subtask.fullmatch(end.path))}


def _changed(events: Sequence[AnyEvent], old: Editable, edit: Edit, model_label: str) -> tuple[AnyEvent, str]:
    places, start = PathIndex(), cast(Start, events[0])
    for event in events[: old.seq]:
        places.note(event)
    step = f"step {request.step}" if (request := places.step_of(old.path)) else ""
    step = "the first look" if first_look_of(old.path) else step
    match old:
        case Observation() if edit.text is not None:
            text = well_formed(edit.text) if edit.text.strip() else "The tool ran and returned nothing."
            new = Observation(path=old.path, id=old.id, text=text, ok=edit.ok, seconds=0, wrote=old.wrote)
            new.altered, new.was, new.is_empty = "edited", old.text, not edit.text.strip()
            new.secrecy, new.links = old.secrecy, old.links
            return new, f"You changed the Observation in {step}."
        case Action() if edit.args is not None:
            args = edited_arguments(tool_of(events, old).parameters, edit.args)
            action = old.model_copy(update={"args": args, "was": old.args, "unreadable": None})
            return action, f"You changed what {narration.tool_title(start, old)} is given in {step}."
        case Plan() if edit.plan is not None:
            finished = finished_subtasks(events[: old.seq], old.path)
            for taken in (subtask.id for subtask in edit.plan if subtask.id in finished):
                raise UserError(f"Subtask {taken} is finished already. Give the new one another id.")
            done = [id for id, has_result in finished.items() if has_result]
            plan = plans.edited(old.steps, plans.in_order(edit.plan, done, "subtask", may_be_empty=bool(done)))
            return plan.model_copy(update={"path": old.path, "by": "fork"}), "You changed the plan."
        case Request() if edit.model or edit.text is not None:
            change = _change(events, old, edit.model)
            if edit.text is not None:
                change.instructions[instructions_at(events, old)[0]] = well_formed(edit.text)
            changes = [f"the model is {model_label}"] * bool(edit.model) + ["the instructions are yours"] * (
                edit.text is not None
            )
            return change, f"From {step} on, {' and '.join(changes)}."
    raise UserError("Nothing was changed. Change something, or run the task again.")


def _change(events: Sequence[AnyEvent], old: Editable, model: str | None) -> Change:
    earlier, path = _last_change(events[: old.seq]), f"change/{old.run}/{old.seq}"
    return Change(path=path, model=model or earlier.model, instructions=dict(earlier.instructions), elapsed=old.elapsed)


def _unaffected(events: Sequence[AnyEvent], old: Editable) -> list[AnyEvent]:
    """What came before, and the rest of any step, call or section that was under way elsewhere and did finish."""
    horizon = next((e.seq - 1 for e in events[old.seq :] if isinstance(e, Change)), len(events))
    events = [event for event in events[1:horizon] if not isinstance(event, End)]
    ended = {event.path for event in events if isinstance(event, SectionEnd | Observation)}
    same_step = old.path.rpartition("/call/")[0] + "/call/" if isinstance(old, Action) else None
    begun = (
        event.path
        for event in events
        if isinstance(event, Action if isinstance(old, Request) else Section | Action)
        and (event.seq < old.seq or (isinstance(event, Action) and event.path.rstrip("0123456789") == same_step))
    )
    whole = {path for path in begun if path in ended and not f"{old.path}/".startswith(f"{path}/")}
    if isinstance(old, Request):  # Every later step is to have the new settings, so no sub-agent is carried on.
        later = [event.path for event in events if isinstance(event, Request) and event.seq > old.seq]
        whole -= {holder for path in later for holder in _holders(path)}
    replied = {event.path for event in events if isinstance(event, Reply)}
    steps = {e.path for e in events if isinstance(e, Request) and e.seq < old.seq and e.path in replied}
    answered = {event.path for event in events if isinstance(event, Response) and event.seq < old.seq}
    dispatched = {event.path for event in events if isinstance(event, Dispatch) and event.seq < old.seq}

    def stays(event: AnyEvent) -> bool:
        if not whole.isdisjoint(_holders(event.path)):
            return True
        if isinstance(event, Request | Reply):
            return event.path in steps
        if isinstance(event, Question | Response):
            step, _, last = event.path.rpartition("/")
            is_for_step = last == "pause" and "/call/" not in step[-10:]
            if last.startswith("try-") and event.path not in dispatched:  # An approval is for one call, made once.
                return False
            return event.path in answered and (step in steps or not is_for_step)
        return event.seq < old.seq

    return list(filter(stays, events))


def _copies(events: Sequence[AnyEvent]) -> Iterator[AnyEvent]:
    numbers = {e.path: n for n, e in enumerate((e for e in events if isinstance(e, Request)), 1)}
    for event in events:
        copy = event.model_copy(update={"copied": True})
        if isinstance(copy, Request | Reply):
            copy.step = numbers[copy.path]
        if isinstance(copy, Reply):
            copy.first_cost_usd, copy.cost_usd = copy.first_cost_usd + (copy.cost_usd or 0), 0
        yield copy


def _holders(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]


def _last_change(events: Sequence[AnyEvent]) -> Change:
    return next((event for event in reversed(events) if isinstance(event, Change)), Change())
