"""Putting a run's questions to the person at the terminal, if there is one."""

import sys
from collections.abc import Sequence
from contextlib import suppress

from cli.trace import printable
from engine import narration
from engine.errors import UserError
from engine.events import AnyEvent, Question, Response
from engine.runner import LiveRun
from engine.runs import Runs


class Person:
    def __init__(self, runs: Runs, live: LiveRun, agreed: bool) -> None:
        self._runs, self._run_id, self._agreed = runs, live.log.run_id, agreed
        self._seen = 0

    def attend(self, printed: Sequence[AnyEvent]) -> None:
        unseen, self._seen = printed[self._seen :], len(printed)
        for event in unseen:
            if isinstance(event, Question) and event in self._runs.questions(self._run_id):
                with suppress(UserError):  # It was answered in the Studio meanwhile.
                    self._runs.respond(self._run_id, self._response_to(event))

    def _response_to(self, question: Question) -> Response:
        if question.plan and self._agreed:
            return Response(path=question.path)
        if not sys.stdin.isatty():
            why = "There is no terminal to ask in. Add --yes to approve plans." if question.plan else ""
            return Response(path=question.path, declined=True, text=why)
        lines = [question.text, *map(narration.subtask_line, question.plan or [])]
        hint = "Approve it? [y/N] " if question.plan else "Your answer, or Enter to skip: "
        print(printable("\n".join([*lines, hint])), end="", file=sys.stderr, flush=True)
        typed = sys.stdin.readline().strip()
        if question.plan:
            return Response(path=question.path, declined=typed.lower() not in ("y", "yes"))
        return Response(path=question.path, text=typed, declined=not typed)
