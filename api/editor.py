"""The routes behind the editor. Nothing that it draws waits for them."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Any

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from api.guard import member_of
from engine.errors import UserError
from engine.support.disk_errors import explained
from engine.support.text import file_size, well_formed
from ui import server
from ui.run_view import tickets

if TYPE_CHECKING:
    from engine.workspace import Workspace

LARGEST_FILE = 200 * 2**20
_LARGEST_REQUEST = 4_000_000  # A draft holds an agent twice, and an agent's file may have 1 MB.
_PROGRESS_SECONDS = 0.2
_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}

logger = logging.getLogger(__name__)


async def act(request: Request) -> Response:
    if refusal := _refusal(request, _LARGEST_REQUEST):
        return refusal
    name, body = request.path_params["action"], await request.body()

    def work() -> dict[str, Any]:
        from ui.editor.actions import ACTIONS

        if name not in ACTIONS:
            raise UserError("The page is older than Loopglass. Reload it.")
        return ACTIONS[name](_workspace(request), _read(body))

    return Response(await run_in_threadpool(_outcome, work), 200, _HEADERS, "application/json")


async def upload(request: Request) -> Response:
    """Answers with a line of progress now and then, and last with the outcome."""
    if refusal := _refusal(request, LARGEST_FILE + _LARGEST_REQUEST):
        return refusal
    form = await request.form(max_files=1, max_fields=1, max_part_size=_LARGEST_REQUEST)
    latest: list[tuple[str, float]] = []

    def progress(text: str, share: float) -> None:
        latest[:] = [(text, share)]

    def work() -> dict[str, Any]:
        from ui.editor.actions import attach, draft_in
        from ui.editor.dropping import drop

        if not isinstance(file := form.get("file"), UploadFile):
            raise UserError("No file arrived. Add it again.")
        with file.file:
            asked = _read(str(form.get("request")).encode())
            if asked.get("isAttachment"):
                return attach(_workspace(request), str(asked.get("name")), file.file, progress)
            return drop(_workspace(request), draft_in(asked), str(asked.get("name")), file.file, progress)

    async def lines() -> AsyncIterator[str]:
        working = asyncio.ensure_future(run_in_threadpool(_outcome, work))
        while not (await asyncio.wait([working], timeout=_PROGRESS_SECONDS))[0]:
            if latest:
                yield f"{json.dumps({'progress': latest.pop()})}\n"
        yield f"{working.result()}\n"

    return StreamingResponse(lines(), 200, _HEADERS, "text/event-stream")  # As such, it is not held back to be packed.


def _refusal(request: Request, largest: int) -> Response | None:
    if not tickets.admits(request.query_params.get("ticket", ""), member_of(request.scope), tickets.EDITOR):
        return JSONResponse({"error": "This page has expired. Reload it: your changes are kept."}, 401)
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or int(length) > largest:
        return JSONResponse({"error": f"That is more than {file_size(largest)}. Make it smaller."}, 413)
    return None


def _workspace(request: Request) -> "Workspace":
    return server.owners_workspace().of(member_of(request.scope))


def _read(body: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(well_formed(json.dumps(json.loads(body), ensure_ascii=False))))
    except (ValueError, TypeError, RecursionError):
        raise UserError("The page sent something that cannot be read. Reload it.") from None


def _outcome(work: Callable[[], dict[str, Any]]) -> str:
    try:
        return json.dumps(work())
    except Exception as error:
        if not isinstance(known := explained(error) or error, UserError):
            logger.error("The editor's request failed", exc_info=error)
            known = UserError("Loopglass hit a fault of its own. Your changes are kept. The terminal has details.")
        return json.dumps({"error": str(known)})


ROUTES = [
    Route("/view/editor/upload", upload, methods=["POST"]),
    Route("/view/editor/{action}", act, methods=["POST"]),
]
