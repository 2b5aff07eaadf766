"""A model working on one task, with its memory, its changes of model and its calls for help.

A packet only ever grows. To forget, or to change model, a new one is started from a written hand-over.
"""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from engine import circling, endings, escalation, tokens
from engine.earlier_turns import earlier_turns
from engine.endings import Ending, WindowFull
from engine.events import Action, Notice, Observation, Request
from engine.exchange import Call, Exchange, OutOfDate, Turn, ask_afresh
from engine.memory import SHORT_RESULT, Memory
from engine.models.base import CallResult, Model
from engine.opening import Manner, add_earlier_turns, opening_packet
from engine.own_tools import ASK_PERSON, NOTES
from engine.protocols.base import user
from engine.spec import Trigger
from engine.toolbox import Toolbox
from engine.wording import count, paragraphs

if TYPE_CHECKING:
    from engine.run import Run

_NEARLY_FULL = 0.85
_MOST_CALLS_FOR_HELP = _MOST_CUTS_OF_TURNS = 3


class Conversation:
    def __init__(self, run: "Run", task: str) -> None:
        self._run, self._memory = run, Memory(task)
        self._exchange: Exchange | None = None
        self._calls: list[Call] = []
        self._unreported: list[CallResult] = []
        self._repeats = circling.Repeats()
        self._warning = ""
        self._warned = self._circling = self._overflowed = self._needs_hand_over = False
        self._failures_in_a_row = self._steps_since_tidying = self._calls_for_help = self._cuts_of_turns = 0

    async def ask(self) -> Turn:
        while True:
            if (most := self._run.role.most_steps) and self._run.steps_here >= most:
                raise endings.out_of_own_steps(most)
            if self._circling:
                await self._get_help(endings.circling())
            await self._tidy_memory()
            try:
                turn = await self._caught_up().ask()
            except OutOfDate:
                self._needs_hand_over = True
            except WindowFull:
                if self._memory.steps and not self._overflowed:
                    self._overflowed = True
                elif self._run.log.start.earlier and self._cuts_of_turns < _MOST_CUTS_OF_TURNS:
                    self._cuts_of_turns, self._needs_hand_over = self._cuts_of_turns + 1, True
                else:
                    raise
            except Ending as ending:
                if ending.reason != "stuck":
                    raise
                if not self._escalate("failures", ending.why):
                    await self._get_help(ending)
            else:
                self._calls, self._overflowed = turn.calls, False
                hedge = escalation.hedge_in(f"{turn.thought}\n{turn.text}") if self._run.agent.escalate else None
                if not (hedge and self._escalate("hedging", f"The model hedged: “{hedge}”.")) or turn.calls:
                    return turn

    def observe(self, observations: list[Observation]) -> None:
        """Tell the model what its calls gave, in the order that it made them."""
        pairs = list(zip(map(self._as_made, self._calls), observations, strict=True))
        # The model's reply still holds its own arguments. It may be signed, so it is left behind, not rewritten.
        self._needs_hand_over |= any(call.action.was is not None for call, _ in pairs)
        self._unreported = [CallResult(call.provider_id, seen.text, seen.ok) for call, seen in pairs]
        self._memory.add_step([(call.action, seen) for call, seen in pairs])
        self._steps_since_tidying += 1
        for call, seen in pairs:
            self._keep_if_lasting(call, seen)
            self._failures_in_a_row = 0 if seen.ok else self._failures_in_a_row + 1
            if self._failures_in_a_row >= 2:
                self._escalate("failures", "Two tool calls in a row failed.")
        self._watch_for_circles(self._repeats.count((call.action, seen) for call, seen in pairs))

    def _as_made(self, call: Call) -> Call:
        return replace(call, action=self._run.log.find(Action, call.action.path) or call.action)

    def _keep_if_lasting(self, call: Call, seen: Observation) -> None:
        kind = call.tool.kind if call.tool and seen.ok else ""
        if kind == NOTES.id:
            self._memory.add_note(str(call.action.args["text"]))
        elif kind == ASK_PERSON.id:
            self._memory.add_note(f"You asked the person: {call.action.args['question']} They said: {seen.text}")

    # Trouble

    def _watch_for_circles(self, repeats: int) -> None:
        if repeats < 3 or self._escalate("circling", "The model made the same call three times."):
            return
        if self._warned:
            self._circling = repeats > 3
        elif self._exchange:
            self._warned, self._warning = True, circling.WARNING
            text = "The agent has made the same call three times with the same result. It was told to change course."
            self._run.notice(self._exchange.last_reply.path, "circling", text)

    def _escalate(self, trigger: Trigger, why: str) -> bool:
        moved = bool(self._exchange and escalation.escalate(self._run, self._exchange.last_reply, trigger, why))
        if moved:
            self._start_over()
        return moved

    async def _get_help(self, ending: Ending) -> None:
        """Raises the ending, unless the person has advice."""
        self._calls_for_help += 1
        if not self._run.agent.ask_me or self._calls_for_help > _MOST_CALLS_FOR_HELP:
            raise ending
        asking = self._run.branch(f"help/{self._calls_for_help}")
        response = await asking.ask_person(f"{ending.why} What should it try instead?")
        if response.declined:
            raise ending
        self._memory.add_note(f"You were stuck, and the person said: {response.text}")
        self._start_over()

    def _start_over(self) -> None:
        self._repeats, self._needs_hand_over = circling.Repeats(), True
        self._warned = self._circling = False

    # Memory

    async def _tidy_memory(self) -> None:
        if self._exchange is None:
            return
        settings, model, steps = self._run.agent.memory, self._exchange.model, self._steps_since_tidying
        room = model.window or 200_000  # As characters, that is about a third of the window.
        if self._overflowed:
            room = min(room, self._memory.size // 3)
            await self._summarise("compacted", "The packet did not fit the model's context window.", room)
        elif steps and model.window and self._size() + model.reply_tokens > _NEARLY_FULL * model.window:
            await self._summarise("compacted", "The packet was close to the model's context window.", room)
        elif settings.summarize_every and steps >= settings.summarize_every:
            await self._summarise("summarized", f"{count(steps, 'step')} have passed.", room)
        elif settings.shorten_every and steps and steps % settings.shorten_every == 0:
            self._shorten()

    def _shorten(self) -> None:
        if shortened := self._memory.shorten_old_results():
            text = f"Memory: {count(shortened, 'older result')} shortened to {SHORT_RESULT} characters."
            self._run.notice(self._run.next_step, "shortened", text)
            self._needs_hand_over = True

    async def _summarise(self, kind: str, why: str, room: int) -> None:
        run = self._run.branch(f"summary/{self._run.steps_here}").afresh().begin("summary", "Summary")
        run = run.changed(run.agent.memory.summary_prompt, model=self._run.role.model, tools=False, thoughts=False)
        work = self._memory.to_summarise(max(room, 1_000))
        summary = (await ask_afresh(lambda: _summariser(run, work))).text or "(The model wrote no summary.)"
        self._memory.replace_with(run.finish(summary), room // 2)
        text = f"Memory: {why} A summary now stands for the older steps. The task and pinned facts are kept whole."
        self._run.notice(self._run.next_step, kind, text)
        self._steps_since_tidying, self._needs_hand_over = 0, True

    # The packet

    def _caught_up(self) -> Exchange:
        """The exchange, with everything in its packet that the next step should see."""
        model, note = self._run.next_model(), paragraphs(self._warning, self._steps_left())
        self._needs_hand_over |= bool(self._exchange and self._exchange.is_out_of_date)
        if self._exchange and self._exchange.model is model and not self._needs_hand_over:
            self._exchange.report(self._unreported, self._memory.task, note)
        else:
            self._exchange = self._hand_over(model, note)
        self._unreported, self._warning, self._needs_hand_over = [], "", False
        return self._exchange

    def _hand_over(self, model: Model, note: str) -> Exchange:
        run, manner = self._run, _manner(self._run, model)
        packet = opening_packet(run.agent_now(), run.role.prompt, run.log.start.today, manner)
        add_earlier_turns(packet, earlier_turns(run, model, self._cuts_of_turns), manner)
        text = self._memory.hand_over() + (f"\n\n{note}" if note else "")
        packet.add("task", [user(text)], len(self._memory.task) if self._exchange else None)
        if self._exchange:
            packet.replaces = self._exchange.packet.last_path or self._exchange.packet.replaces
        return Exchange(run, manner, packet)

    def _size(self) -> int:
        sent = self._exchange.packet.estimated_tokens if self._exchange else 0
        return sent + sum(tokens.at_most(result.text) for result in self._unreported)

    def _steps_left(self) -> str:
        run = self._run
        if logged := run.log.find(Notice, f"{run.next_step}/steps_left"):
            return str(logged.told)  # Other branches may have changed the count since.
        left = min(run.budget.steps_left, (run.role.most_steps or math.inf) - run.steps_here)
        if not (run.agent.tell_steps_left and left) or run.log.find(Request, run.next_step):
            return ""
        told = f"You have {left} steps left." if left > 1 else "This is your last step. Answer now, without a tool."
        run.notice(run.next_step, "steps_left", f"The model was told: “{told}”", told=told)
        return told


def _summariser(run: "Run", work: str) -> Exchange:
    manner = _manner(run, run.next_model(), with_tools=False)
    packet = opening_packet(run.agent_now(), run.role.prompt, run.log.start.today, manner)
    packet.add("task", [user(work)])
    return Exchange(run, manner, packet)


def _manner(run: "Run", model: Model, with_tools: bool = True) -> Manner:
    toolbox = run.worker.toolbox if with_tools else Toolbox()
    return Manner.of(run.agent, run.role, model, run.log.start.models[model.id].protocol, toolbox)
