"""Noticing that an agent is stuck, and trying a warning, a stronger model or the person's advice before giving up."""

import json
from collections import Counter
from collections.abc import Callable, Sequence

from engine.conversation import escalation
from engine.conversation.scope import Scope
from engine.events import Action, Observation, Reply
from engine.log import endings
from engine.log.endings import Ending
from engine.spec import Trigger

WARNING = (
    "You have now made this call three times and got the same result each time. "
    "Do not repeat it. Try something different, or answer with what you have."
)
_MOST_CALLS_FOR_HELP = 3

Step = Sequence[tuple[Action, Observation]]


class StuckDetector:
    def __init__(self, scope: Scope, start_over: Callable[[str], None]) -> None:
        """`start_over` is called when the conversation needs a new packet, with any advice to keep as a note."""
        self._scope, self._start_over = scope, start_over
        self._seen: Counter[int] = Counter()
        self._warned = self._circling = False
        self._failures_in_a_row = self._calls_for_help = 0
        self._warning = ""

    def take_warning(self) -> str:
        """What the model should be told with its next results, if anything."""
        warning, self._warning = self._warning, ""
        return warning

    async def before_step(self) -> None:
        if self._circling:
            await self._get_help(endings.circling())

    def after_calls(self, reply: Reply, step: Step) -> None:
        for _, observation in step:
            self._failures_in_a_row = 0 if observation.ok else self._failures_in_a_row + 1
            if self._failures_in_a_row >= 2:
                self._escalate(reply, "failures", "Two tool calls in a row failed.")
        repeats = self._repeats(step)
        if repeats < 3 or self._escalate(reply, "circling", "The model made the same call three times."):
            return
        if self._warned:
            self._circling = repeats > 3
        else:
            self._warned, self._warning = True, WARNING
            text = "The agent has made the same call three times with the same result. It was told to change course."
            self._scope.notice(reply.path, "circling", text)

    def escalates_on_hedge(self, reply: Reply, said: str) -> bool:
        hedge = escalation.hedge_in(said) if self._scope.agent.escalate else None
        return bool(hedge and self._escalate(reply, "hedging", f"The model hedged: “{hedge}”."))

    async def recover(self, reply: Reply, ending: Ending) -> None:
        """From replies that could not be used. Raises the ending if there is no way on."""
        if not self._escalate(reply, "failures", ending.why):
            await self._get_help(ending)

    def _repeats(self, step: Step) -> int:
        """How often this step has happened, in a row or not: A, B, A, B is a circle too. One new call makes it new."""
        signatures = {
            hash((action.tool, json.dumps(action.args, sort_keys=True), action.unreadable, observation.text))
            for action, observation in step
        }
        self._seen.update(signatures)
        return min((self._seen[signature] for signature in signatures), default=0)

    def _escalate(self, reply: Reply, trigger: Trigger, why: str) -> bool:
        if moved := escalation.escalate(self._scope, reply, trigger, why):
            self._reset("")
        return moved

    async def _get_help(self, ending: Ending) -> None:
        """Raises the ending, unless the person has advice."""
        self._calls_for_help += 1
        if not self._scope.agent.ask_me or self._calls_for_help > _MOST_CALLS_FOR_HELP:
            raise ending
        asking = self._scope.branch(f"help/{self._calls_for_help}")
        response = await asking.ask_person(f"{ending.why} What should it try instead?")
        if response.declined:
            raise ending
        self._reset(f"You were stuck, and the person said: {response.text}")

    def _reset(self, advice: str) -> None:
        self._seen.clear()
        self._warned = self._circling = False
        self._start_over(advice)
