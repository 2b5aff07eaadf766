"""A run's model calls. Each is answered from the log if it is there, and otherwise made within the limits."""

import asyncio
import base64
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from functools import cached_property
from typing import cast

from engine.conversation.exchange import OutOfDate
from engine.conversation.packet import Packet
from engine.conversation.system_prompt import RequestSetup
from engine.events import Notice, NoticeKind, Reply, Request, SectionEnd
from engine.log import endings
from engine.log.log import Log
from engine.log.spent import Spent
from engine.models.base import Model, Usage
from engine.models.errors import RetryableError
from engine.models.messages import pictures_in
from engine.runtime import attempt
from engine.runtime.attempt import ModelCall
from engine.runtime.breakpoints import Stepper
from engine.runtime.budget import Budget, Ledger, Reservation, hold_in
from engine.support.text import count, duration, money
from engine.values.event_parts import Json, Loss, Written
from engine.values.task import Picture

WaitInLine = Callable[[Model], AbstractAsyncContextManager[object]]
ReadPicture = Callable[[Picture], bytes]

_CHANGED = (
    "Loopglass or a tool would not send the model quite what it did when this run began. "
    "The finished steps stand, and the model goes on from a written hand-over."
)


class ModelCaller:
    def __init__(
        self,
        log: Log,
        models: Mapping[str, Model],
        stepper: Stepper,
        ledger: Ledger | None,
        in_line: WaitInLine | None,
        read_picture: ReadPicture | None,
    ) -> None:
        self._stepper, self._read_picture = stepper, read_picture
        self._log, self._models, self._ledger, self._in_line = log, models, ledger, in_line
        self._budget = Budget(log.start.agent.limits, Spent.in_log(log.events))

    @property
    def steps_left(self) -> int:
        return self._budget.steps_left

    @property
    def share_used(self) -> float:
        return self._budget.share_used

    async def take(self, path: str, setup: RequestSetup, packet: Packet, longest: int) -> Reply:
        """Raises `OutOfDate` for a logged request that has no reply, and can no longer be sent as it was."""
        written = await self._stepper.before_step(path, setup, packet, longest, self._budget)
        request, reply = self._log.find(Request, path), self._log.find(Reply, path)
        if request and request.hash != packet.hash:
            self._log.add(Notice(path="packet_changed", kind="packet_changed", text=_CHANGED))
            if reply is None:
                self._give_up_room(path)
                raise OutOfDate
        if reply is None and written:
            reply = self._by_person(path, setup, packet, longest, written)
        elif reply is None:
            reply = await self._with_retries(path, setup, packet, longest)
        self._check_counts(reply, packet)
        packet.sent(reply)
        return reply

    def _by_person(self, path: str, setup: RequestSetup, packet: Packet, longest: int, written: Written) -> Reply:
        """It is a step, and uses no tokens."""
        log, spent = self._log, self._budget.spent
        self._give_up_room(path)
        request = log.find(Request, path)
        if request is None:
            if not self._budget.steps_left:
                raise endings.limit_reached("step_limit", self._budget.limits)
            spent.count(request := log.add(packet.request(path, spent.steps + 1, setup.model.id, longest)))
        content = setup.protocol.compose(written, call_id=f"toolu_person_{request.seq}")
        nothing: Json = {"input_tokens": 0, "output_tokens": 0, "cost_usd": 0, "seconds": 0, "stop_reason": None}
        return log.add(
            Reply(path=path, step=request.step, model=request.model, content=content, written=written, **nothing)
        )

    @cached_property
    def _cut_off(self) -> dict[str, Reservation]:
        """Calls that were under way when the process died. All get their room back before any new call is made."""
        requests = (event for event in self._log.events if isinstance(event, Request))
        unanswered = (
            request
            for request in requests
            if not self._log.find(Reply, request.path)
            and not self._log.find(SectionEnd, request.path.rpartition("/step/")[0])  # It failed, and the run went on.
        )
        return {
            request.path: self._budget.reserve_again(self._models[request.model], request) for request in unanswered
        }

    def _give_up_room(self, path: str) -> None:
        if room := self._cut_off.pop(path, None):
            self._budget.release(room)

    async def _with_retries(self, path: str, setup: RequestSetup, packet: Packet, longest: int) -> Reply:
        if path in self._cut_off:
            self._count_interrupted(path, setup)
        for wait in attempt.BACK_OFF_SECONDS:
            try:
                return await self._try(path, setup, packet, longest)
            except RetryableError as retryable:
                wait = wait if retryable.wait is None else retryable.wait
                self._notice(path, "retry", f"{retryable.what} Trying again in {duration(wait)}.")
                with self._log.clock.while_("working"):
                    await asyncio.sleep(wait)
        try:
            return await self._try(path, setup, packet, longest)
        except RetryableError as retryable:
            why = f"{retryable.what} Loopglass tried {len(attempt.BACK_OFF_SECONDS) + 1} times."
            raise endings.Ending("error", why, retryable.advice) from None

    async def _try(self, path: str, setup: RequestSetup, packet: Packet, longest: int) -> Reply:
        """Each try needs room of its own under every limit, since each can be billed."""
        log, spent, model = self._log, self._budget.spent, setup.model
        if self._ledger and model.cost(Usage(1, 1)) is None:
            for cap in (cap for cap in self._ledger.caps() if cap.dollars is not None):
                raise cap.cannot_count(model.label)
        request = log.find(Request, path)
        room = self._cut_off.pop(path, None) or await self._budget.reserve(
            model, packet.estimated_tokens, request.max_tokens if request else longest, is_new=request is None
        )
        async with AsyncExitStack() as held:
            held.callback(self._budget.release, room)
            longest, paid = room.max_tokens, list[float]()
            if (ledger := self._ledger) and room.cost:
                with log.clock.while_("waiting"):
                    longest = await hold_in(ledger, path, model, room)
                held.callback(lambda: ledger.settle(path, sum(paid)))
            if request is None:
                request = packet.request(path, spent.steps + 1, model.id, longest)
                request.cut_by = room.cut_by
                spent.count(log.add(request))
            call = ModelCall(log, model, request, setup.protocol.preview)
            with log.clock.while_("waiting"):
                if self._in_line:
                    await held.enter_async_context(self._in_line(model))
                with call.showing_waits():
                    await held.enter_async_context(model.turn())
                    await model.read_prefix(packet.prefix(), continuing=packet.last_path is not None)
            try:
                with log.clock.while_("working"):
                    reply = await call.send(self._as_sent(packet.body(min(longest, request.max_tokens)), model))
            except BaseException as error:
                if _is_billed(error, call) and (loss := call.loss()):
                    paid.append(loss.cost_usd)
                    self._count_loss(path, loss)
                raise
            paid.append(reply.cost_usd or 0)
            spent.count(log.add(reply))
            return reply

    def _as_sent(self, body: Json, model: Model) -> Json:
        """With the bytes of each picture that it names."""
        if not (self._log.start.pictures and (read := self._read_picture)):
            return body

        def whole(message: Json) -> Json:
            sent = [model.picture(one.media_type, base64.b64encode(read(one)).decode()) for one in pictures_in(message)]
            return {**message, "content": [message["content"][0], *sent]} if sent else message

        return {**body, "messages": list(map(whole, body["messages"]))}

    def _count_interrupted(self, path: str, setup: RequestSetup) -> None:
        """A process that died could not count the try that it was making. One that let go of the run did."""
        request = cast(Request, self._log.find(Request, path))
        last = next((event for event in reversed(self._log.events) if event.path.startswith(f"{path}/")), request)
        loss = ModelCall(self._log, setup.model, request, setup.protocol.preview).loss()
        if loss and not last.path.startswith(f"{path}/lost_reply/"):
            self._give_up_room(path)
            self._count_loss(f"{path}/interrupted", loss)
            if self._ledger and loss.cost_usd:
                self._ledger.settle(path, loss.cost_usd)

    def _count_loss(self, path: str, loss: Loss) -> None:
        cost = f" and {money(loss.cost_usd)}" if loss.cost_usd else ""
        text = f"An unfinished reply is billed too. An estimate of {count(loss.tokens, 'token')}{cost} was counted."
        self._budget.spent.count(self._notice(path, "lost_reply", text, loss))

    def _notice(self, path: str, kind: NoticeKind, text: str, lost: Loss | None = None) -> Notice:
        return self._log.add(Notice(path=f"{path}/{kind}/{len(self._log.events) + 1}", kind=kind, text=text, lost=lost))

    def _check_counts(self, reply: Reply, packet: Packet) -> None:
        if reply.cost_usd is None:
            label = self._log.start.models[reply.model].label
            text = f"The price of {label} is unknown, so the cost limit cannot count it. You can enter one in Settings."
            self._log.add(Notice(path="price_unknown", kind="price_unknown", text=text))
        if packet.fewest_tokens > 1000 and 0 < reply.input_tokens < 0.8 * packet.fewest_tokens:
            text = (
                f"The server read only {reply.input_tokens:,} tokens of a packet that holds at least "
                f"{packet.fewest_tokens:,}, so it seems to have cut it. Raise the server's context length."
            )
            self._log.add(Notice(path="packet_cut", kind="packet_cut", text=text))


def _is_billed(error: BaseException, call: ModelCall) -> bool:
    return (
        call.has_begun
        or isinstance(error, asyncio.CancelledError)
        or (isinstance(error, RetryableError) and error.is_billed)
    )
