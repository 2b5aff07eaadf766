"""Holding a run before a step or a call, so that the person can look, change something, or do it themselves."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from engine.conversation.packet import Packet
from engine.conversation.system_prompt import RequestSetup
from engine.events import Action, Dispatch, Observation, PendingStep, Question, Request, Response
from engine.log import narration
from engine.log.log import Log
from engine.records import Controls
from engine.runtime.budget import Budget
from engine.support.model_id import HUMAN
from engine.tools.toolbox import ReadyTool
from engine.values.event_parts import PendingCall, Written

_POLL_SECONDS = 0.1


class PersonInput(Protocol):
    """What the person has said, from whichever tab or process."""

    def controls(self) -> Controls: ...

    def response(self, path: str) -> Response | None: ...


class Stepper:
    def __init__(self, log: Log, person_input: PersonInput) -> None:
        self._log, self._person_input = log, person_input
        self._one_at_a_time = asyncio.Lock()  # While one branch is paused, the others stop at their next step too.
        self._failed = ""

    async def wait_for(self, question: Question) -> Response:
        """The wait is not run time."""
        path = self._log.add(question).path
        with self._log.clock.while_("waiting"):
            while (response := self._log.find(Response, path) or self._person_input.response(path)) is None:  # noqa: ASYNC110
                await asyncio.sleep(_POLL_SECONDS)  # Polled, since the response may come from another process.
        return self._log.add(response)

    def note(self, action: Action, observation: Observation) -> None:
        if not observation.ok and observation.failure != "denied":
            self._failed = narration.tool_title(self._log.start, action)

    async def before_step(
        self, path: str, setup: RequestSetup, packet: Packet, longest: int, budget: Budget
    ) -> Written | None:
        """The person's reply, if they take the step."""
        is_yours = setup.model.id == HUMAN

        def question() -> Question | None:
            controls, failed, self._failed = self._person_input.controls(), self._failed, ""
            failed, step = failed if controls.after_failure else "", budget.spent.steps + 1
            if not (budget.steps_left and (is_yours or failed or controls.stepping)):
                return None
            request = packet.request(path, step, setup.model.id, longest)
            pending = PendingStep(
                request=request, tools=setup.toolbox.infos, form=setup.protocol.form_schema(), is_yours=is_yours
            )
            why = f"{failed} failed. Paused" if failed else "Paused"
            return Question(text=f"Step {step} is yours." if is_yours else f"{why} before step {step}.", step=pending)

        response = await self._hold(path, question, is_past=bool(self._log.find(Request, path)))
        return response.written if response else None

    async def before_call(self, tool: ReadyTool, action: Action, call: PendingCall) -> Response | None:
        def question() -> Question | None:
            if tool.played:
                played = call.model_copy(update={"why": "played"})
                return Question(text=f"You are {call.title}. What do you give back?", call=played)
            if call.title not in self._person_input.controls().before_tools:
                return None
            return Question(text=f"Paused before {call.title}.", call=call.model_copy(update={"why": "breakpoint"}))

        began = any(self._log.find(kind, f"{action.path}/try-1") for kind in (Question, Dispatch))
        return await self._hold(action.path, question, is_past=began)

    async def _hold(self, path: str, question: Callable[[], Question | None], is_past: bool) -> Response | None:
        place = f"{path}/pause"
        if (response := self._log.find(Response, place)) or is_past:
            return response
        with self._log.clock.while_("waiting"):
            async with self._one_at_a_time:
                asked = self._log.find(Question, place) or question()
                return await self.wait_for(asked.model_copy(update={"path": place})) if asked else None
