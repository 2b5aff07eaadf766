"""`Run` is a strategy's only way to a model or a tool. It logs, enforces the limits, and replays.

Whatever the log already holds is answered from the log. So running a strategy again is resuming it.
"""

import asyncio
import copy
import itertools
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from contextlib import AsyncExitStack
from typing import Any, TypeVar

from engine import endings, model_call
from engine.conversation import Call, Conversation
from engine.endings import Ending
from engine.errors import StorageError
from engine.events import Action, End, Notice, Observation, Reply, Request
from engine.limits import Budget, Spent
from engine.log import Log
from engine.models.base import Model
from engine.packet import Packet
from engine.protocols import PROTOCOLS
from engine.toolbox import Toolbox

T = TypeVar("T")

# Results are logged in the order of their calls, but a slow call holds the others back only this long.
_PATIENCE_SECONDS = 0.2

logger = logging.getLogger(__name__)


class Run:
    def __init__(self, log: Log, models: Mapping[str, Model], toolbox: Toolbox) -> None:
        self.log, self.agent, self.path = log, log.start.agent, ""
        self.limits = self.agent.limits
        self._models, self._toolbox = models, toolbox
        self._budget = Budget(self.limits, Spent.in_log(log.events))
        self._steps_here = itertools.count(1)
        self._action_ids = {event.id for event in log.events if isinstance(event, Action)}
        self._stop = asyncio.Event()

    # What a strategy uses

    def conversation(self, task: str) -> Conversation:
        model = self._models[str(self.agent.model)]
        protocol = PROTOCOLS[self.log.start.models[model.id].protocol]
        return Conversation(self, task, self.agent.instructions, model, protocol, self._toolbox)

    async def act(self, calls: list[Call]) -> list[Observation]:
        """Run the calls at the same time."""
        actions = [self._announce(call.action) for call in calls]
        logged = [asyncio.Event() for _ in calls]

        async def one(index: int) -> Observation:
            action = actions[index]
            observation = self.log.find(Observation, action.path)
            if observation is None:
                longest = min(model.longest_result for model in self._models.values())
                with self.log.clock.while_("working"):
                    observation = await self._toolbox.use(calls[index].tool, action, longest)
                try:
                    if index:
                        await _briefly(logged[index - 1].wait())
                finally:
                    self.log.add(observation)
            logged[index].set()
            return observation

        return await _together(one(index) for index in range(len(calls)))

    async def parallel(self, branches: Mapping[str, Callable[["Run"], Coroutine[Any, Any, T]]]) -> list[T]:
        """Run branches at the same time, each under its own path. Results keep the order given."""
        return await _together(work(self.branch(name)) for name, work in branches.items())

    def branch(self, name: str) -> "Run":
        """The same run, log and limits, one level further down."""
        branch = copy.copy(self)
        branch.path, branch._steps_here = f"{self.path}{name}/", itertools.count(1)
        return branch

    def notice(self, beside: str, kind: str, text: str) -> None:
        """Logged once for each path and kind."""
        self.log.add(Notice(path=f"{beside}/{kind}".lstrip("/"), kind=kind, text=text))

    # What a conversation uses

    async def call_model(self, model: Model, packet: Packet, split: model_call.Split) -> Reply:
        path = f"{self.path}step/{next(self._steps_here)}"
        request = self.log.find(Request, path)
        if request and request.hash != packet.hash:
            raise endings.cannot_replay(request.step)
        reply = self.log.find(Reply, path) or await self._call_live(model, packet, split, path)
        self._check_counts(reply, packet)
        packet.sent(reply)
        return reply

    def request_at(self, path: str) -> Request:
        request = self.log.find(Request, path)
        assert request, "every reply follows a request"
        return request

    # What the runner uses

    async def execute(self, strategy: Callable[["Run", str], Coroutine[Any, Any, str]]) -> End:
        """Run the strategy until it answers, or something ends it."""
        work = asyncio.create_task(strategy(self, self.log.start.task))
        watch = asyncio.create_task(self._until_stopped_or_out_of_time())
        try:
            await asyncio.wait([work, watch], return_when=asyncio.FIRST_COMPLETED)
        finally:
            await _cancel([work, watch])
        try:
            return self._end(watch.result() if work.cancelled() else work.result())
        except Ending as ending:
            return self._end(ending)
        except StorageError:
            raise  # No `end` can be written. The run shows as interrupted, and can be resumed.
        except Exception as error:
            logger.exception("Run %s failed", self.log.run_id)
            return self._end(endings.our_fault(error))

    def stop(self) -> None:
        self._stop.set()

    async def _call_live(self, model: Model, packet: Packet, split: model_call.Split, path: str) -> Reply:
        async with AsyncExitStack() as held:
            if request := self.log.find(Request, path):
                held.callback(self._budget.release, self._budget.reserve_again(model, request))
            else:
                wanted = self.agent.reply_tokens or model.reply_tokens
                room = await self._budget.reserve(model, packet.estimated_tokens, wanted)
                held.callback(self._budget.release, room)
                request = Request(
                    path=path,
                    step=self._budget.spent.steps + 1,
                    model=model.id,
                    after=packet.last_path,
                    opening=None if packet.last_path else packet.opening,
                    added=packet.added,
                    max_tokens=room.max_tokens,
                    cut_by=room.cut_by,
                    estimated_tokens=packet.estimated_tokens,
                    hash=packet.hash,
                )
                self._budget.spent.count(self.log.add(request))
            with self.log.clock.while_("waiting"):
                await held.enter_async_context(model.turn())
            with self.log.clock.while_("working"):
                reply = await model_call.send(self.log, model, request, packet.body(request.max_tokens), split)
            self._budget.spent.count(self.log.add(reply))
            return reply

    def _check_counts(self, reply: Reply, packet: Packet) -> None:
        if reply.cost_usd is None:
            label = self.log.start.models[reply.model].label
            text = f"The price of {label} is unknown, so the cost limit cannot count it. You can enter one in Settings."
            self.notice("", "price_unknown", text)
        if packet.fewest_tokens > 1000 and reply.input_tokens < 0.8 * packet.fewest_tokens:
            text = (
                f"The server read only {reply.input_tokens:,} tokens of a packet that holds at least "
                f"{packet.fewest_tokens:,}, so it seems to have cut it. Raise the server's context length."
            )
            self.notice("", "packet_cut", text)

    def _announce(self, action: Action) -> Action:
        if not self.log.find(Action, action.path) and action.id in self._action_ids:
            action.id = f"{action.id}@{action.path}"  # Some servers number each reply's calls from 0.
        self._action_ids.add(action.id)
        return self.log.add(action)

    async def _until_stopped_or_out_of_time(self) -> Ending:
        while (left := (self.limits.seconds or 0) - self.log.clock.elapsed) > 0:
            if await _briefly(self._stop.wait(), max(left, 0.01)):
                return endings.stopped()
        return endings.limit_reached("time_limit", self.limits)

    def _end(self, outcome: str | Ending) -> End:
        spent = self._budget.spent
        end = End(reason="answered", answer=None, steps=spent.steps, tokens=spent.tokens, cost_usd=spent.cost_usd)
        if isinstance(outcome, str):
            end.answer = outcome
        else:
            end.reason, end.why, end.advice, end.setting = outcome.reason, outcome.why, outcome.advice, outcome.setting
            end.found = endings.found_so_far(self.log.events)
        return self.log.add(end)


async def _briefly(waiting: Awaitable[object], seconds: float = _PATIENCE_SECONDS) -> bool:
    try:
        async with asyncio.timeout(seconds):
            await waiting
    except TimeoutError:
        return False
    return True


async def _together(work: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Like a task group, but the first error is raised as it is, so that an `Ending` stays an `Ending`."""
    tasks = [asyncio.create_task(coroutine) for coroutine in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        await _cancel(tasks)


async def _cancel(tasks: list[asyncio.Task[Any]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
