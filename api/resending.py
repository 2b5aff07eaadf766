"""Repeats a new widget's value until the browser has the widget.

Streamlit sends it once. If two redraws arrive together, the browser draws only the second: the widget comes up with its
default, and the next click would report that as the person's choice.
"""

from contextlib import suppress
from typing import Any

from google.protobuf.message import DecodeError
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

_VALUE_FIELDS = ("value", "raw_value", "raw_values")


class Resending:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket":
            return await self._app(scope, receive, send)
        tab = _Tab(receive, send)
        await self._app(scope, tab.receive, tab.send)


class _Tab:
    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._unconfirmed: dict[str, dict[str, Any]] = {}

    async def receive(self) -> Message:
        message = await self._receive()
        with suppress(DecodeError):  # Streamlit deals with it.
            for widget in BackMsg.FromString(message.get("bytes") or b"").rerun_script.widget_states.widgets:
                self._unconfirmed.pop(widget.id, None)
        return message

    async def send(self, message: Message) -> None:
        read = ForwardMsg.FromString(message.get("bytes") or b"")
        element = read.delta.new_element
        widget: Any = (kind := element.WhichOneof("type")) and getattr(element, kind)
        if getattr(widget, "set_value", False):
            self._unconfirmed[widget.id] = {
                f.name: value for f, value in widget.ListFields() if f.name in _VALUE_FIELDS
            }
        elif value := self._unconfirmed.get(getattr(widget, "id", "")):
            widget.MergeFrom(type(widget)(set_value=True, **value))
            message = {**message, "bytes": read.SerializeToString()}
        await self._send(message)
