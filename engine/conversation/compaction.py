"""Making a conversation's memory smaller: on the agent's schedule, or because the model's window is full."""

from engine.conversation import escalation
from engine.conversation.exchange import Exchange, ask_afresh
from engine.conversation.memory import SHORT_RESULT, Memory
from engine.conversation.scope import Scope
from engine.conversation.system_prompt import add_task, opening_packet
from engine.events import NoticeKind
from engine.models.base import Model
from engine.support.text import count
from engine.tools.toolbox import Toolbox

_NEARLY_FULL = 0.85


class Compactor:
    def __init__(self, scope: Scope, memory: Memory) -> None:
        self._scope, self._memory, self._steps = scope, memory, 0

    def count_step(self) -> None:
        self._steps += 1

    async def compact(self, model: Model, packet_tokens: int, overflowed: bool) -> bool:
        """True if the memory has changed, so that the packet has to start again."""
        settings, steps = self._scope.agent.memory, self._steps
        room = model.window or 200_000  # As characters, that is about a third of the window.
        if overflowed:
            room = min(room, self._memory.size // 3)
            await self._summarise("compacted", "The packet did not fit the model's context window.", room)
        elif steps and model.window and packet_tokens + model.reply_tokens > _NEARLY_FULL * model.window:
            await self._summarise("compacted", "The packet was close to the model's context window.", room)
        elif settings.summarize_every and steps >= settings.summarize_every:
            await self._summarise("summarized", f"{count(steps, 'step')} have passed.", room)
        else:
            return bool(settings.shorten_every and steps and steps % settings.shorten_every == 0 and self._shorten())
        return True

    def _shorten(self) -> bool:
        if shortened := self._memory.shorten_old_results():
            text = f"Memory: {count(shortened, 'older result')} shortened to {SHORT_RESULT} characters."
            self._scope.notice(self._scope.next_step, "shortened", text)
        return bool(shortened)

    async def _summarise(self, kind: NoticeKind, why: str, room: int) -> None:
        here = self._scope
        scope = here.branch(f"summary/{here.steps_here}").with_default_role()
        scope.begin("summary", "Summary")
        scope = scope.with_role(here.agent.memory.summary_prompt, model=here.role.model, tools=False, thoughts=False)
        work = self._memory.to_summarise(max(room, 1_000))
        summary = (await ask_afresh(lambda: _summariser(scope, work))).text or "(The model wrote no summary.)"
        self._memory.replace_with(scope.finish(summary), room // 2)
        text = f"Memory: {why} A summary now stands for the older steps. The task and pinned facts are kept whole."
        here.notice(here.next_step, kind, text)
        self._steps = 0


def _summariser(scope: Scope, work: str) -> Exchange:
    setup = scope.setup_for(escalation.next_model(scope), Toolbox())
    packet = opening_packet(scope.agent_now(), scope.role.prompt, scope.log.start.today, setup)
    add_task(packet, work, scope.log.start.today, setup.model)
    return Exchange(scope, setup, packet)
