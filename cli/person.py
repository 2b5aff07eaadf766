"""Putting a run's questions to the person at the terminal, if there is one."""

import json
import sys
from collections.abc import Sequence

from cli.trace import printable
from engine.errors import StorageError, UserError
from engine.events import AnyEvent, PendingStep, Question, Response
from engine.log import narration
from engine.models.messages import message_text
from engine.protocols.text_parser import parse
from engine.runs.responses import checked_response
from engine.runs.runs import Runs
from engine.support.strict_json import read_object
from engine.support.text import paragraphs
from engine.tool import ToolError
from engine.tools.arguments import checked_arguments
from engine.tools.toolbox import main_argument
from engine.values.event_parts import PendingCall, Written


class Person:
    def __init__(self, runs: Runs, run_id: str, agreed: bool) -> None:
        self._runs, self._run_id, self._agreed = runs, run_id, agreed
        self._seen = 0

    def attend(self, printed: Sequence[AnyEvent]) -> None:
        unseen, self._seen = printed[self._seen :], len(printed)
        for event in unseen:
            if isinstance(event, Question) and event in self._runs.questions(self._run_id):
                try:
                    self._attend_to(event)
                except StorageError as error:  # The run would wait for ever for an answer that was not saved.
                    advice = f"Your answer was not saved. Carry on with: loopglass resume {self._run_id}"
                    raise StorageError(f"{error} {advice}") from error
                except UserError:  # It was answered in the Studio meanwhile.
                    continue

    def _attend_to(self, question: Question) -> None:
        try:
            is_yours = question.step and question.step.is_yours
            self._runs.respond(self._run_id, _turn(question) if is_yours else self._response_to(question))
        except EOFError:
            print("\nThe run needs your reply, and there is no more input.", file=sys.stderr)
            self._runs.stop(self._run_id)

    def _response_to(self, question: Question) -> Response:
        if question.is_pause:  # Step mode is the Studio's.
            return Response(path=question.path)
        if question.call and question.call.why == "played":
            shown = json.dumps(question.call.args, ensure_ascii=False)
            return Response(path=question.path, result=_asked(f"{question.text}\n{shown}\n", needed=True))
        if question.call:
            return self._decision(question, question.call)
        if question.plan and self._agreed:
            return Response(path=question.path)
        if not sys.stdin.isatty():
            why = "There is no terminal to ask in. Add --yes to approve plans." if question.plan else ""
            return Response(path=question.path, declined=True, text=why)
        lines = [question.text, *map(narration.subtask_line, question.plan or [])]
        hint = "Approve it? [y/N] " if question.plan else "Your answer, or Enter to skip: "
        typed = _asked("\n".join([*lines, hint]))
        if question.plan:
            return Response(path=question.path, declined=typed.lower() not in ("y", "yes"))
        return Response(path=question.path, text=typed, declined=not typed)

    def _decision(self, question: Question, call: PendingCall) -> Response:
        if self._agreed and not call.may_have_run:  # --yes is no answer to whether a call was made already.
            return Response(path=question.path)
        if not sys.stdin.isatty():
            advice = "" if call.may_have_run else " Add --yes to approve calls."
            return Response(path=question.path, declined=True, text=f"There is no terminal to ask in.{advice}")
        shown = json.dumps(call.args, ensure_ascii=False)
        typed = _asked(f"{question.text}\n{shown}\nType y, other arguments as JSON, or a reason to deny it: ")
        while typed.startswith("{"):
            try:
                if (args := read_object(typed)) is None:
                    raise ToolError("That is not valid JSON.")
                checked_arguments(call.parameters, args)
                return Response(path=question.path, args=args)
            except ToolError as error:
                typed = _asked(f"{error} Try again: ")
        reason = "" if typed.lower() in ("y", "yes", "n", "no") else typed
        return Response(path=question.path, declined=typed.lower() not in ("y", "yes"), text=reason)


def _turn(question: Question) -> Response:
    """The person reads what is new in the packet, and replies in the text format."""
    step = question.step
    assert step
    opening = step.request.opening
    packet = [opening.instructions, opening.tools] if opening else []
    prompt = paragraphs(f"\n{question.text}", *packet, *(message_text(entry.message) for entry in step.request.added))
    lines: list[str] = []
    while True:
        lines.append(_asked(f"{prompt}\n> " if not lines else "> ", needed=True))
        try:
            if written := _written(step, "\n".join(lines)):
                return checked_response(question, Response(path=question.path, written=written))
        except UserError as error:
            prompt, lines = f"{error} Try again.", []


def _written(step: PendingStep, text: str) -> Written | None:
    """None until there is an Action or an Answer."""
    if step.form:
        if (args := read_object(text)) is None:
            raise UserError("That is not one line of JSON.")
        return Written(args=args)
    reading = parse(text if step.tools or "Answer" in text or text.startswith("Thought") else f"Answer: {text}")
    if not reading.requested_calls:
        return Written(thought=reading.thought, answer=reading.answer) if reading.answer else None
    requested = reading.requested_calls[0]
    tool = next(
        (tool for tool in step.tools if requested.name.casefold() in (tool.sent_as.casefold(), tool.title.casefold())),
        None,
    )
    args = requested.arguments if isinstance(requested.arguments, dict) else read_object(requested.arguments)
    if args is None:
        args = {main: requested.arguments} if tool and (main := main_argument(tool)) else {}
    return Written(thought=reading.thought, tool=tool.sent_as if tool else requested.name, args=args)


def _asked(prompt: str, needed: bool = False) -> str:
    print(printable(prompt), end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline()
    if needed and not line:
        raise EOFError
    return line.strip()
