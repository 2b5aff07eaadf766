import httpx2
import psutil
import pytest

from tests.support.app_server import AppServer
from ui.run_view import tickets


@pytest.fixture
def app():
    server = AppServer()
    yield server
    server.stop()


def test_the_server_listens_on_loopback_alone_and_turns_strangers_away(app):
    listening = [c.laddr.ip for c in psutil.Process(app.process.pid).net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]
    with httpx2.Client(base_url=app.url, trust_env=False) as client:
        for path in ("/", "/view/static/run_view/view.js", "/_stcore/health"):
            assert client.get(path).status_code == 200
            assert client.get(path, headers={"Host": "rebound.test"}).status_code == 403
            assert client.get(path, headers={"Origin": "http://localhost:1"}).status_code == 403
        run = "recorded-stock-analyst"
        for path in (f"/view/runs/{run}/stream", f"/view/runs/{run}/packets/1"):
            for ticket in ("", "é", tickets.issue("owner", run)):  # This process signs with another secret.
                assert client.get(path, params={"ticket": ticket}).status_code == 401
        for name in ("run_view/view.html", "run_view/types.d.ts", "run_view", "assets.py"):
            assert client.get(f"/view/static/{name}").status_code == 404
        assert client.get("/view/static/%2e%2e/%2e%2e/benchmarks/clicks.js").is_client_error


def test_a_ticket_opens_one_run_for_an_hour(monkeypatch):
    ticket = tickets.issue("ada", "one")
    assert [tickets.admits(ticket, *asked) for asked in (("ada", "one"), ("ada", "two"), ("bo", "one"))] == [
        True,
        False,
        False,
    ]
    monkeypatch.setattr("time.time", lambda: 4e9)
    assert not tickets.admits(ticket, "ada", "one")
