"""Lets go of tabs that were closed.

Streamlit keeps the last 128 in case they come back, and a process does not shrink again after holding so many. That is
still done for a tab that lost its connection.
"""

import time

from starlette.status import WS_1001_GOING_AWAY
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import Runtime

_KEPT = 8  # A browser's Back button can bring one back.
_GRACE_SECONDS = 5  # A proxy that restarts may report every tab as closed.


class ClosedTabs:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._closed_at = app, dict[str, float]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await self._app(scope, receive, send)
        tab, was_closed = "", False

        async def note_tab(message: Message) -> None:
            nonlocal tab
            if not tab:
                tab = ForwardMsg.FromString(message.get("bytes") or b"").new_session.initialize.session_id
                self._closed_at.pop(tab, None)
            await send(message)

        async def note_closing() -> Message:
            nonlocal was_closed
            message = await receive()
            was_closed = message.get("code") == WS_1001_GOING_AWAY
            return message

        await self._app(scope, note_closing, note_tab)
        if tab and was_closed:
            self._closed_at[tab] = time.monotonic()
            self._let_oldest_go()

    def _let_oldest_go(self) -> None:
        runtime = Runtime.instance()
        for tab, closed_at in list(self._closed_at.items())[:-_KEPT]:
            if time.monotonic() - closed_at > _GRACE_SECONDS:
                del self._closed_at[tab]
                if not runtime.is_active_session(tab):
                    runtime.close_session(tab)
