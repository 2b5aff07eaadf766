"""Imported into a server under test, this delays the reply to a tab's heartbeat until that tab has nothing left to run.

The messages alone cannot tell: Streamlit merges some requests into one run, ignores others, and does not say which
request a run answers. connection.js sends the heartbeats.
"""

import asyncio
from contextlib import suppress

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import Runtime, SessionClientDisconnectedError
from streamlit.runtime.app_session import AppSession

_handle_as_usual = AppSession.handle_backmsg
_replies = set()  # The event loop holds a task only weakly.


def _handle(session, message):
    session.track_settling()
    if not message.HasField("app_heartbeat"):
        return _handle_as_usual(session, message)
    reply = asyncio.create_task(_reply_once_settled(session, Runtime.instance().get_client(session.id)))
    _replies.add(reply)
    reply.add_done_callback(_replies.discard)


async def _reply_once_settled(session, client):
    await session.wait_until_settled()
    with suppress(SessionClientDisconnectedError):
        client.write_forward_msg(ForwardMsg(heartbeat_ack=True))  # Not by the session's queue, which a run clears.


AppSession.handle_backmsg = _handle
