"""Where other systems deliver to. The secret in the address is all that lets them in."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from api.requests import Refusal, json_in, refusing
from ui import server

_ID_HEADERS = (
    "idempotency-key",
    "webhook-id",
    "svix-id",
    "x-delivery-id",
    "x-webhook-id",
    "x-github-delivery",
    "x-gitlab-event-uuid",
    "x-shopify-webhook-id",
)


class _Repeat(Exception):
    """It gives its place under the rate limit back."""


@refusing
async def deliver(request: Request) -> Response:
    space = await run_in_threadpool(server.owners_workspace)
    trigger = await run_in_threadpool(space.triggers.with_secret, "webhook", request.path_params["secret"])
    if trigger is None:
        raise Refusal(404, "There is no such webhook. Its owner can make a new address, on the agent's Use tab.")
    delivery = await json_in(request, '{"task": "…"}', if_empty=b"{}")
    sent_id = next(filter(None, map(request.headers.get, _ID_HEADERS)), "")

    def take() -> dict[str, Any]:
        from api.admission import admitted
        from engine.triggers.triggers import Paused

        try:
            with suppress(_Repeat), admitted(space):
                firing, is_new = space.triggers.deliver(trigger, delivery, sent_id)
                if not is_new:
                    raise _Repeat
                server.dispatcher().advance(firing, datetime.now(UTC))
        except Paused as paused:
            raise Refusal(409, str(paused)) from paused
        return {"id": firing.id, "duplicate": not is_new}

    taken = await run_in_threadpool(take)
    return JSONResponse(taken, 200 if taken["duplicate"] else 202)


ROUTES = [Route("/hooks/{secret}", deliver, methods=["POST"])]
