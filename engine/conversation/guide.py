"""Guidance within one conversation: doing what `engine.guidance` decides, and logging each time that it steps in."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

from engine.conversation.exchange import Call, Turn
from engine.conversation.scope import Scope
from engine.events import Action, Notice, Observation, Reply, Request
from engine.guidance import first_look
from engine.guidance.choice import FREE, ONLY_AN_ANSWER, Choice, Repeats
from engine.guidance.first_look import NOTHING, Findings, Look
from engine.guidance.sources import Objection, Sources
from engine.log import figures
from engine.support.text import paragraphs
from engine.tool import LONGEST_WHOLE

Act = Callable[[Scope, list[Call]], Awaitable[list[Observation]]]


class Guide:
    def __init__(self, scope: Scope, task: str, act: Act) -> None:
        self._scope, self._task, self._act = scope, task, act
        self._repeats, self._sources = Repeats(), Sources(task, scope.role.prompt, figures.told(scope.log.start))
        self._untrusted_step, self._must_call = "", False
        self.findings, self._documents, self._has_called = NOTHING, "", False

    async def look_first(self) -> None:
        scope, here = self._scope, f"{self._scope.path}first_look"
        looks, calls = await self._looks(here), list[Call]()
        if any(look.is_whole for look in looks):
            scope.notice(here, "read_whole", first_look.READ_WHOLE)
        if not all(look.is_whole for look in looks):
            scope.notice(here, "looked_first", first_look.LOOKED_FIRST)
        for number, look in enumerate(looks, 1):
            action = Action(path=f"{here}/call/{number}", id=f"look_{number}", tool=look.tool.info.name, args=look.args)
            calls.append(Call(action, look.tool, action.id))
        results = await self._act(replace(scope, room_for_result=LONGEST_WHOLE), calls) if calls else []
        self.findings = Findings.of(scope.toolbox, list(zip(looks, results, strict=True)))
        # A hint would contradict a result that a person has changed.
        if not any(seen.altered for seen in results) and (hints := await self._hints()):
            self.findings = replace(self.findings, for_task=paragraphs(self.findings.for_task, hints))
        for seen in results:
            self._sources.add(seen.text)
        if not any(seen.table for seen in results):  # A row was fetched by its name, so it is what was asked about.
            self._documents = "\n".join(seen.text for seen in results)

    async def _hints(self) -> str:
        scope = self._scope
        logged = scope.log.find(Notice, f"{scope.next_step}/pointed_out")
        if logged or scope.log.find(Request, scope.next_step):
            return str(logged.told) if logged else ""
        if hints := await asyncio.to_thread(first_look.hints_for, self._task, scope.toolbox):
            scope.notice(scope.next_step, "pointed_out", first_look.POINTED_OUT, told=hints)
        return hints

    async def _looks(self, here: str) -> list[Look]:
        """The log has the last word. It has no first look where a conversation began without guidance."""
        scope, logged = self._scope, list[Look]()
        whole = first_look.whole_look(scope.toolbox)
        while action := scope.log.find(Action, f"{here}/call/{len(logged) + 1}"):
            if (tool := scope.toolbox.find(action.tool)) is None:
                break
            logged.append(Look(tool, action.args, bool(whole and (tool, action.args) == (whole.tool, whole.args))))
        if logged or scope.log.find(Request, scope.next_step):
            return logged
        earlier = scope.log.start.earlier[-1:] if scope.role.sees_earlier_turns else []
        words = "\n".join([self._task, *(turn.task for turn in earlier)])  # A follow-up leans on the turn before.
        return await asyncio.to_thread(first_look.looks_for, words, scope.toolbox)

    def choice(self, steps_left: float) -> Choice:
        """For the next step."""
        scope, choice = self._scope, self._repeats.choice()
        if self._must_call:
            choice = replace(choice, may_answer=not choice.may_call)
        if scope.log.find(Request, scope.next_step):  # Other branches may have changed the count since.
            logged = scope.log.find(Notice, f"{scope.next_step}/choice_narrowed")
            return ONLY_AN_ANSWER if logged and logged.told == ONLY_AN_ANSWER.told else choice
        choice = ONLY_AN_ANSWER if steps_left == 1 and scope.steps_here else choice
        if choice.why and steps_left:
            scope.notice(scope.next_step, "choice_narrowed", choice.why, told=choice.told)
        return choice if steps_left else FREE

    def objection(self, reply: Reply, turn: Turn, steps_left: float) -> str:
        """What the model is told, if its reply is to go back."""
        scope, self._must_call = self._scope, False
        logged = scope.log.find(Notice, f"{reply.path}/unsourced")
        was_accepted = not logged and scope.log.find(Action, f"{reply.path}/call/1")
        may_be_pictured = scope.log.start.pictures  # A figure that was read from one is in no text.
        if reply.written or was_accepted or may_be_pictured or not (objection := self._objection(turn)):
            return ""
        if not logged and objection.told and steps_left < 2:  # It would take a call, and then an answer.
            if not turn.calls:
                return ""
            objection = Objection("The model gave a tool a figure from nowhere, so the result is no source.")
        logged = logged or scope.notice(reply.path, "unsourced", objection.why, told=objection.told or None)
        self._untrusted_step = "" if logged.told else f"{reply.path}/"
        self._must_call = bool(logged.told) and objection.needs_call
        return logged.told or ""

    def _objection(self, turn: Turn) -> Objection | None:
        if not turn.calls:
            documents = "" if self._has_called else self._documents
            objection = self._sources.objection_to_answer(turn.text)
            return objection or self._sources.doubt_about(turn.text, self._task, documents)
        sums = (call.action for call in turn.calls if call.tool and call.tool.tool.computes)
        found = (self._sources.objection_to_call(one.tool, " ".join(map(str, one.args.values()))) for one in sums)
        return next(filter(None, found), None)

    def after_calls(self, step: Sequence[tuple[Action, Observation]]) -> None:
        self._repeats.note(step)
        self._has_called = True
        for _, seen in step:
            if seen.ok and not (self._untrusted_step and seen.path.startswith(self._untrusted_step)):
                self._sources.add(seen.text)
