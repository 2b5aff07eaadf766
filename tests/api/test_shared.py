"""Every route of a shared server, as a stranger, another member and the owner."""

import re

import httpx2
import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from api.guard import Guard
from api.rest import APP
from api.routes import ROUTES
from engine.spec import AgentSpec
from tests.support.app_server import loopglass, shared_server, wait_until
from tests.support.bench import Bench
from tests.support.stand_in import KEY, call
from ui import server as services
from ui.run_view import tickets

#  What Ada's things answer to: a stranger, Bo, the owner, and Ada.
TABLE = {
    "/view/runs/{run}/stream": (401, 404, 404, 200),
    "/view/runs/{run}/packets/{step:int}": (401, 404, 404, 200),
    "/view/runs/{run}/sources/{seq:int}/{number:int}": (401, 404, 404, 200),
    "/view/runs/{run}/files/{sha256}": (401, 404, 404, 200),
    "/view/runs/{run}/previews/{sha256}": (401, 404, 404, 200),
    "/view/runs/{run}/tables/{place}": (401, 404, 404, 200),
    "/chat/{secret}": (404, 404, 404, 404),
    "/chat/{secret}/chats": (404, 404, 404, 404),
    "/chat/{secret}/chats/{chat}": (404, 404, 404, 404),
    "POST /chat/{secret}/runs/{run}/{action}": (404, 404, 404, 404),
    "/chat/{secret}/runs/{run}/{kind}/{name}": (404, 404, 404, 404),
    "POST /view/runs/{run}/reply": (401, 404, 404, 404),
    "/view/room": (401, 200, 200, 200),
    "/vote/{secret}": (404, 404, 404, 404),
    "/vote/{secret}/ballot": (404, 404, 404, 404),
    "POST /hooks/{secret}": (404, 404, 404, 404),
    "POST /api/mcp": (401, 400, 400, 400),
    "/view/static/{name:path}": (200, 200, 200, 200),
    "POST /view/editor/{action}": (401, 200, 200, 200),
    "POST /view/editor/upload": (401, 200, 200, 200),
    "/view/waiting": (401, 200, 200, 200),
    "/api/runs/{run}": (401, 404, 404, 200),
    "/api/runs/{run}/events": (401, 404, 404, 200),
    "POST /api/runs/{run}/stop": (401, 404, 404, 200),
    "POST /api/runs": (401, 404, 404, 201),
    "/api/agents": (401, 200, 200, 200),
    "/api/openapi.json": (200, 200, 200, 200),
    "/health": (200, 200, 200, 200),
    "/join": (200, 200, 200, 200),
    "/enter/{link}": (410, 410, 410, 410),
    "POST /sign-out": (303, 303, 303, 303),
}


def test_every_route_gives_a_members_things_to_that_member_alone(workspace, stand_in, monkeypatch):
    """In this process, so that each can be given a real ticket for a run that is not theirs."""
    monkeypatch.setattr(services, "_open_workspace", lambda: workspace)
    monkeypatch.setattr(services.hosting, "is_shared", True)
    door, code = workspace.door, workspace.teaching.classroom.code
    links = [door.join(code, "", "Bo", ""), door.owner_link(), door.join(code, "", "Ada", "")]
    sign_ins = ["wrong", *map(door.enter, links)]
    spaces = [None, *(workspace.of(door.member_with(sign_in)) for sign_in in sign_ins[1:])]
    ada = spaces[-1]
    upload = Bench(ada).upload("diary.txt", "My secret is 7.")
    saved = ada.agents.save(AgentSpec(name="Ada's", tools=[{"use": "search_docs", "collections": ["Mine"]}]))
    stand_in.script(call("search_docs", query="secret"), "| A |\n|---|\n| B |")
    (live := ada.runs.start(saved.spec, "Ada's task")).finished.result(30)
    seq = next(event.seq for event in live.log.events if event.type == "observation")
    values = {
        "run": live.id,
        "step": 1,
        "seq": seq,
        "number": 0,
        "sha256": upload.sha256,
        "name": "dom.js",
        **dict.fromkeys(["link", "secret", "chat", "kind"], "x"),
        "place": "answer-1",
        "action": "catalogue",
    }
    paths = {route.path for route in ROUTES} | {f"/api{route.path}".replace("{id}", "{run}") for route in APP.routes}
    assert paths - {row.split()[-1] for row in TABLE} == {"/api"}

    client = TestClient(Guard(Starlette(routes=ROUTES)), follow_redirects=False)
    for row, statuses in TABLE.items():
        method, _, path = re.sub(r":int|:path", "", row).format(**values).rpartition(" ")
        for sign_in, space, status in zip(sign_ins, spaces, statuses, strict=True):
            headers = {"Cookie": f"{services.SIGN_IN_COOKIE}={sign_in}"}
            headers["Authorization"] = f"Bearer {space.tokens.create('Test') if space else 'wrong'}"
            ticket = tickets.issue((space or ada).member, tickets.EDITOR if "/editor/" in path else live.id)
            options = {"params": {"ticket": ticket}, "json": {"agent": saved.id, "task": "Go"}}
            response = client.request(method or "GET", path, headers=headers, **options)
            assert response.status_code == status, (row, space and space.name)
            assert KEY not in response.text and (space is ada or not re.search("Ada's|secret is", response.text))
            if "/view/runs" in path and space is not ada:  # Ada's own ticket is no use to anyone else.
                stolen = {"ticket": tickets.issue(ada.member, live.id)}
                assert client.request(method or "GET", path, headers=headers, params=stolen).status_code == 401
    assert [door.member_with(sign_in) for sign_in in sign_ins] == [None] * 4


