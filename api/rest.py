"""The HTTP API, for programs that hold a token."""

import asyncio
import json
import os
import re
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import cast

from sse_starlette import EventSourceResponse
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from api import rest_schemas
from api.admission import admitted
from api.requests import LARGEST_BODY, Files, Refusal, refusing, task_in
from engine.errors import StorageError, UserError
from engine.events import AnyEvent, End
from engine.log import narration, unsourced
from engine.records import GOING, OWNER, SavedAgent
from engine.spec import MAX_TEXT, AgentSpec
from engine.support.tasks import within
from engine.support.validation import checked
from engine.values.task import Task
from engine.workspace import Workspace
from ui.server import owners_workspace

_FRAME_SECONDS, _POLL_SECONDS = 0.05, 0.3

Handler = Callable[[Request, Workspace], Awaitable[Response]]


def _endpoint(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    """Checks the token."""

    async def respond(request: Request) -> Response:
        return await handler(
            request, await run_in_threadpool(_holder_of_token, request.headers.get("authorization", ""))
        )

    return refusing(respond)


async def _not_routed(request: Request, error: Exception) -> Response:
    async def refuse(request: Request, space: Workspace) -> Response:
        if allowed := isinstance(error, HTTPException) and (error.headers or {}).get("Allow"):
            method = "POST" if "POST" in allowed else "GET"
            raise Refusal(405, f"Use {method} here.", {"Allow": method})
        raise Refusal(404, "There is no such route. /api/openapi.json lists them.")

    return await _endpoint(refuse)(request)


def _holder_of_token(header: str) -> Workspace:
    scheme, _, token = (part.strip() for part in header.partition(" "))
    fixed = os.environ.get("LOOPGLASS_API_TOKEN", "").strip()
    is_fixed = fixed and secrets.compare_digest(token.encode(errors="replace"), fixed.encode(errors="replace"))
    member = OWNER if is_fixed else token and owners_workspace().tokens.holder_of(token)
    if not (scheme.lower() == "bearer" and member):
        reason = (
            "Send “Authorization: Bearer TOKEN”, with a token from Settings. This one is missing, wrong or revoked."
        )
        raise Refusal(401, reason, {"WWW-Authenticate": "Bearer"})
    return owners_workspace().of(member)


async def describe(request: Request) -> Response:
    return JSONResponse(rest_schemas.description())


async def list_agents(request: Request, space: Workspace) -> Response:
    return JSONResponse(await run_in_threadpool(_agents, space))


async def start_run(request: Request, space: Workspace) -> Response:
    async with task_in(request, '{"agent": "…", "task": "…"}') as (fields, files):
        asked = checked(rest_schemas.NewRun, fields, "The request is wrong")
        run = await run_in_threadpool(lambda: _run(space, _start(space, asked, files)))
    return JSONResponse(dict(run), 201, {"Location": f"/api/runs/{run.id}"})


async def get_run(request: Request, space: Workspace) -> Response:
    return JSONResponse(dict(await run_in_threadpool(_run, space, request.path_params["id"])))


async def stop_run(request: Request, space: Workspace) -> Response:
    return JSONResponse(dict(await run_in_threadpool(_stopped, space, request.path_params["id"])))


async def follow_run(request: Request, space: Workspace) -> Response:
    run = await run_in_threadpool(_run, space, request.path_params["id"])
    after = request.headers.get("last-event-id") or request.query_params.get("after") or "0"
    if not re.fullmatch(r"[0-9]{1,9}", after):
        raise Refusal(422, "Last-Event-ID and “after” take the seq of the last event that you have.")
    return EventSourceResponse(_events(space, run.id, int(after)), sep="\n")


async def serve_mcp(request: Request, space: Workspace) -> Response:
    """Each request stands alone, so a revoked token or an edited agent takes effect at once."""
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

    from ui.sharing.mcp_server import mcp_server

    def offered() -> list[tuple[AgentSpec, SavedAgent | None]]:
        named = [_agent(space, rest_schemas.NewRun(agent=name)) for name in request.query_params.getlist("agent")]
        return named or [(saved.spec, saved) for saved in sorted(space.agents.saved(), key=lambda saved: saved.id)]

    server = mcp_server(space, await run_in_threadpool(offered), partial(admitted, space))
    manager = StreamableHTTPSessionManager(server, stateless=True, max_request_body_size=LARGEST_BODY)

    async def respond(scope: Scope, receive: Receive, send: Send) -> None:
        async with manager.run():
            await manager.handle_request(scope, receive, send)

    return cast(Response, respond)


APP = Starlette(
    routes=[
        Route("/openapi.json", describe),
        Route("/agents", _endpoint(list_agents)),
        Route("/runs", _endpoint(start_run), methods=["POST"]),
        Route("/mcp", _endpoint(serve_mcp), methods=["POST"]),
        Route("/runs/{id}", _endpoint(get_run)),
        Route("/runs/{id}/events", _endpoint(follow_run)),
        Route("/runs/{id}/stop", _endpoint(stop_run), methods=["POST"]),
    ],
    exception_handlers={HTTPException: _not_routed},
)


def _agents(space: Workspace) -> list[dict[str, object]]:
    published = {agent.id: agent.version for agent in space.agents.published()}
    return [
        dict(
            rest_schemas.Agent(
                id=a.id,
                name=a.spec.name,
                description=a.spec.description,
                version=a.version,
                published_version=published.get(a.id),
                **a.spec.model_dump(mode="json", include={"inputs", "output"}),
            )
        )
        for a in space.agents.saved()
    ]


def _start(space: Workspace, asked: rest_schemas.NewRun, files: Files) -> str:
    if len(asked.task) > MAX_TEXT:
        raise Refusal(413, f"The task is over {MAX_TEXT:,} characters. Give the agent long texts as files.")
    spec, saved = _agent(space, asked)
    after = asked.after and _run(space, asked.after).id
    with admitted(space):
        attached = tuple(space.inventory.attachments.keep(*file) for file in files)
        task = Task(text=asked.task, inputs=asked.inputs or {}, files=attached)
        return space.runs.start(spec, task, saved, after, origin="api").id


def _agent(space: Workspace, asked: rest_schemas.NewRun) -> tuple[AgentSpec, SavedAgent | None]:
    agents = space.agents
    try:
        spec, saved = (saved.spec, saved) if (saved := agents.get(asked.agent)) else agents.find(asked.agent)
    except StorageError:
        raise
    except UserError as error:
        raise Refusal(404, str(error)) from error
    if asked.version is None:
        return spec, saved
    versions = agents.published() if asked.version == "published" else agents.versions(saved.id if saved else "")
    for version in versions:
        if saved and version.id == saved.id and asked.version in ("published", version.version):
            return version.spec, version
    raise Refusal(404, f"“{spec.name}” has no such version. GET /api/agents lists what there is.")


def _run(space: Workspace, run_id: str) -> rest_schemas.RunStatus:
    runs = space.runs
    try:
        found = runs.summary(run_id)
    except StorageError:
        raise
    except UserError as error:
        raise Refusal(404, str(error)) from error
    run = rest_schemas.RunStatus(
        id=found.id, agent=found.agent_name, version=found.agent_version, task=found.task, status=found.status
    )
    if found.status == "waiting":
        for question in runs.questions(run.id)[:1]:
            own = f"{question.text} Answer at /?run={run.id}"
            run.why = "It is waiting for the owner's approval." if question.for_owner else own
    elif found.status != "running" and isinstance(end := unsourced.marked(runs.events(run.id))[-1], End):
        run.unsourced, run.caution = end.unsourced, narration.no_source(end.unsourced) or None
        totals = end.model_dump(include={"reason", "answer", "output", "steps", "tokens", "cost_usd"})
        return run.model_copy(update={**totals, "why": f"{end.why} {end.advice}".strip() or None})
    return run


def _stopped(space: Workspace, run_id: str) -> rest_schemas.RunStatus:
    if _run(space, run_id).status in GOING:
        space.runs.stop(run_id)
        if live := space.runs.live(run_id):
            with suppress(TimeoutError):
                live.finished.result(2)
    return _run(space, run_id)


async def _events(space: Workspace, run_id: str, after: int) -> AsyncIterator[dict[str, str]]:
    watch, news = await run_in_threadpool(space.runs.watch, run_id), asyncio.Event()
    wake = partial(asyncio.get_running_loop().call_soon_threadsafe, news.set)

    def look() -> tuple[bool, list[AnyEvent]]:
        if now := watch.live_snapshot():
            return True, watch.events(after) if now.seq > after else []
        # Asked first: if it says that the run is over, every event is there to be read.
        return watch.summary().status in GOING, watch.events(after)

    with watch.heard_by(lambda: news.is_set() or wake()), suppress(UserError):  # It may be deleted meanwhile.
        while True:
            news.clear()
            is_going, events = look() if watch.is_here else await run_in_threadpool(look)
            for event in events:
                after, data = event.seq, event.model_dump(mode="json")
                if isinstance(event, End):
                    data["unsourced"] = await run_in_threadpool(lambda: unsourced.in_log(watch.events(0)))
                yield {"id": str(event.seq), "data": json.dumps(data)}
                is_going = is_going and not isinstance(event, End)
            if not is_going:
                return
            await asyncio.sleep(_FRAME_SECONDS)
            await within(_POLL_SECONDS, news.wait())
