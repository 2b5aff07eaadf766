"""Checking what a person says to a waiting run, before it is stored."""

from engine.errors import FieldErrors, UserError
from engine.events import PendingStep, Question, Response
from engine.spec import MAX_TEXT
from engine.strategies import plans
from engine.support.text import well_formed
from engine.tools.arguments import edited_arguments
from engine.values.event_parts import Written


def checked_response(question: Question, given: Response) -> Response:
    """Only the parts that this kind of question takes are kept."""
    response = Response(path=question.path, text=_text(given.text), declined=given.declined)
    response.keep_stepping = given.keep_stepping and question.is_pause
    if question.step:
        if given.written or question.step.is_yours:
            response.written = _written(question.step, given.written or Written())
    elif call := question.call:
        if call.why == "played" or (call.why == "breakpoint" and given.result is not None):
            response.result = _text(given.result or "")
        elif given.args not in (None, call.args) and not given.declined:
            response.args = edited_arguments(call.parameters, given.args or {})
    elif question.plan:
        if given.plan is not None and not given.declined:
            response.plan = plans.in_order(given.plan, noun="subtask")
    elif not (response.text or given.declined):
        raise UserError("The answer is empty. Type one, or skip the question.")
    return response


def _written(step: PendingStep, given: Written) -> Written:
    if step.form:
        if any(not subtask.get("task") for subtask in given.args.get("steps") or () if isinstance(subtask, dict)):
            raise UserError("A subtask is empty. Say what it should do, or remove it.")
        return Written(args=edited_arguments(step.form, given.args))
    if given.tool is None:
        if not given.answer.strip():
            raise FieldErrors({"answer": "The answer is empty. Type one, or choose a tool."})
        return Written(thought=_text(given.thought), answer=_text(given.answer))
    tool = next((tool for tool in step.tools if tool.sent_as == given.tool), None)
    if tool is None:
        names = ", ".join(tool.sent_as for tool in step.tools) or "none"
        raise UserError(f"There is no tool called “{given.tool}”. The tools are: {names}.")
    return Written(thought=_text(given.thought), tool=tool.sent_as, args=edited_arguments(tool.parameters, given.args))


def _text(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise UserError(f"The text has {len(text):,} characters, and the most is {MAX_TEXT:,}. Shorten it.")
    return well_formed(text.strip())
