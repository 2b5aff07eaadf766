"""The HTTP API, for programs that hold a token."""

import asyncio
import json
import logging
import os
import re
import secrets
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial

from sse_starlette import EventSourceResponse
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from api import shapes
from api.admission import Busy, admitted
from engine.errors import CapReached, NotAllowed, StorageError, UserError
from engine.events import AnyEvent, End
from engine.machine_faults import explained
from engine.records import GOING, OWNER, SavedAgent
from engine.spec import MAX_TEXT, AgentSpec
from engine.together import within
from engine.validation import checked
from engine.workspace import Workspace
from ui.services import owners_workspace

LARGEST_BODY = 1_000_000
_FRAME_SECONDS, _POLL_SECONDS = 0.05, 0.3
_RUN = re.compile(r"runs/([^/]+)(/events|/stop)?")

logger = logging.getLogger(__name__)


class Refusal(Exception):
    def __init__(self, status: int, reason: str, headers: dict[str, str] | None = None) -> None:
        self.response = JSONResponse({"error": reason}, status, headers)


async def handle(request: Request) -> Response:
    try:
        if request.path_params["rest"] == "openapi.json":
            return JSONResponse(shapes.description())
        space = await run_in_threadpool(_holder_of_token, request.headers.get("authorization", ""))
        return await _route(space, request, request.path_params["rest"].rstrip("/"))
    except Refusal as refusal:
        return refusal.response
    except Busy as busy:
        return Refusal(429, str(busy), {"Retry-After": str(busy.seconds)}).response
    except CapReached as error:
        return Refusal(429, str(error), {"Retry-After": "3600"}).response
    except NotAllowed as error:
        return Refusal(403, str(error)).response
    except UserError as error:
        return Refusal(503 if isinstance(error, StorageError) else 422, str(error)).response
    except Exception as error:
        if fault := explained(error):
            return Refusal(503, str(fault)).response
        logger.exception("The API failed on %s", request.url.path)
        return Refusal(500, "Loopglass hit a fault of its own. Its terminal has details.").response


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


async def _route(space: Workspace, request: Request, path: str) -> Response:
    found = _RUN.fullmatch(path)
    if not (found or path in ("agents", "runs")):
        raise Refusal(404, "There is no such route. /api/openapi.json lists them.")
    if request.method != (method := "POST" if path == "runs" or (found and found[2] == "/stop") else "GET"):
        raise Refusal(405, f"Use {method} here.", {"Allow": method})
    if path == "agents":
        return JSONResponse(await run_in_threadpool(_agents, space))
    if not found:
        run_id = await run_in_threadpool(
            _start, space, checked(shapes.NewRun, await _body(request), "The request is wrong")
        )
        return JSONResponse(
            dict(await run_in_threadpool(_run, space, run_id)), 201, {"Location": f"/api/runs/{run_id}"}
        )
    run = await run_in_threadpool(_stopped if found[2] == "/stop" else _run, space, found[1])
    if found[2] != "/events":
        return JSONResponse(dict(run))
    after = request.headers.get("last-event-id") or request.query_params.get("after") or "0"
    if not re.fullmatch(r"[0-9]{1,9}", after):
        raise Refusal(422, "Last-Event-ID and “after” take the seq of the last event that you have.")
    return EventSourceResponse(_events(space, run.id, int(after)), sep="\n")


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
            shapes.Agent(
                id=a.id,
                name=a.spec.name,
                description=a.spec.description,
                version=a.version,
                published_version=published.get(a.id),
            )
        )
        for a in space.agents.saved()
    ]


def _start(space: Workspace, asked: shapes.NewRun) -> str:
    if len(asked.task) > MAX_TEXT:
        raise Refusal(413, f"The task is over {MAX_TEXT:,} characters. Give the agent long texts as files.")
    spec, saved = _agent(space, asked)
    after = asked.after and _run(space, asked.after).id
    with admitted(space):
        return space.runs.start(spec, asked.task, saved, after, origin="api").id


def _agent(space: Workspace, asked: shapes.NewRun) -> tuple[AgentSpec, SavedAgent | None]:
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


def _run(space: Workspace, run_id: str) -> shapes.Run:
    runs = space.runs
    try:
        found = runs.summary(run_id)
    except StorageError:
        raise
    except UserError as error:
        raise Refusal(404, str(error)) from error
    run = shapes.Run(
        id=found.id, agent=found.agent_name, version=found.agent_version, task=found.task, status=found.status
    )
    if found.status == "waiting":
        for question in runs.questions(run.id)[:1]:
            own = f"{question.text} Answer at /?run={run.id}"
            run.why = "It is waiting for the owner's approval." if question.for_owner else own
    elif found.status != "running" and isinstance(end := runs.events(run.id)[-1], End):
        totals = end.model_dump(include={"reason", "answer", "steps", "tokens", "cost_usd"})
        return run.model_copy(update={**totals, "why": f"{end.why} {end.advice}".strip() or None})
    return run


def _stopped(space: Workspace, run_id: str) -> shapes.Run:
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
        if now := watch.glimpse():
            return True, watch.events(after) if now.seq > after else []
        # Asked first: if it says that the run is over, every event is there to be read.
        return watch.summary().status in GOING, watch.events(after)

    with watch.heard_by(lambda: news.is_set() or wake()), suppress(UserError):  # It may be deleted meanwhile.
        while True:
            news.clear()
            is_going, events = look() if watch.is_here else await run_in_threadpool(look)
            for event in events:
                after = event.seq
                yield {"id": str(event.seq), "data": json.dumps(event.model_dump(mode="json"))}
                is_going = is_going and not isinstance(event, End)
            if not is_going:
                return
            await asyncio.sleep(_FRAME_SECONDS)
            await within(_POLL_SECONDS, news.wait())
