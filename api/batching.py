"""Sends a redraw in one go. Streamlit sends each element as it is made, and the browser then draws many times."""

import asyncio
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketDisconnect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

_LONGEST_WAIT = 0.15  # A slow page shows what it has so far.
_BARE_REDRAW = ("new_session", "script_finished")


class Batching:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, _Batch(send).add if scope["type"] == "websocket" else send)


class _Batch:
    def __init__(self, send: Send) -> None:
        self._send, self._held, self._sending = send, list[tuple[Message, ForwardMsg]](), asyncio.Lock()
        self._timer: asyncio.Task[None] | None = None
        self._is_drawing = self._is_partial = False

    async def add(self, message: Message) -> None:
        read = ForwardMsg.FromString(message.get("bytes") or b"")
        self._held.append((message, read))
        match read.WhichOneof("type"):
            case "new_session":
                self._is_drawing, self._is_partial = True, bool(read.metadata.run.fragment_ids)
            case "script_finished":
                self._is_drawing = read.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
                if self._is_partial:
                    self._drop_beginnings()
        if not self._is_drawing or message["type"] != "websocket.send":
            await self._flush()
        elif self._timer is None:
            self._timer = asyncio.create_task(self._flush_later())

    def _drop_beginnings(self) -> None:
        """Told that part of a page is being redrawn, when that is over, the browser would draw twice more."""
        self._held = [held for held in self._held if not held[1].session_status_changed.script_is_running]
        if self._is_drawing and all(read.WhichOneof("type") in _BARE_REDRAW for _, read in self._held):
            self._held.clear()  # It gave way to another before it drew anything.

    async def _flush_later(self) -> None:
        await asyncio.sleep(_LONGEST_WAIT)
        self._timer = None
        with suppress(OSError, RuntimeError, WebSocketDisconnect):  # The tab has gone, as Streamlit finds for itself.
            await self._flush()

    async def _flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        held, self._held, self._timer = self._held, [], None
        async with self._sending:
            for message, _ in held:
                await self._send(message)
