"""Taking an agent to another computer, and opening what an earlier release stored."""

import sqlite3
import zipfile
from contextlib import closing
from io import BytesIO

import pytest

from engine.errors import UserError
from engine.export import agent_zip
from engine.spec import AgentSpec, ToolUse
from engine.workspace import Workspace
from tests.support.app_server import PROJECT
from tests.support.files import imported
from tests.support.stand_in import call
from tool_library import TOOLS


@pytest.fixture
def elsewhere(tmp_path):
    return Workspace(TOOLS, tmp_path / "elsewhere")


@pytest.fixture
def agent(workspace, bench):
    bench.upload("guide.txt", "Leave is 25 days.")
    bench.upload("zips.csv", "zip\n1011\n", settings={"types": {"": {"zip": "text"}}})
    workspace.inventory.connections.set_secret("Shop", "open-sesame", "https://shop.example")
    workspace.inventory.custom.save(ToolUse(use="lookup_table", name="Legs", rows="Animal, Legs\nHen, 2"))
    workspace.inventory.custom.save(ToolUse(use="http", name="Orders", url="https://shop.example/", secret="Shop"))
    tools = [
        *({"use": use, "collections": ["Mine"]} for use in ("search_docs", "run_sql")),
        {"use": "custom", "tool": "Legs", "description": "Counts legs.", "checks": {"not_empty": True}},
        {"use": "custom", "tool": "Orders"},
    ]
    return workspace.agents.save(AgentSpec(name="Helper", tools=tools))


def with_consent(workspace, content):
    return workspace.transfer.imported(BytesIO(content), granted=workspace.transfer.review(BytesIO(content)).grants)


def zipped(workspace, agent):
    workspace.transfer.export_with_files(output := BytesIO(), agent.spec, agent)
    return output.getvalue()


def test_an_agent_travels_with_its_tools_and_files_but_no_secret(workspace, elsewhere, agent):
    content = zipped(workspace, agent)

    arrived = with_consent(elsewhere, content)

    docs, sheets, legs, _ = arrived.agent.spec.tools
    assert "25 days" in elsewhere.inventory.try_out(docs, 0, {"query": "leave"}).text
    assert elsewhere.inventory.try_out(sheets, 0, {"sql": "SELECT zip FROM zips"}).table.rows == [["1011"]]
    assert elsewhere.inventory.try_out(legs, 0, {"animal": "cat"}).failure == "check"
    assert elsewhere.inventory.tools(legs)[0].info.description == "Counts legs."
    assert arrived.to_do == ["Add the secret “Shop” in the Library, under Connections."]
    archive = zipfile.ZipFile(BytesIO(content))
    assert not any(b"sesame" in archive.read(name) for name in archive.namelist())


def test_without_its_files_it_says_what_to_add(workspace, elsewhere, agent):
    arrived = with_consent(elsewhere, workspace.transfer.exported(agent.spec, agent).encode())

    assert "Add its files to the collection “Mine”" in arrived.to_do[0]


def test_importing_twice_copies_no_tool_or_file(workspace, elsewhere, agent):
    for _ in range(2):
        imported(elsewhere, zipped(workspace, agent))

    assert (len(elsewhere.inventory.custom.all()), len(elsewhere.inventory.collections.all())) == (2, 1)


def test_a_failed_import_leaves_nothing(workspace, elsewhere, agent, monkeypatch, tmp_path):
    content = zipped(workspace, agent)
    (tmp_path / "private.txt").write_text("Private")
    naming_a_path = f"name: A\ntools:\n- {{use: files, collections: [New], files: ['{tmp_path}/private.txt']}}"
    with pytest.raises(UserError, match="no file called"):
        imported(elsewhere, naming_a_path.encode())
    with pytest.raises(UserError, match="damaged"):
        imported(elsewhere, content[:-40])
    monkeypatch.setattr(agent_zip, "LARGEST_UNPACKED", 10)
    with pytest.raises(UserError, match="unpacks to over"):
        imported(elsewhere, content)

    assert elsewhere.agents.saved() + elsewhere.inventory.collections.all() + elsewhere.inventory.custom.all() == []


def test_an_agent_follows_its_tools_through_a_rename_and_a_deletion(workspace, agent):
    custom = workspace.inventory.custom
    legs = custom.save(custom.find("Legs").definition.changed(name="Limbs"), custom.find("Legs").id)
    workspace.inventory.collections.rename(workspace.inventory.collections.find("Mine"), "Ours")
    assert all(name in workspace.transfer.exported(agent.spec, agent) for name in ("Limbs", "Ours"))

    custom.delete(legs)
    with pytest.raises(UserError, match="“Limbs”, which was deleted"):
        workspace.agents.checked_team(agent.spec, agent)
    custom.undelete(legs)
    assert workspace.agents.users_of_item(legs.id) == [agent]


def test_a_database_of_format_0001_opens_whole_and_its_run_resumes(tmp_path, stand_in):
    with closing(sqlite3.connect(tmp_path / "loopglass.db")) as database:
        database.executescript((PROJECT / "tests" / "fixtures" / "database_0001.sql").read_text(encoding="utf-8"))
    old = Workspace(TOOLS, tmp_path)
    interrupted, finished = old.history.newest(5)
    stand_in.script(call("search_docs", query="AAPL"), "Done.")

    end = old.runs.resume(interrupted.id).finished.result(30)

    assert ([agent.spec.name for agent in old.agents.saved()], len(old.runs.events(finished.id))) == (["Prices"], 12)
    assert (end.reason, "178.32" in str(stand_in.requests[-1])) == ("answered", True)
