"""What `fork --text` means for each kind of event."""

from collections.abc import Sequence

from engine.errors import UserError
from engine.events import Action, AnyEvent, Plan, Request
from engine.runs import forks
from engine.strategies.plans import WrittenPlan
from engine.support.strict_json import read_object
from engine.support.validation import checked
from engine.tools.toolbox import main_argument

_A_PLAN = '{"steps": [{"id": 1, "task": "…", "depends_on": []}]}'


def edit_from_text(events: Sequence[AnyEvent], at: int, text: str | None, model: str | None) -> forks.Edit:
    event = forks.event_to_edit(events, at)
    if model and not isinstance(event, Request):
        raise UserError(f"The model can be changed only at a request, and event {at} is not one.")
    if text is None and not model:
        raise UserError("Say what to change, with --text or --model.")
    if isinstance(event, Action):
        args, main = read_object(text or ""), main_argument(forks.tool_of(events, event))
        return forks.Edit(at, args={**event.args, main or "input": text} if args is None else args)
    if isinstance(event, Plan):
        written = read_object(f'{{"steps": {text}}}' if str(text).lstrip().startswith("[") else str(text))
        if written is None:
            raise UserError(f"That is not a plan. Write it as JSON, like {_A_PLAN}")
        return forks.Edit(at, plan=checked(WrittenPlan, written, "The plan cannot be used").subtasks)
    return forks.Edit(at, text=text, model=model)
