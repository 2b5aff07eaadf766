"""The chat page behind a link for colleagues. It is plain HTML, so a visitor gets no session on the builder's pages."""

import json
from collections.abc import Callable
from html import escape
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from api.downloads import download, workbook_download
from api.requests import json_in, refusing, task_in
from api.sign_in import plain_page
from engine.errors import UserError
from engine.support.validation import checked
from ui import server
from ui.assets import CHAT_STYLES, static_text

if TYPE_CHECKING:
    from engine.triggers.visits import Visit

POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)
PAGE_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "same-origin", "X-Robots-Tag": "noindex"}
STALE = "The page sent something that cannot be used. Reload it"


class _Question(BaseModel):
    task: str = ""
    inputs: dict[str, Any] = {}


class _Said(BaseModel):
    text: str = ""
    is_good: bool | None = None


def page(request: Request) -> Response:
    from engine.triggers.trigger import Link

    try:
        link, agent = server.owners_workspace().linked(request.path_params["secret"])
    except UserError:
        return plain_page("This link does not work", "<p>Ask whoever sent it for a new one.</p>", 404)
    assert isinstance(link.settings, Link)
    # Not its example task, which may be the real one that its builder first tried.
    about = agent.spec.model_dump(mode="json", include={"name", "description", "inputs"})
    parts = {
        "title": escape(agent.spec.name),
        "about": escape(json.dumps(about)),
        "styles": "".join(map(static_text, CHAT_STYLES)),
    }
    policy = " ".join([POLICY, *link.settings.sites])
    return HTMLResponse(
        static_text("chat/chat.html").format(**parts), 200, {**PAGE_HEADERS, "Content-Security-Policy": policy}
    )


def _visit(request: Request) -> "Visit":
    return server.owners_workspace().visit(request.path_params["secret"], request.headers.get("x-visitor", ""))


async def _answered(work: Callable[[], Any]) -> Response:
    done = await run_in_threadpool(work)
    return done if isinstance(done, Response) else JSONResponse(done or {}, headers=PAGE_HEADERS)


@refusing
async def chats(request: Request) -> Response:
    return await _answered(lambda: {"chats": [[id, task[:100]] for id, task in _visit(request).chats().items()]})


@refusing
async def turns(request: Request) -> Response:
    """`after` is how many the page has whole already."""

    def look() -> dict[str, Any]:
        from ui.ask.visitors_view import turn

        visit, after = _visit(request), request.query_params.get("after", "")
        runs = visit.turns(request.path_params["chat"])[int(after) if after.isdecimal() and len(after) < 5 else 0 :]
        return {"turns": [turn(visit, run) for run in runs]}

    return await _answered(look)


@refusing
async def ask(request: Request) -> Response:
    from api.admission import admitted

    visit = await run_in_threadpool(_visit, request)
    async with task_in(request, '{"task": "…"}') as (fields, files):
        asked = checked(_Question, fields, STALE)

        def start() -> dict[str, str]:
            with admitted(server.owners_workspace()):
                return {"id": visit.ask(request.path_params["chat"], asked.task, asked.inputs, files)}

        return await _answered(start)


@refusing
async def act(request: Request) -> Response:
    visit, run_id = await run_in_threadpool(_visit, request), request.path_params["run"]
    said = checked(_Said, await json_in(request, "{}"), STALE)
    actions: dict[str, Callable[[], None]] = {
        "stop": lambda: visit.stop(run_id),
        "reply": lambda: visit.reply(run_id, said.text),
        "rate": lambda: visit.rate(run_id, said.is_good, said.text),
    }
    if request.path_params["action"] not in actions:
        raise UserError(f"{STALE}.")
    return await _answered(actions[request.path_params["action"]])


@refusing
async def taken(request: Request) -> Response:
    """Only what the run wrote, and the tables that its answer offers. Never the agent's own documents."""

    def look_up() -> Any:
        from ui.run_view import handing_on

        space, kind, name = server.owners_workspace(), request.path_params["kind"], request.path_params["name"]
        extras = server.feed(_visit(request).run(request.path_params["run"]).id, space).extras()
        if kind == "tables":
            return workbook_download(handing_on.workbook(*extras.table(name, only_offered=True)))
        file = handing_on.file_of(extras, space.inventory.blobs, name, only_written=True)
        return handing_on.preview(*file) if kind == "previews" else download(*file)

    return await _answered(look_up)


ROUTES = [
    Route("/chat/{secret}", page),
    Route("/chat/{secret}/chats", chats),
    Route("/chat/{secret}/chats/{chat}", turns),
    Route("/chat/{secret}/chats/{chat}", ask, methods=["POST"]),
    Route("/chat/{secret}/runs/{run}/{action}", act, methods=["POST"]),
    Route("/chat/{secret}/runs/{run}/{kind}/{name}", taken),
]
