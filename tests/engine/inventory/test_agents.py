import json
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from hypothesis import given
from hypothesis import strategies as st
from sqlmodel import SQLModel

from engine.agents.examples import example_agents
from engine.agents.yaml_file import difference, read_agent, write_agent
from engine.errors import StorageError, UserError
from engine.records import EditConflict
from engine.spec import AgentSpec
from engine.store.database import MIGRATIONS, SCHEMA_VERSION, Database
from engine.workspace import Workspace
from tests.support.files import imported


def agent(name="Helper", **settings):
    return AgentSpec(name=name, **settings)


@pytest.mark.both_stores
def test_each_save_is_a_version_that_can_be_compared_and_restored(workspace):
    agents = workspace.agents
    first = agents.save(agent(instructions="Be brief."))
    second = agents.rename(agents.save(agent(instructions="Be kind."), first), "Friend")
    assert agents.save(second.spec, second) == second
    assert "-instructions: Be brief.\n" in difference(first.spec, second.spec)
    agents.restore(second, first)
    history = Workspace(workspace.tools).agents.versions(first.id)
    assert [(old.version, old.spec.name, old.spec.instructions) for old in history] == [
        (4, "Friend", "Be brief."),
        (3, "Friend", "Be kind."),
        (2, "Helper", "Be kind."),
        (1, "Helper", "Be brief."),
    ]


@pytest.mark.both_stores
def test_a_stale_save_is_refused(workspace):
    agents = workspace.agents
    opened = agents.save(agent())
    theirs = agents.save(agent(instructions="Theirs"), opened)
    with pytest.raises(EditConflict, match="saved as version 2"):
        agents.save(agent(instructions="Mine"), opened)
    assert agents.saved() == [theirs]
    agents.delete(theirs)
    with pytest.raises(EditConflict, match="deleted"):
        agents.save(agent(instructions="Mine"), theirs)


@pytest.mark.both_stores
def test_names_are_unique_and_undo_never_clashes(workspace):
    agents = workspace.agents
    first = agents.save(agent())
    with pytest.raises(UserError, match="already have an agent"):
        agents.save(agent("HELPER"))
    agents.delete(first)
    assert (agents.saved(), agents.recently_deleted()) == ([], [first])
    agents.duplicate(agents.save(agent()).spec)
    agents.undelete(first)
    assert {saved.spec.name for saved in agents.saved()} == {"Helper", "Helper copy", "Helper 2"}


def test_an_import_replaces_nothing(workspace):
    workspace.agents.save(agent(instructions="Mine"))
    assert imported(workspace, b"name: Helper").spec.name == "Helper 2"
    assert workspace.agents.find("helper")[0].instructions == "Mine"


BOMB = "a: &a [x, x, x, x]\n" + "".join(
    f"{b}: &{b} [*{a}, *{a}, *{a}, *{a}]\n" for a, b in zip("abcdefghijklmno", "bcdefghijklmnop", strict=True)
)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name: A\ninstrucions: x", "“instrucions” is not a known setting. Did you mean “instructions”"),
        ("name: A\nlimits: {step: 3}", "“limits.step” is not a known setting. Did you mean “steps”"),
        ("name: A\nbase_url: http://example.test", "“base_url” is not a known setting"),
        ("name: A\ntools: [teleport]", "no tool called “teleport”"),
        ("name: A\nformat: 2\nfuture: 1", "format 2.*Update Loopglass"),
        ("name: A\nlimits: {steps: 0}", "“limits.steps” is wrong"),
        ("name: A\nlimits: {steps: true}", "should be a number"),
        ("name: A\nlimits: {cost_usd: .nan}", "“limits.cost_usd” is wrong"),
        ("name: A\nmodel: gpt", "“gpt” is not a model"),
        ("name: A\nmodel: local:/models/secret.gguf", "may not name a file"),
        ("name: A\ntools: [{use: search_docs, files: [/etc/hosts]}]", "no file called"),
        ("name: A\nname: B", "“name” is set twice"),
        ("name: A\n  tools: [", "Line 2 is not valid YAML"),
        ("name: !!python/object/apply:print [1]", "not valid YAML"),
        ("instructions: x", "“name” is missing"),
        ("name: ' '", "“name” cannot be empty"),
        ("", "not an agent file"),
        ("[" * 5000, "nested too deeply"),
        (BOMB, "too many"),
        ("#" * 1_000_001, "over 1 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_named_and_changes_nothing(workspace, content, message):
    with pytest.raises(UserError, match=message):
        imported(workspace, content.encode())
    assert workspace.agents.saved() == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_editors_save_them(encoding):
    settings = {"name": "Помощник 😀", "limits": {"steps": 3}}
    for text in ("name: Помощник 😀\r\nlimits:\r\n  steps: 3\r\ntools:\r\n", json.dumps(settings, indent="\t")):
        assert read_agent(text.encode(encoding)) == AgentSpec(**settings)


@pytest.mark.parametrize("name", ["no", "007", "1.10", "2024-01-01", "1:30", "42"])
def test_text_that_yaml_would_convert_stays_as_typed(name):
    assert read_agent(f"name: {name}".encode()).name == name


@given(st.text(), st.floats(0, 1000))
def test_export_then_import_gives_the_same_agent(text, dollars):
    spec = agent(
        instructions=text, tools=["calculator", {"use": "dates", "description": text}], limits={"cost_usd": dollars}
    )
    assert read_agent(write_agent(spec).encode()) == spec


@given(st.binary(max_size=60) | st.text("name:{}[]&*!|>-?'\"<= \n1", max_size=40).map(str.encode))
def test_any_file_is_read_or_refused_in_words(content):
    try:
        assert read_agent(content).name
    except UserError as error:
        assert str(error).endswith((".", "?"))


def test_the_examples_are_valid(workspace):
    for example in example_agents():
        workspace.agents.checked_team(example)
        assert example.example_task


@pytest.mark.both_stores
def test_the_migrations_build_the_tables_that_the_code_describes(workspace):
    assert ScriptDirectory(str(MIGRATIONS)).get_current_head() == SCHEMA_VERSION
    with Database(workspace.home).connection() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_a_newer_or_broken_database_is_refused(workspace, tmp_path):
    with closing(sqlite3.connect(workspace.home / "loopglass.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StorageError, match="newer Loopglass"):
        Workspace({})
    (tmp_path / "loopglass.db").write_text("not a database, but long enough to be read as one")
    with pytest.raises(StorageError, match="it is damaged"):
        Workspace({}, tmp_path)
