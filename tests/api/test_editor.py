"""The editor's routes."""

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from api.editor import ROUTES
from ui import server
from ui.run_view import tickets


@pytest.fixture
def post(workspace, monkeypatch):
    monkeypatch.setattr(server, "owners_workspace", lambda: workspace)
    client, own = TestClient(Starlette(routes=ROUTES)), tickets.issue(workspace.member, tickets.EDITOR)
    return lambda action, ticket=own, **body: client.post(f"/view/editor/{action}", params={"ticket": ticket}, **body)


def problems(post, **document):
    found = post("check", json={"draft": {"key": "new:1", "document": {"name": "A", **document}}}).json()["problems"]
    return {problem["path"]: problem["text"] for problem in found}


@pytest.mark.parametrize("action", ["catalogue", "save", "upload"])
def test_only_the_members_own_editor_ticket_opens_them(post, workspace, action):
    for ticket in ("", tickets.issue(workspace.member, "a-run"), tickets.issue("another", tickets.EDITOR)):
        assert post(action, ticket, json={}).status_code == 401


@pytest.mark.parametrize("body", [b"", b"[1]", b"{", b'{"draft": 1}', b"[" * 100_000, b" " * 4_000_001], ids=len)
def test_a_request_that_cannot_be_used_gets_words(post, body):
    assert post("save", content=body).json()["error"].endswith(("Reload it.", "settings.", "smaller."))


@pytest.mark.parametrize(
    ("document", "path", "words"),
    [
        ({"limits": {"steps": 0}}, "limits.steps", "It should be greater than or equal to 1."),
        ({"strategy": "reflexion", "limits": {"steps": 1}}, "limits", "needs at least 2 steps"),
        ({"strategy": {"use": "reflexion", "attempts": 99}}, "strategy.attempts", "less than or equal to 20"),
        ({"strategy": {"use": "router", "routes": ["Nobody"]}}, "strategy.routes.0.agent", "no agent called “Nobody”"),
        ({"tools": [{"use": "calculator", "checks": {"pattern": "("}}]}, "tools.0.checks.pattern", "its brackets"),
        ({"tools": ["dates", {"use": "custom", "tool": "Gone"}]}, "tools.1", "no tool called “Gone”"),
        ({"model": "office:large"}, "model", "needs a connection called “office”"),
    ],
)
def test_each_problem_is_found_at_its_setting(post, document, path, words):
    found = problems(post, **document)

    assert list(found) == [path]
    assert words in found[path]


def test_a_key_is_kept_and_never_comes_back(post, workspace, stand_in, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    replies = [post("key", json={"key": "sk-ant-very-secret"}), post("catalogue", json={})]

    assert workspace.settings.key("anthropic") == "sk-ant-very-secret"
    assert not any("very-secret" in reply.text for reply in replies)
