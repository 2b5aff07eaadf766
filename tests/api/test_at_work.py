"""A running server's doors for other people and systems: the API's inputs and files, webhooks, links and MCP."""

import asyncio
import json
import os
import secrets
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from engine.events import Response
from engine.records import RunFilter
from engine.spec import AgentSpec
from engine.triggers.trigger import Link, Webhook
from tests.support.app_server import PROJECT, AppServer, loopglass, shared_server, wait_until
from tests.support.roles import Asked
from tests.support.stand_in import Say, call, fail

DESK = AgentSpec(
    name="Help desk",
    instructions="Secret instructions.",
    inputs=[{"name": "Customer name", "required": True}],
    output=[{"name": "said"}, {"name": "amount", "type": "number"}],
)
TOKEN = {"Authorization": "Bearer fixed-token"}


def echo(body):
    return Say(json.dumps({"said": " ".join(Asked(body).last.split()), "amount": None}))


@pytest.fixture
def app(stand_in, request):
    stand_in.script(echo)
    server = getattr(request, "param", AppServer)(LOOPGLASS_API_TOKEN="fixed-token")
    yield server
    server.stop()
    assert "Traceback" not in server.output, server.output


@pytest.fixture
def client(app):
    with httpx2.Client(base_url=app.url, trust_env=False, timeout=60) as client:
        yield client


class Visitor:
    def __init__(self, client, secret):
        self.client, self.home, self.chat = client, f"/chat/{secret}", secrets.token_hex(6)
        self.headers = {"X-Visitor": secrets.token_hex(24)}

    def get(self, path):
        return self.client.get(f"{self.home}/{path}", headers=self.headers)

    def post(self, path, **body):
        return self.client.post(f"{self.home}/{path}", headers=self.headers, json=body)

    def ask(self, task, **body):
        return self.post(f"chats/{self.chat}", task=task, **body)

    def turns(self):
        return self.get(f"chats/{self.chat}").json()["turns"]

    def answered(self):
        return wait_until(lambda: (turns := self.turns()) and "doing" not in turns[-1] and turns[-1], 60)


def linked(workspace, spec=None, budget=5, **settings):
    agent = workspace.agents.save(spec or AgentSpec(name="Plain", instructions="Secret instructions."))
    workspace.agents.publish(agent)
    return workspace.triggers.create(agent, Link(**settings), budget)


def test_the_api_and_the_command_line_take_inputs_and_files_and_give_the_fields(client, workspace, tmp_path):
    workspace.agents.save(DESK)
    asked = {"agent": "Help desk", "task": "Go", "inputs": {"customer_name": "Ada"}}
    form = {"data": {**asked, "inputs": json.dumps(asked["inputs"])}, "files": {"attachments": ("a.txt", b"Seven")}}
    (tmp_path / "a.txt").write_text("Seven")

    started = [client.post("/api/runs", headers=TOKEN, **how).json() for how in ({"json": asked}, form)]
    typed = loopglass(
        "run", "Help desk", "Go", "--input", "Customer name=Ada", "--attach", tmp_path / "a.txt", "--json"
    )

    outputs = [
        wait_until(lambda r=r: client.get(f"/api/runs/{r['id']}", headers=TOKEN).json()["output"]) for r in started
    ]
    assert outputs[0] == {"said": "Go Customer name: Ada", "amount": None}
    assert outputs[1]["said"] == "Go Customer name: Ada Attached file “a.txt”: Seven"
    assert json.loads(typed.stdout.splitlines()[-1])["output"] == outputs[1]
    refused = client.post("/api/runs", headers=TOKEN, json={**asked, "inputs": {}})
    assert refused.status_code == 422 and "“Customer name” is needed" in refused.json()["error"]


