"""The HTTP API."""

import json
import threading

import httpx2
import jsonschema
import pytest

from engine.spec import AgentSpec
from tests.support.app_server import AppServer, wait_until
from tests.support.roles import Asked
from tests.support.stand_in import Say, call
from tool_library.openapi import read_openapi


@pytest.fixture
def app(stand_in):
    server = AppServer(LOOPGLASS_API_TOKEN="fixed-token")
    yield server
    server.stop()
    assert "Traceback" not in server.output, server.output


@pytest.fixture
def client(app, workspace):
    headers = {"Authorization": f"Bearer {workspace.tokens.create('Mine')}"}
    with httpx2.Client(base_url=f"{app.url}/api", headers=headers, trust_env=False, timeout=30) as client:
        yield client


def events(response):
    for line in response.iter_lines():
        if line.startswith("id: "):
            id = int(line[4:])
        elif line.startswith("data: "):
            event = json.loads(line[6:])
            assert event["seq"] == id
            yield event


def test_a_run_is_started_followed_resumed_and_read_as_described(client, stand_in, workspace, app):
    first = workspace.agents.save(AgentSpec(name="Mine", instructions="Old words.", tools=["calculator"]))
    workspace.agents.publish(first)
    workspace.agents.save(first.spec.model_copy(update={"instructions": "New words."}), first)
    hold = threading.Event()
    stand_in.script(call("calculator", expression="6*7"), Say("It is 42.", hold=hold))
    assert [(a["name"], a["version"], a["published_version"]) for a in client.get("/agents").json()] == [("Mine", 2, 1)]

    run = client.post("/runs", json={"agent": "mine", "task": "Multiply", "version": "published"}).json()
    with client.stream("GET", f"/runs/{run['id']}/events") as response:
        seen = next(event for event in events(response) if event["type"] == "observation")
    with client.stream("GET", f"/runs/{run['id']}/events", headers={"Last-Event-ID": str(seen["seq"])}) as response:
        hold.set()
        rest = list(events(response))

    assert [(e["seq"] - seen["seq"], e["type"]) for e in rest] == [(1, "request"), (2, "reply"), (3, "end")]
    ended, described = client.get(f"/runs/{run['id']}").json(), client.get("/openapi.json")
    assert (ended["status"], ended["answer"], "Old words." in Asked(stand_in.requests[0]).system) == (
        "answered",
        "It is 42.",
        True,
    )
    jsonschema.validate(ended, described.json()["components"]["schemas"]["Run"])
    assert len(read_openapi(described.content).operations) == 5

    stand_in.script(Say("Hm", hold=threading.Event()))
    stopped, left = (client.post("/runs", json={"agent": "Mine", "task": "Wait"}).json()["id"] for _ in range(2))
    assert client.post(f"/runs/{stopped}/stop").json()["status"] == "stopped"
    with client.stream("GET", f"/runs/{left}/events"):
        app.stop()  # An open stream does not keep the server from closing.


def test_each_refusal_has_its_status_and_a_reason(client, stand_in, workspace):
    def refusal(method, path, **options):
        response = client.request(method, path, **options)
        assert response.json()["error"]
        return response.status_code

    good = {"agent": "Maths helper", "task": "Add"}
    for header in ("", "Bearer", "Bearer wrong", "Basic fixed-token"):
        assert refusal("GET", "/agents", headers={"Authorization": header}) == 401
    assert [refusal("GET", path) for path in ("/runs/none", "/runs/none/events", "/other", "/runs")] == [
        404,
        404,
        404,
        405,
    ]
    changes = [
        {"agent": "Nobody"},
        {"version": 3},
        {"after": "none"},
        {"task": "x" * 100_001},
        {"task": "x" * 2_000_000},
    ]
    changes += [{"task": " "}, {"task": None}, {"tsak": "Add"}]
    assert [refusal("POST", "/runs", json=good | change) for change in changes] == [404] * 3 + [413] * 2 + [422] * 3
    assert [refusal("POST", "/runs", content=body) for body in (b"", b"[]", b"\xff", b"[" * 100_000)] == [422] * 4

    stand_in.script(Say("Hm", hold=threading.Event()))
    wait_until(lambda: client.post("/runs", json=good).status_code == 429, 60)
    assert client.post("/runs", json=good).headers["Retry-After"]

    workspace.tokens.revoke(workspace.tokens.all()[0].hash)
    assert refusal("GET", "/agents") == 401
    assert client.get("/agents", headers={"Authorization": "Bearer fixed-token"}).json() == []
