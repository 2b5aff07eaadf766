"""Posting a firing's result, through the same guard as a tool's request."""

import asyncio

from engine.errors import UserError
from engine.tool import ToolAccess, ToolError
from engine.values.event_parts import Json

_SECONDS = 30


async def post(connections: ToolAccess, address: str, result: Json, key: str) -> None:
    from tool_library.support import web

    sending = web.send(
        "POST", address, connections.services.allowed_hosts, json=result, headers={"Idempotency-Key": key}
    )
    try:
        reply = await asyncio.wait_for(sending, _SECONDS)
    except ToolError as error:
        raise UserError(str(error)) from error
    except TimeoutError:
        raise UserError(f"The address gave no answer within {_SECONDS} seconds.") from None
    if not reply.ok:
        raise UserError(f"The address answered with the status {reply.status}.")
