"""A model working on one task.

A packet only ever grows. To forget, or to change model, a new one is started from a written hand-over.
"""

import math
from dataclasses import replace

from engine.conversation import escalation
from engine.conversation.compaction import Compactor
from engine.conversation.earlier_turns import earlier_turns
from engine.conversation.exchange import Call, Exchange, OutOfDate, Turn
from engine.conversation.guide import Act, Guide
from engine.conversation.memory import Memory
from engine.conversation.scope import Scope
from engine.conversation.stuck import StuckDetector
from engine.conversation.system_prompt import RequestSetup, add_earlier_turns, add_task, opening_packet
from engine.events import Action, Notice, Observation, Request
from engine.guidance.choice import FREE
from engine.log import endings
from engine.log.endings import Ending, WindowFull
from engine.models.base import CallResult
from engine.support import token_estimates
from engine.support.text import paragraphs
from engine.tools.builtin import ASK_PERSON, NOTES

_MOST_CUTS_OF_TURNS = 3


class Conversation:
    def __init__(self, scope: Scope, task: str, act: Act) -> None:
        self._scope, self._memory, self._guide = scope, Memory(task), Guide(scope, task, act)
        self._stuck, self._compactor = StuckDetector(scope, self._start_over), Compactor(scope, self._memory)
        self._exchange: Exchange | None = None
        self._calls: list[Call] = []
        self._unreported: list[CallResult] = []
        self._overflowed = self._needs_hand_over = False
        self._cuts_of_turns = 0
        self._is_guided, self._objection = False, ""

    async def ask(self) -> Turn:
        while True:
            if (most := self._scope.role.most_steps) and self._scope.steps_here >= most:
                raise endings.out_of_own_steps(most)
            await self._stuck.before_step()
            if self._exchange and await self._compactor.compact(self._exchange.model, self._size(), self._overflowed):
                self._needs_hand_over = True
            exchange = await self._caught_up()
            try:
                turn = await exchange.ask()
            except OutOfDate:
                self._needs_hand_over = True
            except WindowFull as full:
                self._make_room(full)
            except Ending as ending:
                if ending.reason != "stuck":
                    raise
                await self._stuck.recover(exchange.last_reply, ending)
            else:
                self._calls, self._overflowed = turn.calls, False
                said = f"{turn.thought}\n{turn.text}"
                if self._stuck.escalates_on_hedge(exchange.last_reply, said) and not turn.calls:
                    continue
                if not self._sends_back(exchange, turn):
                    return turn

    def observe(self, observations: list[Observation]) -> None:
        """Tell the model what its calls gave, in the order that it made them."""
        pairs = list(zip(map(self._as_made, self._calls), observations, strict=True))
        step = [(call.action, seen) for call, seen in pairs]
        # The model's reply still holds its own arguments. It may be signed, so it is left behind, not rewritten.
        self._needs_hand_over |= any(action.was is not None for action, _ in step)
        self._unreported = [CallResult(call.provider_id, seen.text, seen.ok) for call, seen in pairs]
        self._memory.add_step(step)
        self._compactor.count_step()
        self._guide.after_calls(step)
        for call, seen in pairs:
            self._keep_if_lasting(call, seen)
        if self._exchange:
            self._stuck.after_calls(self._exchange.last_reply, step)

    def _sends_back(self, exchange: Exchange, turn: Turn) -> bool:
        told = self._guide.objection(exchange.last_reply, turn, self._steps_left) if self._is_guided else ""
        if told:
            self._unreported = [CallResult(call.provider_id, "The call was not made.", ok=False) for call in turn.calls]
        self._objection = told
        return bool(told)

    def _as_made(self, call: Call) -> Call:
        return replace(call, action=self._scope.log.find(Action, call.action.path) or call.action)

    def _keep_if_lasting(self, call: Call, seen: Observation) -> None:
        kind = call.tool.kind if call.tool and seen.ok else ""
        if kind == NOTES.id:
            self._memory.add_note(str(call.action.args["text"]))
        elif kind == ASK_PERSON.id:
            self._memory.add_note(f"You asked the person: {call.action.args['question']} They said: {seen.text}")

    def _start_over(self, advice: str) -> None:
        if advice:
            self._memory.add_note(advice)
        self._needs_hand_over = True

    def _make_room(self, full: WindowFull) -> None:
        if self._memory.steps and not self._overflowed:
            self._overflowed = True
        elif self._scope.log.start.earlier and self._cuts_of_turns < _MOST_CUTS_OF_TURNS:
            self._cuts_of_turns, self._needs_hand_over = self._cuts_of_turns + 1, True
        else:
            raise full

    # The packet

    async def _caught_up(self) -> Exchange:
        """The exchange, with everything in its packet that the next step should see."""
        model = escalation.next_model(self._scope)
        setup = self._scope.setup_for(model, self._scope.toolbox)
        self._is_guided = setup.is_guided
        if setup.is_guided and not self._exchange:
            await self._guide.look_first()
        choice = self._guide.choice(self._steps_left) if setup.is_guided else FREE
        note = paragraphs(self._objection, self._stuck.take_warning(), choice.told, self._count_of_steps())
        self._needs_hand_over |= bool(self._exchange and self._exchange.is_out_of_date)
        if self._exchange and self._exchange.model is model and not self._needs_hand_over:
            self._exchange.report(self._unreported, self._memory.task, note)
        else:
            self._exchange = self._hand_over(setup, note)
        if setup.is_guided:
            self._exchange.narrow(setup.offered(self._guide.findings).infos, choice)
        self._unreported, self._needs_hand_over, self._objection = [], False, ""
        return self._exchange

    def _hand_over(self, setup: RequestSetup, note: str) -> Exchange:
        scope, model, found, today = self._scope, setup.model, self._guide.findings, self._scope.log.start.today
        packet = opening_packet(scope.agent_now(), scope.role.prompt, today, setup, found)
        add_earlier_turns(packet, earlier_turns(scope, model, self._cuts_of_turns), setup)
        text = self._memory.hand_over() + (f"\n\n{note}" if note else "")
        length = len(self._memory.task) if self._exchange else None
        add_task(packet, text, today, model, found.for_task, length, scope.log.start.pictures)
        if self._exchange:
            packet.replaces = self._exchange.packet.last_path or self._exchange.packet.replaces
        return Exchange(scope, setup, packet)

    def _size(self) -> int:
        sent = self._exchange.packet.estimated_tokens if self._exchange else 0
        return sent + sum(token_estimates.at_most(result.text) for result in self._unreported)

    @property
    def _steps_left(self) -> float:
        scope = self._scope
        return min(scope.steps.steps_left, (scope.role.most_steps or math.inf) - scope.steps_here)

    def _count_of_steps(self) -> str:
        scope, left = self._scope, self._steps_left
        if logged := scope.log.find(Notice, f"{scope.next_step}/steps_left"):
            return str(logged.told)  # Other branches may have changed the count since.
        if not (scope.agent.tell_steps_left and left) or scope.log.find(Request, scope.next_step):
            return ""
        told = f"You have {left} steps left." if left > 1 else "This is your last step. Answer now, without a tool."
        scope.notice(scope.next_step, "steps_left", f"The model was told: “{told}”", told=told)
        return told
