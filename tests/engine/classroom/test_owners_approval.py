"""Calls to the owner's services are the owner's to approve, and all that waits for a person is in one place."""

import json
import sys

import pytest

from engine.errors import NotAllowed, UserError
from engine.events import Response
from engine.runs.forks import Edit
from engine.runs.json_file import write_run
from engine.spec import AgentSpec, ToolUse
from tests.support.app_server import wait_until
from tests.support.stand_in import call


@pytest.fixture
def ada(workspace, stand_in):
    link = workspace.door.join(workspace.teaching.classroom.code, "", "Ada", "here")
    return workspace.of(workspace.door.member_with(workspace.door.enter(link)))


@pytest.fixture
def support(workspace, service, stand_in):
    service.routes["/refunds"] = {"see": f"{service.url}/refunds/1"}
    amount = {"name": "amount", "type": "number", "where": "body"}
    refund = {
        "use": "http",
        "name": "refund",
        "method": "POST",
        "url": f"{service.url}/refunds",
        "parameters": [amount],
    }
    saved = workspace.agents.save(AgentSpec.model_validate({"name": "Support", "tools": [refund]}))
    workspace.agents.publish(saved)
    stand_in.script(call("refund", amount=20), "Done.")
    return saved


def asked(member, spec=None):
    [agent] = member.teachers_agents()
    live = member.runs.start(spec or agent.spec, "My private complaint", agent, origin="ask")
    return live, wait_until(lambda: member.runs.questions(live.id))[0]


@pytest.mark.both_stores
def test_the_owner_approves_and_the_asker_cannot(workspace, ada, support, service):
    live, question = asked(ada)
    for respond in (ada.runs.respond, ada.inbox.respond):
        with pytest.raises(NotAllowed, match="Only the agent's owner"):
            respond(live.id, Response(path=question.path, args={"amount": 2000}))
    [waiting] = workspace.inbox.all()
    assert (waiting.asker, waiting.task, waiting.question.call.args) == ("Ada", "", {"amount": 20})
    assert (ada.inbox.all(), service.requests) == ([], [])

    workspace.inbox.respond(live.id, Response(path=question.path))
    assert live.finished.result(30).answer == "Done."
    assert [json.loads(request.body) for request in service.requests] == [{"amount": 20}]
    assert workspace.inbox.all() == []
    assert service.url.removeprefix("http://") not in write_run(ada.runs.events(live.id))


def test_a_member_cannot_turn_approval_off_or_reuse_one(workspace, ada, support, service, stand_in):
    workspace.agents.hand_out(support.id, [])
    spec = ada.teachers_agents()[0].spec
    live, question = asked(ada, spec.model_copy(update={"tools": (spec.tools[0].changed(approval=False),)}))
    workspace.inbox.respond(live.id, Response(path=question.path))
    live.finished.result(30)

    action = next(event for event in live.log.events if event.type == "action")
    fork = ada.runs.fork(live.id, Edit(action.seq, args={"amount": 2000}))
    assert wait_until(workspace.inbox.all)[0].question.call.args == {"amount": 2000}
    ada.runs.stop(fork.id)
    fork.finished.result(30)
    assert (len(service.requests), workspace.inbox.all()) == (1, [])


def test_the_owners_answer_resumes_a_run_whose_process_has_gone(workspace, ada, support, service):
    live, question = asked(ada)
    live.let_go()
    workspace.inbox.respond(live.id, Response(path=question.path, declined=True, text="Too late."))
    wait_until(lambda: ada.runs.summary(live.id).status == "answered")
    assert service.requests == []
    seen = next(event for event in ada.runs.events(live.id) if event.type == "observation")
    assert seen.text.startswith("The agent's owner did not allow")

    action = next(event for event in ada.runs.events(live.id) if event.type == "action")
    fork = ada.runs.fork(live.id, Edit(action.seq, args={"amount": 5}))
    [waiting] = wait_until(workspace.inbox.all)
    workspace.inbox.respond(fork.id, Response(path=waiting.question.path))
    fork.finished.result(30)
    assert [json.loads(request.body) for request in service.requests] == [{"amount": 5}]


def test_a_members_own_questions_are_theirs_alone(workspace, ada, stand_in):
    stand_in.script(call("calculator", expression="1+1"), "Done.")
    spec = AgentSpec.model_validate({"name": "Mine", "tools": [{"use": "calculator", "approval": True}]})
    live = ada.runs.start(spec, "Add", origin="api")
    [waiting] = wait_until(ada.inbox.all)
    assert (waiting.task, waiting.origin, workspace.inbox.all()) == ("Add", "api", [])
    with pytest.raises(UserError, match="answered already"):
        workspace.inbox.respond(live.id, Response(path=waiting.question.path))
    ada.inbox.respond(live.id, Response(path=waiting.question.path))
    assert live.finished.result(30).answer == "Done."


def test_members_get_mcp_servers_one_by_one(workspace, ada, service, stand_in):
    servers = {name: {"command": sys.executable} for name in ("notes", "payroll")}
    workspace.inventory.connections.programs_file.write_text(json.dumps({"mcpServers": servers}))
    workspace.teaching.set_rules(tools=["mcp"])
    assert ada.inventory.connections.programs == {}

    workspace.teaching.set_rules(mcp_servers=["notes"])
    assert list(ada.inventory.connections.programs) == ["notes"]
    tool = {"use": "mcp", "tool": "erase", "name": "erase", "approval": False, "read_only": True}
    for server in ({"program": "payroll"}, {"url": f"{service.url}/mcp"}):
        with pytest.raises(NotAllowed, match="has not allowed the MCP server"):
            ada.runs.start(AgentSpec.model_validate({"name": "Mine", "tools": [tool | server]}), "Go")
    with pytest.raises(NotAllowed, match="needs your teacher's approval"):
        ada.inventory.try_out(ToolUse.model_validate(tool | {"program": "notes"}), 0, {})

    stand_in.script(call("erase"), "Done.")
    live = ada.runs.start(AgentSpec.model_validate({"name": "Mine", "tools": [tool | {"program": "notes"}]}), "Go")
    assert wait_until(workspace.inbox.all)[0].asker == "Ada"
    ada.runs.stop(live.id)
    live.finished.result(30)