def test_the_first_start_prints_a_link_that_works_once_and_strangers_get_only_the_door(workspace):
    saved, server = workspace.agents.save(AgentSpec(name="From before")), shared_server()
    try:
        link, code = re.search(r"http\S+/enter/\S+", server.output)[0], re.search(r"code (\S+)", server.output)[1]
        owner, member = (httpx2.Client(base_url=server.url, trust_env=False) for _ in range(2))
        for path in (
            "/",
            "/settings",
            "/media/a.txt",
            "/_stcore/stream",
            "/_stcore/metrics",
            "/static/../_stcore/metrics",
        ):
            assert member.get(path).status_code == 401
        assert (
            member.get("/runs?a=1", headers={"Accept": "text/html"}).headers["location"] == "/join?next=%2Fruns%3Fa%3D1"
        )
        entered = owner.get(link, headers={"X-Forwarded-Proto": "https"})
        assert {"HttpOnly", "SameSite=lax", "Secure"} <= set(entered.headers["set-cookie"].split("; "))
        assert (entered.status_code, member.get(link).status_code) == (303, 410)
        assert workspace.of(workspace.door.member_with(next(iter(entered.cookies.values())))).agents.saved() == [saved]

        form = {"code": code, "name": "<b>Ada</b>", "next": "//elsewhere.test"}
        assert member.post("/join", data=form, headers={"Origin": "http://elsewhere.test"}).status_code == 403
        wrong = member.post("/join", data=form | {"code": '"><i>'})
        assert wrong.status_code == 422 and "not the class code" in wrong.text and not re.search("<[bi]>", wrong.text)
        assert member.post("/join", content=b"x" * 20_000).status_code == 413
        member.get("/join")
        unheard = httpx2.post(f"{server.url}/join", data=form, cookies=dict(member.cookies), trust_env=False)
        stranger = httpx2.post(f"{server.url}/join", data=form, trust_env=False)
        assert (unheard.status_code, stranger.status_code, list(stranger.cookies)) == (200, 422, [])
        welcome = member.post("/join", data=form).text
        assert "You are in" in welcome and "elsewhere" not in welcome
        assert (len(workspace.teaching.members()), list(member.cookies)) == (1, [services.SIGN_IN_COOKIE])
        assert (member.get("/").status_code, member.get("/", headers={"Host": "class.test"}).status_code) == (200, 200)
        assert member.get("/").headers["x-frame-options"] == "SAMEORIGIN"
        workspace.teaching.remove(workspace.teaching.members()[0].id)
        wait_until(lambda: member.get("/").status_code == 401)
    finally:
        server.stop()
    assert "Traceback" not in server.output


@pytest.mark.parametrize(
    ("arguments", "advice"), [(["--host", "0.0.0.0"], "need --shared"), (["worker"], "needs PostgreSQL")]
)
def test_hosting_commands_say_what_they_need(arguments, advice):
    refused = loopglass(*arguments)
    assert (refused.returncode, advice in refused.stderr) == (2, True)