def test_a_webhooks_run_outlives_a_kill_and_is_made_and_posted_once(app, client, workspace, stand_in, service):
    hold, service.routes["/in"] = threading.Event(), {}
    stand_in.script(lambda body: Say("2", hold=hold) if Asked(body).turn else call("calculator", expression="1+1"))
    agent = workspace.agents.save(AgentSpec(name="Sums", tools=["calculator"]))
    trigger, secret = workspace.triggers.create(agent, Webhook(post_to=f"{service.url}/in"), 1)

    first = client.post(f"/hooks/{secret}", json={"task": "Add"})
    wait_until(lambda: len(stand_in.requests) == 2)
    app.stop(kill=True)
    hold.set()
    app.start()
    again = httpx2.post(f"{app.url}/hooks/{secret}", json={"task": "Add"}, trust_env=False, timeout=60)

    wait_until(lambda: workspace.triggers.firings(trigger.id)[0].state == "answered")
    assert (first.status_code, again.status_code, again.json()) == (202, 200, {**first.json(), "duplicate": True})
    assert [Asked(body).turn for body in stand_in.requests] == [0, 1, 1] and len(workspace.history.newest(9)) == 1
    assert [json.loads(asked.body)["answer"] for asked in service.requests] == ["2"]
    assert secret.encode() not in b"".join(path.read_bytes() for path in workspace.home.glob("loopglass.db*"))


def test_a_webhook_refuses_what_it_cannot_take(client, workspace):
    trigger, old = workspace.triggers.create(workspace.agents.save(DESK), Webhook(), 1)
    hook = f"/hooks/{workspace.triggers.new_secret(trigger.id)}"
    sent = [(f"/hooks/{old}", b"{}"), (hook, b"not json"), (hook, b"[NaN]"), (hook, b"{}"), (hook, b" " * 1_000_001)]

    assert [client.post(path, content=body).status_code for path, body in sent] == [404, 422, 422, 422, 413]
    workspace.triggers.pause(trigger.id)
    assert client.post(hook, json={"Customer name": "Ada"}).status_code == 409 and workspace.history.newest(9) == []


@pytest.mark.parametrize("app", [shared_server], indirect=True)
def test_sixty_visitors_at_once_each_get_their_own_chat_and_nothing_else(client, workspace, stand_in):
    stand_in.script(lambda body: Say(f"To {Asked(body).last}"))
    _, secret = linked(workspace, budget=50)
    visitors = [Visitor(client, secret) for _ in range(60)]

    def visit(number):
        assert visitors[number].ask(f"visitor-{number}-x").status_code == 200
        return visitors[number].answered()

    with ThreadPoolExecutor(60) as pool:
        turns = list(pool.map(visit, range(60)))

    assert [turn["ending"]["text"] for turn in turns] == [f"To visitor-{number}-x" for number in range(60)]
    ada, bo = visitors[:2]
    assert ada.get("chats").json() == {"chats": [[ada.chat, "visitor-0-x"]]}
    assert bo.get(f"chats/{ada.chat}").json() == {"turns": []}
    assert {bo.post(f"runs/{turns[0]['id']}/{action}").status_code for action in ("stop", "rate", "reply")} == {404}
    assert bo.get(f"runs/{turns[0]['id']}/tables/answer-1").status_code == 404
    assert ada.ask("One more").status_code == 429
    assert "Secret instructions" not in client.get(ada.home).text + json.dumps(turns)
    assert {
        client.get(path, headers=ada.headers).status_code for path in ("/runs", "/api/agents", "/view/waiting")
    } == {401}


