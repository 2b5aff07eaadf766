"""The HTTP API, for programs that hold a token."""

import asyncio
import json
import logging
import os
import re
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from functools import partial

from sse_starlette import EventSourceResponse
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from api import rest_schemas
from api.admission import Busy, admitted
from engine.errors import CapReached, NotAllowed, StorageError, UserError
from engine.events import AnyEvent, End
from engine.log import narration, unsourced
from engine.records import GOING, OWNER, SavedAgent
from engine.spec import MAX_TEXT, AgentSpec
from engine.support.disk_errors import explained
from engine.support.tasks import within
from engine.support.validation import checked
from engine.workspace import Workspace
from ui.server import owners_workspace

LARGEST_BODY = 1_000_000
_FRAME_SECONDS, _POLL_SECONDS = 0.05, 0.3

Handler = Callable[[Request, Workspace], Awaitable[Response]]

logger = logging.getLogger(__name__)


class Refusal(Exception):
    def __init__(self, status: int, reason: str, headers: dict[str, str] | None = None) -> None:
        self.response = JSONResponse({"error": reason}, status, headers)


def _endpoint(handler: Handler) -> Callable[[Request], Awaitable[Response]]:
    """Checks the token, and turns every error into a refusal."""

    async def respond(request: Request) -> Response:
        try:
            space = await run_in_threadpool(_holder_of_token, request.headers.get("authorization", ""))
            return await handler(request, space)
        except Exception as error:
            return _refusal(error, request).response

    return respond


def _refusal(error: Exception, request: Request) -> Refusal:
    match explained(error) or error:
        case Refusal() as refusal:
            return refusal
        case Busy() as busy:
            return Refusal(429, str(busy), {"Retry-After": str(busy.seconds)})
        case CapReached():
            return Refusal(429, str(error), {"Retry-After": "3600"})
        case NotAllowed():
            return Refusal(403, str(error))
        case UserError() as fault:
            return Refusal(503 if isinstance(fault, StorageError) else 422, str(fault))
    logger.error("The API failed on %s", request.url.path, exc_info=error)
    return Refusal(500, "Loopglass hit a fault of its own. Its terminal has details.")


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
    asked = checked(rest_schemas.NewRun, await _body(request), "The request is wrong")
    run = await run_in_threadpool(lambda: _run(space, _start(space, asked)))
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


APP = Starlette(
    routes=[
        Route("/openapi.json", describe),
        Route("/agents", _endpoint(list_agents)),
        Route("/runs", _endpoint(start_run), methods=["POST"]),
        Route("/runs/{id}", _endpoint(get_run)),
        Route("/runs/{id}/events", _endpoint(follow_run)),
        Route("/runs/{id}/stop", _endpoint(stop_run), methods=["POST"]),
    ],
    exception_handlers={HTTPException: _not_routed},
)


async def _body(request: Request) -> object:
    body, size = b"", 0
    async for chunk in request.stream():  # The rest is read and dropped, or the client might never see the answer.
        size += len(chunk)
        body += chunk if size <= LARGEST_BODY else b""
        if size > 50 * LARGEST_BODY:
            break
    if size > LARGEST_BODY:
        raise Refusal(413, "The body is over 1 MB. Give the agent long texts as files.")
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        raise Refusal(422, 'The body is not JSON. Send one like {"agent": "…", "task": "…"}.') from None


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
            )
        )
        for a in space.agents.saved()
    ]


def _start(space: Workspace, asked: rest_schemas.NewRun) -> str:
    if len(asked.task) > MAX_TEXT:
        raise Refusal(413, f"The task is over {MAX_TEXT:,} characters. Give the agent long texts as files.")
    spec, saved = _agent(space, asked)
    after = asked.after and _run(space, asked.after).id
    with admitted(space):
        return space.runs.start(spec, asked.task, saved, after, origin="api").id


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
        totals = end.model_dump(include={"reason", "answer", "steps", "tokens", "cost_usd"})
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
