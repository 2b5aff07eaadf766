"""Sends a redraw in one go. Streamlit sends each element as it is made, and the browser then draws many times.

A busy browser draws even between messages that were sent together. So a tab that says it can unpack a bundle
(ui/static/page/bundles.js) gets each partial redraw as one message.
"""

import asyncio
from contextlib import suppress

from google.protobuf.wrappers_pb2 import BytesValue
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketDisconnect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

_LONGEST_WAIT = 0.15  # A slow page shows what it has so far.
_BARE_REDRAW = ("new_session", "script_finished")
_TAKES_BUNDLES = "I take bundles"
_SPARE_FIELD = b"\xfa\x7f"  # Protobuf's tag for bytes in field 2,047, which Streamlit skips.


class Batching:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await self._app(scope, receive, send)
        batch = _Batch(receive, send)
        await self._app(scope, batch.receive, batch.add)


class _Batch:
    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._held, self._sending = list[tuple[Message, ForwardMsg]](), asyncio.Lock()
        self._timer: asyncio.Task[None] | None = None
        self._is_drawing = self._has_finished = self._is_partial = self._takes_bundles = False

    async def receive(self) -> Message:
        while (message := await self._receive()).get("text") == _TAKES_BUNDLES:
            self._takes_bundles = True
        return message

    async def add(self, message: Message) -> None:
        read = ForwardMsg.FromString(message.get("bytes") or b"")
        self._held.append((message, read))
        match read.WhichOneof("type"):
            case "new_session":
                self._is_drawing, self._has_finished = True, False
                self._is_partial = bool(read.metadata.run.fragment_ids)
            case "script_finished":
                self._has_finished = read.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
                if self._is_partial:
                    self._drop_beginnings()
            case "session_status_changed" if self._has_finished:  # A redraw's last word.
                self._is_drawing = False
        if not self._is_drawing or message["type"] != "websocket.send":
            await self._flush()
        elif self._timer is None:
            self._timer = asyncio.create_task(self._flush_later())

    def _drop_beginnings(self) -> None:
        """Told that part of a page is being redrawn, when that is over, the browser would draw twice more."""
        self._held = [held for held in self._held if not held[1].session_status_changed.script_is_running]
        if not self._has_finished and all(read.WhichOneof("type") in _BARE_REDRAW for _, read in self._held):
            self._held.clear()  # It gave way to another before it drew anything.

    async def _flush_later(self) -> None:
        await asyncio.sleep(_LONGEST_WAIT)
        self._timer = None
        with suppress(OSError, RuntimeError, WebSocketDisconnect):  # The tab has gone, as Streamlit finds for itself.
            await self._flush()

    async def _flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        held, self._held, self._timer = [message for message, _ in self._held], [], None
        if self._takes_bundles and self._is_partial and held and all(message.get("bytes") for message in held):
            held = [_bundle(*held)]
        async with self._sending:
            for message in held:
                await self._send(message)


def _bundle(first: Message, *others: Message) -> Message:
    """To Streamlit it reads as the first message alone."""
    with_lengths = (BytesValue(value=other["bytes"]).SerializeToString()[1:] for other in others)
    return {**first, "bytes": b"".join(_SPARE_FIELD + other for other in with_lengths) + first["bytes"]}
