"""The routes behind the run view: its scripts, its stream of patches, each step's packet, and the run's files."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from api.downloads import download, picture, workbook_download
from api.guard import member_of
from api.requests import json_in, refusing
from engine.errors import StorageError, UserError
from engine.support.validation import checked
from engine.values.event_parts import Written
from ui import server
from ui.assets import STATIC, VIS_NETWORK, vis_network
from ui.run_view import tickets

if TYPE_CHECKING:
    from engine.workspace import Workspace

# An open stream would keep the server from shutting down, so each one is short and the browser reconnects.
_STREAM_SECONDS = 2
_STREAM_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
# Named here because some Windows machines map .js to text/plain, which browsers refuse to run.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}

_open_streams: set[object] = set()


class _Reply(BaseModel):
    path: str
    written: Written


@cache
def _static_files() -> dict[str, Path]:
    """A request only picks from this list, so no name can lead out of the folder."""
    ours = {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.suffix in _MEDIA_TYPES}
    return ours | {VIS_NETWORK: vis_network()}


async def static_file(request: Request) -> Response:
    name, files = request.path_params["name"], _static_files()
    if name not in files:
        return JSONResponse({"error": "There is no such file."}, 404)
    return FileResponse(files[name], media_type=_MEDIA_TYPES[files[name].suffix], headers={"Cache-Control": "no-cache"})


def _for_ticket_holders(
    handler: Callable[[Request, "Workspace"], Awaitable[Response]],
) -> Callable[[Request], Awaitable[Response]]:
    async def checked(request: Request) -> Response:
        try:
            member = member_of(request.scope)
            if not tickets.admits(request.query_params.get("ticket", ""), member, request.path_params["run"]):
                return JSONResponse({"error": "This link has expired. Reload the page."}, 401)
            return await handler(request, server.owners_workspace().of(member))
        except UserError as error:
            return JSONResponse({"error": str(error)}, 503 if isinstance(error, StorageError) else 404)

    return checked


@_for_ticket_holders
async def stream(request: Request, space: "Workspace") -> Response:
    """For one run, or for several with commas between them. Each update has a part for each."""
    run_ids = request.path_params["run"].split(",")
    feeds = [await run_in_threadpool(server.feed, run_id, space) for run_id in run_ids]
    seen = [*map(_number, request.query_params.get("after", "").split(",")), *[0] * len(feeds)][: len(feeds)]

    def look() -> list[dict[str, Any]]:
        return [feed.since(after) for feed, after in zip(feeds, seen, strict=True)]

    async def updates() -> AsyncIterator[str]:
        changed, closes_at, is_first = asyncio.Event(), time.monotonic() + _STREAM_SECONDS, True
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, changed.set)
        with ExitStack() as watching, suppress(UserError):  # The next request says what is wrong.
            _open_streams.add(changed)
            watching.callback(_open_streams.discard, changed)
            for feed in feeds:
                watching.enter_context(feed.watch.heard_by(lambda: changed.is_set() or wake()))
            while True:
                changed.clear()
                is_quick, is_first = not is_first and all(feed.is_in_memory for feed in feeds), False
                lanes = look() if is_quick else await run_in_threadpool(look)
                seen[:] = [after + len(lane["patches"]) for after, lane in zip(seen, lanes, strict=True)]
                yield f"data: {json.dumps(lanes, separators=(',', ':'))}\n\n"
                if not any(lane["going"] for lane in lanes) or time.monotonic() > closes_at:
                    return
                await _until_next_frame(changed)

    return StreamingResponse(updates(), media_type="text/event-stream", headers=_STREAM_HEADERS)


async def _until_next_frame(changed: asyncio.Event) -> None:
    """The more people watch, the fewer frames each gets. Some changes send no word, so it does not wait for ever."""
    with suppress(TimeoutError):
        async with asyncio.timeout(min(1, max(0.2, 0.02 * len(_open_streams)))):
            await changed.wait()
    # Events come in bursts. Sent alone, the first would keep the page busy while the rest waited.
    await asyncio.sleep(min(0.1, max(0.012, 0.002 * len(_open_streams))))


@_for_ticket_holders
async def packet(request: Request, space: "Workspace") -> Response:
    feed = await run_in_threadpool(server.feed, request.path_params["run"], space)
    details = await run_in_threadpool(feed.packet, request.path_params["step"])
    return JSONResponse(details, headers={"Cache-Control": "no-store"})


@_for_ticket_holders
async def source(request: Request, space: "Workspace") -> Response:
    def look_up() -> dict[str, Any]:
        from ui.run_view.source_page import source_page

        run_id, seq, number = (request.path_params[name] for name in ("run", "seq", "number"))
        observation = server.feed(run_id, space).extras().with_source(seq, number)
        return source_page(space.inventory, observation, number, _number(request.query_params.get("page", "")))

    return JSONResponse(await run_in_threadpool(look_up), headers={"Cache-Control": "no-store"})


@_for_ticket_holders
async def file(request: Request, space: "Workspace") -> Response:
    def look_up() -> Response:
        from ui.run_view.handing_on import file_of

        extras, sha256 = server.feed(request.path_params["run"], space).extras(), request.path_params["sha256"]
        path, name = file_of(extras, space.inventory.blobs, sha256)
        return picture(path, extras.picture_types[sha256]) if sha256 in extras.picture_types else download(path, name)

    return await run_in_threadpool(look_up)


@_for_ticket_holders
async def preview(request: Request, space: "Workspace") -> Response:
    def look_up() -> Response:
        from ui.run_view import handing_on

        extras = server.feed(request.path_params["run"], space).extras()
        file = handing_on.file_of(extras, space.inventory.blobs, request.path_params["sha256"])
        return JSONResponse(handing_on.preview(*file), headers={"Cache-Control": "no-store"})

    return await run_in_threadpool(look_up)


@_for_ticket_holders
async def table(request: Request, space: "Workspace") -> Response:
    def look_up() -> Response:
        from ui.run_view.handing_on import workbook

        extras = server.feed(request.path_params["run"], space).extras()
        return workbook_download(workbook(*extras.table(request.path_params["place"])))

    return await run_in_threadpool(look_up)


@_for_ticket_holders
async def reply(request: Request, space: "Workspace") -> Response:
    """From Present, where the room is the model."""
    from engine import events

    sent = checked(_Reply, await json_in(request, "{}"), "The reply cannot be used")
    response = events.Response(path=sent.path, written=sent.written, keep_stepping=True)
    await run_in_threadpool(space.runs.respond, request.path_params["run"], response)
    return JSONResponse({})


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0


ROUTES = [
    Route("/view/static/{name:path}", static_file),
    Route("/view/runs/{run}/stream", stream),
    Route("/view/runs/{run}/packets/{step:int}", packet),
    Route("/view/runs/{run}/sources/{seq:int}/{number:int}", source),
    Route("/view/runs/{run}/files/{sha256}", file),
    Route("/view/runs/{run}/previews/{sha256}", preview),
    Route("/view/runs/{run}/tables/{place}", table),
    Route("/view/runs/{run}/reply", refusing(reply), methods=["POST"]),
]
