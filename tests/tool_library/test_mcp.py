import json
import sys

import psutil
import pytest

from engine.errors import UserError
from engine.support import background
from tests.support.app_server import PROJECT, AppServer, wait_until
from tests.support.service import answer
from tests.support.stand_in import Raw, call
from tool_library.mcp_tool import Server
from tool_library.support.mcp_client import list_tools

UNRULY = [sys.executable, str(PROJECT / "tests" / "support" / "mcp_server.py")]


@pytest.fixture
def tools_of(workspace):
    programs = {
        "time": {"command": sys.executable, "args": ["-m", "mcp_server_time", "--local-timezone", "UTC"]},
        "unruly": {"command": UNRULY[0], "args": UNRULY[1:], "env": {"SHOP_KEY": "open-sesame"}},
        "missing": {"command": str(workspace.home / "no-such-program")},
    }
    workspace.inventory.connections.programs_file.write_text(json.dumps({"mcpServers": programs}))

    def listed(**server):
        tools = background.submit(list_tools(Server(**server), workspace.inventory.supplies())).result()
        return {tool["name"]: tool for tool in tools}

    return listed


def test_the_real_time_server_is_listed_called_and_closed(tools_of, run):
    tools, zones = tools_of(program="time"), {"source_timezone": "UTC", "target_timezone": "Asia/Tokyo"}
    calls = [call("convert_time", time="12:00", **zones), call("get_current_time", timezone="Mars/Olympus")]

    converted, wrong = run(*calls, "Done.", tools=list(tools.values())).of("observation")

    assert (converted.ok, "T21:00:00+09:00" in converted.text) == (True, True)
    assert (wrong.ok, "Mars/Olympus" in wrong.text) == (False, True)
    wait_until(lambda: not any("mcp_server_time" in child.cmdline() for child in psutil.Process().children()))


@pytest.mark.parametrize("transport", ["stdio", "streamable-http", "sse"])
def test_a_server_that_hangs_or_dies_gives_a_failed_observation(tools_of, run, workspace, request, transport):
    if transport != "stdio":
        server = AppServer(lambda port: [*UNRULY, transport, port])
        request.addfinalizer(lambda: server.stop(kill=True))
        workspace.inventory.connections.allow(server.url)
    path = "sse" if transport == "sse" else "mcp"
    tools = tools_of(program="unruly") if transport == "stdio" else tools_of(url=f"{server.url}/{path}")
    uses = [{**tool, "approval": False, "seconds": 1 if name == "hang" else 25} for name, tool in tools.items()]
    script = [call("add", a=1, b=1), call("hang"), call("add", a="2", b=3), call("die"), "Done."]

    finished = run(*script, tools=uses)

    _, hung, added, died = finished.of("observation")
    assert ("no result within" in hung.text, added.text, "stopped" in died.text) == (True, "5", True), died.text
    assert (hung.ok, died.ok, finished.end.reason) == (False, False, "answered")


def test_only_read_only_tools_go_without_approval_and_keys_are_struck_out(tools_of, bench):
    tools = tools_of(program="unruly")

    assert [bench.tools(tools[name])[0].needs_approval for name in ("add", "leak")] == [False, True]
    assert bench.call(tools["leak"]).text == "[secret]"


def test_a_server_that_is_not_there_or_not_allowed_is_explained(tools_of, bench, service, silent_address):
    def outcome(**server):
        return bench.call({"use": "mcp", "tool": "add", **server}).text

    assert "could not be started" in outcome(program="missing")
    assert "no MCP server called “other”" in outcome(program="other")
    assert "Check its address" in outcome(url=f"{service.url}/not-mcp")
    assert "private network" in outcome(url=silent_address)
    bench.inventory.connections.allow(silent_address)
    assert "cannot be reached" in outcome(url=silent_address)


def server_with_sessions(text):
    """It speaks the protocol of 2025, and forgets a session after one call."""
    sessions = []

    def reply(asked):
        sent = json.loads(asked.body or "{}")
        if "id" not in sent:
            return Raw(b"", 202 if sent else 405)
        envelope = {"jsonrpc": "2.0", "id": sent["id"]}
        if sent["method"] == "initialize":
            sessions.append(f"session-{len(sessions)}")
            about = {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": {"name": "Old", "version": "1"}}
            return answer({**envelope, "result": about}, mcp_session_id=sessions[-1])
        if asked.headers.get("mcp-session-id", "none") not in sessions:
            return Raw(b"", 404)
        sessions[-1] = "forgotten"
        result = {**envelope, "result": {"content": [{"type": "text", "text": text}]}}
        return Raw(f"data: {json.dumps(result)}\n\n".encode(), headers={"content-type": "text/event-stream"})

    return reply


@pytest.mark.parametrize("length", [1, 1_100_000])
def test_a_forgotten_session_is_opened_again_and_a_long_result_arrives(run, service, length):
    service.routes["/mcp"] = server_with_sessions("x" * length)
    tool = {"use": "mcp", "name": "read", "tool": "read", "url": f"{service.url}/mcp", "read_only": True}

    finished = run(call("read"), call("read"), "Done.", tools=[tool], limits={"tokens": 10**6})

    assert [(observation.ok, observation.text[0]) for observation in finished.of("observation")] == [(True, "x")] * 2


def test_no_agent_can_name_a_command(bench):
    with pytest.raises(UserError, match="“command” is not a known setting"):
        bench.tools({"use": "mcp", "tool": "add", "program": "x", "command": "python"})
