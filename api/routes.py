"""Every route. The API's code loads on its first request, since most starts never need it."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.types import Receive, Scope, Send

from api import chat, editor, run_view, sign_in, voting, webhooks
from api.guard import member_of
from engine.errors import StorageError, UserError
from ui import server


async def _api(scope: Scope, receive: Receive, send: Send) -> None:
    from api.rest import APP

    # Many programs would not follow a redirect from a path with a slash at its end.
    await APP({**scope, "path": scope["path"].rstrip("/")}, receive, send)


def _health(request: Request) -> Response:
    try:
        server.owners_workspace().check_database()
        return JSONResponse({"status": "ok", "workers": server.owners_workspace().teaching.workers()})
    except StorageError:
        return JSONResponse({"status": "The database is not answering."}, 503)


def _waiting(request: Request) -> Response:
    try:
        waiting = server.owners_workspace().of(member_of(request.scope)).inbox.all()
    except UserError as error:
        return JSONResponse({"error": str(error)}, 503)
    return JSONResponse({"count": len(waiting)}, headers={"Cache-Control": "no-store"})


ROUTES = [
    *run_view.ROUTES,
    *editor.ROUTES,
    *sign_in.ROUTES,
    *chat.ROUTES,
    *voting.ROUTES,
    *webhooks.ROUTES,
    Route("/health", _health),
    Route("/view/waiting", _waiting),
    Mount("/api", _api),
]
