"""What every request passes before it reaches a page or a route."""

import ipaddress
from functools import partial
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.sign_in import problem_page
from engine.errors import StorageError
from ui import server
from ui.server import hosting

_OUR_HOSTS = ("localhost", "127.0.0.1")
_OPEN_PATHS, _OPEN_FOLDERS = (
    ("/join", "/sign-out", "/health"),
    ("/enter/", "/api/", "/chat/", "/vote/", "/hooks/", "/static/", "/view/static/"),
)
"""These check a code, a link or a token of their own, or hold nothing of anyone's."""


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else _if_foreign(scope) or await _if_stranger(scope)
        if refusal is None:
            is_download = hosting.is_shared and scope.get("path", "").startswith("/media/")
            is_chat = scope.get("path", "").startswith("/chat/")  # Its page names the sites that may frame it.
            send = send if is_chat else partial(_unframed, send)
            await self._app(scope, receive, _only_if_theirs(scope, receive, send) if is_download else send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await refusal(scope, receive, send)


async def _unframed(send: Send, message: Message) -> None:
    """Inside another site's frame, a person could be led to press Allow without seeing it."""
    if message["type"] == "http.response.start":
        message["headers"] = [*message.get("headers", ()), (b"x-frame-options", b"SAMEORIGIN")]
    await send(message)


def member_of(scope: Scope) -> str:
    return str(scope["member"]) if hosting.is_shared else server.owners_workspace().member


def _if_foreign(scope: Scope) -> Response | None:
    """Any page in the browser can reach localhost, or point its own name at it."""
    headers = Headers(scope=scope)
    host, origin = headers.get("host", ""), headers.get("origin")
    if not (hosting.is_shared or (host.partition(":")[0].lower() in _OUR_HOSTS and _is_on_loopback(scope))):
        return PlainTextResponse("Open Loopglass at its localhost address, or start it with --shared.", 403)
    if origin not in (None, f"http://{host}", f"https://{host}"):
        return PlainTextResponse("This came from another site, or through a proxy that changes the Host header.", 403)
    return None


def _is_on_loopback(scope: Scope) -> bool:
    try:
        return ipaddress.ip_address(scope["server"][0].removeprefix("::ffff:")).is_loopback
    except (ValueError, TypeError):
        return False


async def _if_stranger(scope: Scope) -> Response | None:
    if not hosting.is_shared or scope["path"] in _OPEN_PATHS or scope["path"].startswith(_OPEN_FOLDERS):
        return None
    request = HTTPConnection(scope)
    wants_page = "text/html" in request.headers.get("accept", "")
    try:
        scope["member"] = await run_in_threadpool(server.member_with, request.cookies.get(server.SIGN_IN_COOKIE, ""))
    except StorageError as error:
        return problem_page(error) if wants_page else JSONResponse({"error": str(error)}, 503)
    if scope["member"]:
        return None
    if wants_page:
        wanted = f"{request.url.path}?{request.url.query}".removesuffix("?")
        return RedirectResponse("/join" if wanted == "/" else f"/join?{urlencode({'next': wanted})}", 303)
    return JSONResponse({"error": str(server.SignedOut())}, 401)


def _only_if_theirs(scope: Scope, receive: Receive, send: Send) -> Send:
    """Streamlit gives a download to whoever has its address. `download_button` writes whose it is in its type."""
    is_theirs = False

    async def checked(message: Message) -> None:
        nonlocal is_theirs
        if message["type"] == "http.response.start":
            is_theirs = f"; for={scope['member']}" in Headers(raw=message["headers"]).get("content-type", "")
            if not is_theirs:
                await JSONResponse({"error": "There is no such file."}, 404)(scope, receive, send)
        if is_theirs:
            await send(message)

    return checked
