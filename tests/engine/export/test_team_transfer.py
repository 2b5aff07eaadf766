"""Sub-agents and stages travel as agents that can be opened and edited."""

from io import BytesIO

import pytest

from engine.agents.yaml_file import read_agent
from engine.errors import UserError
from engine.records import EditConflict
from engine.spec import AgentSpec, ToolUse
from engine.store.agents import AgentStore
from engine.workspace import Workspace
from tests.support.files import imported
from tests.support.stand_in import call
from tool_library import TOOLS


def uses(name):
    return {"use": "agent", "agent": name}


def names(workspace):
    return sorted(agent.spec.name for agent in workspace.agents.saved())


@pytest.fixture
def elsewhere(tmp_path):
    return Workspace(TOOLS, tmp_path / "elsewhere")


@pytest.fixture
def paper(workspace):
    """Both of its stages ask one checker, who has a custom tool."""
    workspace.inventory.custom.save(ToolUse(use="lookup_table", name="Spelling", rows="Word, Right\ncolor, colour"))
    for name, tools in (("Checker", [{"use": "custom", "tool": "Spelling"}]), ("Reporter", [uses("Checker")])):
        workspace.agents.save(AgentSpec(name=name, instructions=f"You are the {name}.", tools=tools))
    workspace.agents.save(AgentSpec(name="Editor", tools=[uses("Checker"), uses("Maths helper")]))
    return workspace.agents.save(
        AgentSpec(name="Paper", strategy={"use": "pipeline", "stages": ["Reporter", "Editor"]})
    )


def exported(workspace, agent):
    return workspace.transfer.exported(agent.spec, agent).encode()


def test_they_arrive_as_saved_agents_and_an_edit_reaches_their_caller(workspace, elsewhere, paper):
    arrived = elsewhere.transfer.imported(BytesIO(exported(workspace, paper)))

    assert names(elsewhere) == ["Checker", "Editor", "Maths helper 2", "Paper", "Reporter"]
    assert "“Reporter”, “Checker”, “Editor”" in arrived.summary
    assert not any(agent.spec.agents for agent in elsewhere.agents.saved())
    spec, checker = elsewhere.agents.find("Checker")
    elsewhere.agents.save(spec.model_copy(update={"instructions": "Be strict."}), checker)
    team = elsewhere.agents.team(arrived.agent.spec, arrived.agent).everyone()
    assert [agent.instructions for agent in team if agent.name == "Checker"] == ["Be strict."] * 2


def test_identical_ones_are_linked_and_others_are_left_alone(workspace, elsewhere, paper):
    theirs = elsewhere.agents.save(AgentSpec(name="Checker", instructions="Check the oil."))

    first, second = (imported(elsewhere, exported(workspace, paper)) for _ in range(2))

    assert names(elsewhere) == ["Checker", "Checker 2", "Editor", "Maths helper 2", "Paper", "Paper 2", "Reporter"]
    assert (first.spec.strategy, elsewhere.agents.get(theirs.id)) == (second.spec.strategy, theirs)
    assert elsewhere.agents.tool_titles(first.spec, first) == workspace.agents.tool_titles(paper.spec, paper)
    assert imported(workspace, exported(workspace, paper)).spec.strategy == paper.spec.strategy
    assert (len(workspace.agents.saved()), len(workspace.inventory.custom.all())) == (5, 1)


@pytest.mark.both_stores
def test_a_team_is_saved_whole_or_not_at_all(workspace):
    carrying = AgentSpec(name="Boss", tools=[uses("Clerk")], agents=[{"name": "Clerk"}])
    stale = workspace.agents.save(AgentSpec(name="Boss"))
    workspace.agents.save(AgentSpec(name="Boss", instructions="Newer"), stale)

    with pytest.raises(UserError, match="already have an agent called “Boss”"):
        workspace.agents.save(carrying)
    with pytest.raises(EditConflict):
        workspace.agents.save(carrying, stale)
    with pytest.raises(UserError, match="no tool called “teleport”"):
        imported(workspace, b"name: A\ntools: [{use: agent, agent: B}]\nagents: [{name: B, tools: [teleport]}]")

    assert names(workspace) == ["Boss"]


def test_a_stored_agent_with_copies_inside_runs_and_its_next_save_frees_them(workspace, finish, stand_in):
    spec = AgentSpec(name="Boss", tools=[uses("Clerk")], agents=[{"name": "Clerk"}, {"name": "Spare"}])
    stored = AgentStore(workspace.process_state.database, workspace.member).create(spec, {})
    stand_in.script(call("Clerk", task="File it"), "Filed.", "It is filed.")

    assert finish(workspace.runs.start(stored.spec, "Go", stored)).of("observation")[0].text == "Filed."
    saved = workspace.agents.save(stored.spec, stored)

    assert (names(workspace), saved.version, saved.spec.agents) == (["Boss", "Clerk", "Spare"], 2, ())
    assert workspace.agents.restore(saved, stored) == saved


def test_the_deepest_team_can_be_imported(workspace, elsewhere):
    agent = workspace.agents.save(AgentSpec(name="Level 0"))
    for level in range(1, 6):
        agent = workspace.agents.save(AgentSpec(name=f"Level {level}", tools=[uses(agent.id)]))

    imported(elsewhere, exported(workspace, agent))

    assert names(elsewhere) == names(workspace)


@pytest.mark.parametrize("gone", ["agent", "tool", "collection", "upload"])
def test_an_export_that_could_not_be_imported_is_refused_with_the_cause(workspace, bench, gone):
    upload, inventory = bench.upload("notes.txt", "Notes"), workspace.inventory
    tool = inventory.custom.save(ToolUse(use="lookup_table", name="Legs", rows="Animal, Legs\nHen, 2"))
    spare = inventory.collections.create("Spare")
    tools = [{"use": "custom", "tool": "Legs"}, {"use": "files", "collections": ["Spare"], "files": ["notes.txt"]}]
    clerk = workspace.agents.save(AgentSpec(name="Clerk", tools=tools))
    boss = workspace.agents.save(AgentSpec(name="Boss", tools=[uses("Clerk")]))
    assert read_agent(exported(workspace, boss)).agents
    delete, cause = {
        "agent": (lambda: workspace.agents.delete(clerk), "“Clerk”, which was deleted"),
        "tool": (lambda: inventory.custom.delete(tool), "“Legs”, which was deleted"),
        "collection": (lambda: inventory.collections.delete(spare), "a collection that was deleted"),
        "upload": (lambda: inventory.collections.remove(bench.collection, upload), "notes.txt"),
    }[gone]

    delete()

    with pytest.raises(UserError, match=cause):
        exported(workspace, boss)
    with pytest.raises(UserError, match=cause):
        workspace.transfer.export_with_files(BytesIO(), boss.spec, boss)
