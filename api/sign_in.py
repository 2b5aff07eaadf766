"""The pages by which people join a class, come back and leave. They are plain HTML, so a stranger costs little."""

import re
import secrets
from collections.abc import Awaitable, Callable, Mapping
from html import escape
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from engine.errors import StorageError, UserError
from ui.assets import static_text
from ui.classroom.notice import WHAT_THE_TEACHER_SEES
from ui.server import SIGN_IN_COOKIE, hosting, owners_workspace

_HOME, _LARGEST_FORM = "/class", 10_000
_JOINING_COOKIE = "loopglass_joining"
"""Comes with the form, so that a second tap on Join is known to be from the same browser."""
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
}

Fields = Mapping[str, str]


def join(request: Request, fields: Fields) -> Response:
    from engine.classroom.sign_in import TooManyTries, WrongCode

    owner = owners_workspace()
    if member := owner.door.member_with(request.cookies.get(SIGN_IN_COOKIE, "")):
        return plain_page(
            f"You are signed in as {owner.of(member).name}",
            f'<a class="button" href="{escape(_next(fields))}">Continue</a>'
            '<form method="post" action="/sign-out"><button class="plain">Sign out</button></form>'
            "<small>To come back after signing out, you need your personal link.</small>",
        )
    browser = request.cookies.get(_JOINING_COOKIE, "")
    if request.method == "GET":
        form = _join_form(fields)
        _set_cookie(form, request, _JOINING_COOKIE, browser or secrets.token_urlsafe(24))
        return form
    try:
        address = request.client.host if request.client else ""
        code, key, name = (fields.get(field, "") for field in ("code", "key", "name"))
        link = owner.door.join(code, key, name, address, browser)
    except StorageError:
        raise
    except UserError as error:
        status = 429 if isinstance(error, TooManyTries) else 422
        return _join_form(fields, str(error), status, is_code_wrong=isinstance(error, WrongCode))
    personal = escape(f"{str(request.base_url).rstrip('/')}/enter/{link}")
    welcome = plain_page(
        "You are in",
        "<p>This is your personal link. Copy it somewhere safe: it brings you back to your work, on any device. "
        f'Whoever has it can act as you.</p><p class="link">{personal}</p>'
        f'<a class="button" href="{escape(_next(fields))}">Continue</a>',
    )
    return _signed_in(welcome, request, link)


def enter(request: Request, fields: Fields) -> Response:
    return _signed_in(RedirectResponse(_next(fields), 303, _HEADERS), request, request.path_params["link"])


def sign_out(request: Request, fields: Fields) -> Response:
    owners_workspace().door.sign_out(request.cookies.get(SIGN_IN_COOKIE, ""))
    response = RedirectResponse("/join", 303)
    for cookie in (SIGN_IN_COOKIE, _JOINING_COOKIE):
        response.delete_cookie(cookie)
    return response


def problem_page(error: UserError) -> Response:
    if isinstance(error, StorageError):
        return plain_page("Loopglass cannot reach its data", f"<p>{escape(str(error))}</p>", 503)
    return plain_page(
        "This link does not work", f'<p>{escape(str(error))}</p><a href="/join">Join with a code</a>', 410
    )


def _join_form(fields: Fields, problem: str = "", status: int = 200, is_code_wrong: bool = False) -> Response:
    name, code, key, wanted = (escape(fields.get(field, "")) for field in ("name", "code", "key", "next"))
    on_code, on_name = (" autofocus", "") if is_code_wrong or not code else ("", " autofocus")
    return plain_page(
        "Join the class",
        f'<p class="problem" role="alert">{escape(problem)}</p>' * bool(problem) + '<form method="post" action="/join">'
        f'<label>Class code<input name="code" value="{code}" required autocomplete="off" autocapitalize="characters"'
        f'{on_code}></label><label>Your name<input name="name" value="{name}" required maxlength="40"{on_name}>'
        f'</label><input type="hidden" name="key" value="{key}"><input type="hidden" name="next" value="{wanted}">'
        "<button>Join</button></form>"
        "<p>Joined before? Open your personal link, or ask your teacher for a new one.</p>"
        f"<small>{escape(WHAT_THE_TEACHER_SEES)}</small>",
        status,
    )


def _signed_in(response: Response, request: Request, link: str) -> Response:
    from engine.classroom.sign_in import SIGN_IN_LASTS

    sign_in, seconds = owners_workspace().door.enter(link), int(SIGN_IN_LASTS.total_seconds())
    _set_cookie(response, request, SIGN_IN_COOKIE, sign_in, seconds)
    if _JOINING_COOKIE in request.cookies:  # Or the next person at this computer could type the same name.
        response.delete_cookie(_JOINING_COOKIE)
    return response


def _set_cookie(response: Response, request: Request, name: str, value: str, seconds: int | None = None) -> None:
    is_secure = request.url.scheme == "https" or request.headers.get("x-forwarded-proto") == "https"
    response.set_cookie(name, value, seconds, secure=is_secure, httponly=True, samesite="lax")


def _next(fields: Fields) -> str:
    """Only ever a page of this site."""
    return wanted if re.fullmatch(r"/(?!/)[\w/?=&%.,+-]*", wanted := fields.get("next", ""), re.ASCII) else _HOME


def plain_page(title: str, body: str, status: int = 200) -> Response:
    """`body` is HTML."""
    head, _, foot = static_text("page/door.html").replace("LOGO", static_text("page/icon.svg")).partition("BODY")
    return HTMLResponse(f"{head}<h1>{escape(title)}</h1>{body}{foot}", status, _HEADERS)


def _route(handler: Callable[[Request, Fields], Response]) -> Callable[[Request], Awaitable[Response]]:
    async def handle(request: Request) -> Response:
        if not hosting.is_shared:
            return RedirectResponse("/", 303)
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > _LARGEST_FORM:
                return _join_form({}, "That is far too long. Type only the code and your name.", 413)
        fields = {**request.query_params, **dict(parse_qsl(body.decode(errors="replace")))}
        try:
            return await run_in_threadpool(handler, request, fields)
        except UserError as error:
            return problem_page(error)

    return handle


ROUTES = [
    Route("/join", _route(join), methods=["GET", "POST"]),
    Route("/enter/{link}", _route(enter)),
    Route("/sign-out", _route(sign_out), methods=["POST"]),
]
