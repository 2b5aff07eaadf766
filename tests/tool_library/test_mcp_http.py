"""MCP servers at a web address: their transports, their sign-in, and the shapes of their results."""

import json
import queue

import pytest

from tests.support.service import Service, answer
from tests.support.stand_in import Raw
from tool_library.support import mcp_http

SECRET = "open-sesame"
STREAM = {"content-type": "text/event-stream"}
BOOKS = {"books": [{"shelf": "K4", "copies": 3}]}
PICTURE = {"type": "image", "mimeType": "image/png", "data": "AAAA"}


def text(words):
    return {"type": "text", "text": words}


def reply_to(sent, result):
    about = {"protocolVersion": "2024-11-05", "capabilities": {}, "serverInfo": {"name": "Library", "version": "1"}}
    known = {"initialize": about, "tools/call": result}
    unknown = {"error": {"code": -32601, "message": "Method not found"}}
    outcome = {"result": known[sent["method"]]} if sent["method"] in known else unknown
    return {"jsonrpc": "2.0", "id": sent["id"], **outcome}


def streamable(result):
    def route(asked):
        sent = json.loads(asked.body or "{}")
        return reply_to(sent, result) if "id" in sent else Raw(b"", 202 if sent else 405)

    return route


@pytest.fixture
def sse(service):
    """Sets up a server of 2024, which answers on the stream that the client opened."""
    outbox = queue.Queue()

    def set_up(path, endpoint="/messages?session=1", call_status=202):
        def events():
            yield f"event: endpoint\ndata: {endpoint}\n\n".encode()
            for message in iter(outbox.get, None):
                yield f"event: message\ndata: {json.dumps(message)}\n\n".encode()

        def take(asked):
            sent = json.loads(asked.body)
            if sent["method"] == "tools/call" and call_status != 202:
                return Raw(b"", call_status)
            if "id" in sent:
                outbox.put(reply_to(sent, {"content": [text(f"Lent, with {SECRET}.")]}))
            return Raw(b"", 202)

        service.routes[path] = lambda asked: Raw(events(), headers=STREAM) if asked.method == "GET" else Raw(b"", 405)
        service.routes["/messages"] = take

    yield set_up
    outbox.put(None)


@pytest.fixture
def ask(bench, service):
    bench.inventory.connections.set_secret("Library", SECRET, service.url)
    return lambda path, **more: bench.call({"use": "mcp", "tool": "lend", "url": service.url + path, **more})


@pytest.mark.parametrize(
    ("content", "data", "lines"),
    [
        ([text("One title matches.")], BOOKS, ["One title matches.", json.dumps(BOOKS)]),
        ([PICTURE], BOOKS, ["[Image, which cannot be shown: image/png]", json.dumps(BOOKS)]),
        ([], BOOKS, [json.dumps(BOOKS)]),
        ([text("")], {"key": SECRET}, ['{"key": "[secret]"}']),
        ([text('{"copies":3}')], {"copies": 3}, ['{"copies":3}']),
        ([text("K4")], {"result": "K4"}, ["K4"]),
        ([text("K4"), text("7")], {"result": ["K4", 7]}, ["K4", "7"]),
        ([{"type": "resource", "resource": {"uri": "shelf://k4", "text": "Three left."}}], None, ["Three left."]),
        ([{"type": "resource_link", "name": "Map", "uri": "shelf://map"}], None, ["[Link to Map: shelf://map]"]),
    ],
)
def test_a_result_loses_nothing_and_repeats_nothing(ask, service, content, data, lines):
    service.routes["/mcp"] = streamable({"content": content, **({"structuredContent": data} if data else {})})

    assert ask("/mcp").text.splitlines() == lines


@pytest.mark.parametrize(("path", "how"), [("/sse", "bearer"), ("/events", "query")])
def test_an_sse_server_is_recognised_and_gets_the_secret_with_every_message(ask, sse, service, path, how):
    sse(path)

    assert ask(path, secret="Library", secret_as=how, secret_field="key").text == "Lent, with [secret]."
    assert all(SECRET in asked.headers.get("authorization", asked.query.get("key")) for asked in service.requests)
    assert service.requests[-1].query["session"] == "1"


def test_a_newer_server_is_reached_at_an_address_that_ends_in_sse(ask, service):
    service.routes["/sse"] = streamable({"content": [text("Lent.")]})

    assert ask("/sse").text == "Lent."


def test_sse_keeps_to_allowed_hosts_and_to_the_secrets_own_address(ask, sse, service, bench, monkeypatch):
    bench.inventory.connections.set_secret("Other", SECRET, "https://shop.example")
    assert "only for https://shop.example" in ask("/sse", secret="Other").text
    bench.inventory.connections.change(allowed_hosts=[])
    assert "private network" in ask("/sse").text
    assert service.requests == []

    monkeypatch.setattr(mcp_http, "GREETING_SECONDS", 0.5)
    bench.inventory.connections.allow(service.url)
    with Service() as other:
        bench.inventory.connections.allow(other.url)
        sse("/sse", endpoint=f"{other.url}/messages")
        assert "named another host" in ask("/sse", secret="Library").text
    assert other.requests == []


@pytest.mark.parametrize(("status", "words"), [(500, "turned a message away (500)"), (401, "give it one as a secret")])
def test_a_message_that_an_sse_server_turns_away_fails_the_call(ask, sse, status, words):
    sse("/sse", call_status=status)

    assert words in ask("/sse").text


@pytest.mark.parametrize("path", ["/mcp", "/sse"])
def test_a_server_that_wants_oauth_is_told_from_one_that_wants_a_key(ask, service, path):
    service.routes[path] = answer({}, 401, www_authenticate="Bearer")
    assert "If it needs a key, give it one as a secret" in ask(path).text
    assert "does not accept the secret “Library” (401). Check its value" in ask(path, secret="Library").text

    service.routes["/.well-known/oauth-authorization-server"] = {"authorization_endpoint": f"{service.url}/allow"}
    assert "wants you to sign in with OAuth, which Loopglass cannot do" in ask(path).text
    assert not any("authorization" in asked.headers for asked in service.requests if "well-known" in asked.path)

    service.routes = {path: answer({}, 403, www_authenticate=f'Bearer resource_metadata="{service.url}/about"')}
    assert "“Library” (403). It wants you to sign in with OAuth" in ask(path, secret="Library").text
