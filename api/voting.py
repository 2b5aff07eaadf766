"""The room votes: the presenter's routes, and the page on the audience's phones. All run on the server's one loop."""

from functools import lru_cache

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from api.chat import PAGE_HEADERS, POLICY, STALE
from api.guard import member_of
from api.requests import json_in, refusing
from api.sign_in import plain_page
from engine.classroom.voting import Rooms, Screen
from engine.errors import Busy, NotFound, UserError
from engine.support.validation import checked
from ui import urls
from ui.assets import VOTE_STYLES, static_text
from ui.server import hosting

_COOKIE = "loopglass_voter"
_rooms = Rooms()


class _Vote(BaseModel):
    ballot: str
    option: int


@refusing
async def present(request: Request) -> Response:
    """GET says whether there can be a room, POST puts a screen in it, and DELETE ends it."""
    if request.method == "GET":
        return JSONResponse({"isShared": hosting.is_shared}, headers=PAGE_HEADERS)
    if not hosting.is_shared:
        raise NotFound("Phones can vote only on a shared server. Start Loopglass with --shared.")
    if request.method == "DELETE":
        _rooms.end(member_of(request.scope))
        return JSONResponse({})
    screen = checked(Screen, await json_in(request, "{}"), STALE)
    (room := _rooms.of(member_of(request.scope))).show(screen)
    site = request.headers.get("origin", "")
    link = f"{hosting.url if urls.is_loopback(site) else site}/vote/{room.secret}"
    door = {"link": link, "code": _qr_code(link), "isLoopback": urls.is_loopback(link)}
    return JSONResponse({**door, "counts": room.counts, "present": room.present})


@lru_cache(maxsize=64)
def _qr_code(link: str) -> str:
    import segno

    return str(segno.make(link).svg_data_uri(light="white", omitsize=True))


async def page(request: Request) -> Response:
    try:
        voter = _rooms.at(request.path_params["secret"]).admit(request.cookies.get(_COOKIE, ""))
    except UserError as error:
        return plain_page(str(error), "", 429 if isinstance(error, Busy) else 404)
    html = static_text("vote/vote.html").format(styles="".join(map(static_text, VOTE_STYLES)))
    response = HTMLResponse(html, 200, {**PAGE_HEADERS, "Content-Security-Policy": POLICY})
    response.set_cookie(_COOKIE, voter, max_age=86_400, path=request.url.path, httponly=True, samesite="lax")
    return response


@refusing
async def ballot(request: Request) -> Response:
    room, voter = _rooms.at(request.path_params["secret"]), request.cookies.get(_COOKIE, "")
    if request.method == "POST":
        vote = checked(_Vote, await json_in(request, "{}"), STALE)
        room.vote(voter, vote.ballot, vote.option)
    return JSONResponse({**room.screen.model_dump(), "yours": room.vote_of(voter)}, headers=PAGE_HEADERS)


ROUTES = [
    Route("/view/room", present, methods=["GET", "POST", "DELETE"]),
    Route("/vote/{secret}", page),
    Route("/vote/{secret}/ballot", ballot, methods=["GET", "POST"]),
]