def test_a_visitor_follows_up_and_rates_and_the_owner_finds_it(client, workspace, stand_in):
    link, secret = linked(workspace, DESK, sites=["Intranet.example.org/page"])
    ada = Visitor(client, secret)
    assert "“Customer name” is needed" in ada.ask("Go").json()["error"]
    ada.ask("Go", inputs={"Customer name": "Ada"})
    ada.answered()
    workspace.agents.save(DESK.model_copy(update={"instructions": "Unpublished."}), workspace.agents.get(link.agent_id))

    ada.ask("More")
    second = ada.answered()
    ada.post(f"runs/{second['id']}/rate", is_good=False, text="Too short")

    assert second["ending"]["fields"] == [["said", "More Customer name: Ada"], ["amount", None]]
    assert Asked(stand_in.requests[-1]).turn == 1 and "Secret" in Asked(stand_in.requests[-1]).system
    [found] = workspace.history.newest(9, wanted=RunFilter(is_good=False))
    assert (found.id, found.comment, found.origin) == (second["id"], "Too short", "link")
    page = client.get(ada.home)
    assert page.headers["content-security-policy"].endswith("frame-ancestors 'self' https://intranet.example.org")
    assert "x-frame-options" not in page.headers
    workspace.triggers.delete(link.id)
    assert {reply.status_code for reply in (client.get(ada.home), ada.get("chats"), ada.ask("Go"))} == {404}


def test_a_visitor_cannot_approve_read_sources_or_learn_of_the_set_up(client, workspace, stand_in, bench):
    upload = bench.upload("notes.txt", "The walrus fee is 77.")
    stand_in.script(call("search_docs", query="walrus"), "It is 77.", fail(401, "Bad key"))
    tools = [{"use": "search_docs", "collections": ["Mine"], "approval": True}]
    ada = Visitor(client, linked(workspace, AgentSpec(name="Careful", tools=tools))[1])

    run = ada.ask("The fee?").json()["id"]
    [waiting] = wait_until(workspace.inbox.all)
    assert (ada.turns()[0]["question"], ada.post(f"runs/{run}/reply", text="Yes").status_code) == (None, 422)
    assert ada.ask("Hurry").status_code == 429
    workspace.inbox.respond(run, Response(path=waiting.question.path))

    assert ada.answered()["ending"]["sources"] == [{"title": "notes.txt"}]
    assert {ada.get(f"runs/{run}/{kind}/{upload.sha256}").status_code for kind in ("files", "previews")} == {422}
    ada.ask("Again?")
    assert "key" not in ada.answered()["why"]


def test_a_links_budget_is_its_own(client, workspace, stand_in):
    stand_in.script(Say("Done.", tokens=(700, 450)))
    link, secret = linked(workspace, budget=0.02)

    for _ in range(5):
        (visitor := Visitor(client, secret)).ask("Go")
        last = visitor.answered()

    assert "spent its budget" in last["why"] and 0 < workspace.spending.by_trigger_today(link.id) <= 0.02
    assert client.post("/api/runs", headers=TOKEN, json={"agent": "Plain", "task": "Go"}).status_code == 201


async def use_mcp(server):
    async with Client(server) as mcp:
        [tool] = (await mcp.list_tools()).tools
        asked = ({"task": "Go", "Customer_name": "Ada"}, {"task": "Go"})
        return tool, *[await mcp.call_tool("help_desk", arguments) for arguments in asked]


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_an_agent_is_a_tool_for_the_mcp_sdks_own_client(app, client, workspace, transport):
    workspace.agents.save(DESK)

    async def talk():
        if transport == "stdio":
            command = {"command": sys.executable, "args": ["-m", "cli", "mcp", "Help desk"]}
            return await use_mcp(StdioServerParameters(**command, cwd=PROJECT, env=dict(os.environ)))
        async with httpx2.AsyncClient(headers=TOKEN, trust_env=False, timeout=60) as http:
            return await use_mcp(streamable_http_client(f"{app.url}/api/mcp", http_client=http))

    with ThreadPoolExecutor(1) as pool:  # A browser test may have left a loop running on this thread.
        tool, answered, refused = pool.submit(asyncio.run, talk()).result()

    assert tool.input_schema["required"] == ["Customer_name"] and tool.output_schema["required"] == ["said", "amount"]
    assert answered.structured_content == {"said": "Go Customer name: Ada", "amount": None} and not answered.is_error
    assert refused.is_error and "is needed" in refused.content[0].text
    assert client.post("/api/mcp", json={}).status_code == 401
