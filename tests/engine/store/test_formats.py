"""What each format's first release wrote. These files are never made again."""

import sqlite3
from contextlib import closing
from io import BytesIO

import pytest
import yaml

from engine.agents.yaml_file import read_agent
from engine.lessons.format import read_lesson
from engine.records import RunFilter
from engine.runs.json_file import read_run
from engine.test_sets.scores import scores
from engine.workspace import Workspace
from tests.support.app_server import PROJECT
from tool_library import TOOLS
from ui.run_view.drawing import check_drawable

FIXTURES = PROJECT / "tests" / "fixtures"


def test_a_run_file_of_format_1_opens():
    check_drawable(events := read_run((FIXTURES / "run_1.json").read_bytes()))

    assert events[-1].answer == "You need 500 g of flour."


def test_a_lesson_of_format_1_opens():
    lesson = read_lesson((FIXTURES / "lesson_1.yaml").read_bytes())

    assert lesson.events(lesson.screens[0].run)[-1].answer == "The answer is 184,991."


def test_an_agent_file_of_format_1_keeps_every_setting():
    content = (FIXTURES / "agent_1.yaml").read_bytes()

    agent = read_agent(content)

    assert agent.written() == yaml.safe_load(content)
    assert (agent.name, agent.strategy.options["attempts"], agent.limits.cost_usd) == ("Café desk", 2, 0.25)
    assert (agent.escalate.on, agent.memory.pinned) == (("circling", "failures"), ("The café shuts at six.",))


def test_an_agent_file_of_format_1_imports_with_tools_that_can_be_set_up(workspace):
    with (FIXTURES / "agent_1.yaml").open("rb") as content:
        imported = workspace.transfer.imported(content, granted=workspace.transfer.review(content).grants)
    workspace.inventory.collections.add(
        workspace.inventory.collections.find("Sales"), "sales.csv", BytesIO(b"item,sold\ntea,2\n")
    )

    titles = workspace.agents.tool_titles(imported.agent.spec, imported.agent)
    assert {"Calculator", "Menu", "Keep", "Sizes", "Order", "Checker"} <= set(titles)
    assert len(imported.to_do) == 2 and "“Sales”" in imported.to_do[0] and "“Shop”" in imported.to_do[1]


def opened(name, home):
    with closing(sqlite3.connect(home / "loopglass.db")) as database:
        database.executescript((FIXTURES / name).read_text(encoding="utf-8"))
    return Workspace(TOOLS, home)


def test_a_database_of_schema_0005_opens_whole(tmp_path):
    workspace = opened("database_0005.sql", tmp_path)

    [set_id], [lesson_id], [run] = (
        workspace.tests.names(),
        workspace.lessons.own(),
        workspace.history.newest(9, 0, RunFilter("42")),
    )
    [batch_id] = workspace.tests.batches(set_id)
    assert (scores(workspace.tests.batch(batch_id))[0].rate, workspace.runs.events(run.id)[-1].answer) == (
        1,
        "It is 42.",
    )
    assert (workspace.lessons.passed(), workspace.agents.published()[0].spec.name) == ({lesson_id: {0}}, "Mine")
    assert [
        len(kept.all()) for kept in (workspace.tokens, workspace.inventory.custom, workspace.inventory.collections)
    ] == [
        1,
        1,
        1,
    ]


@pytest.fixture
def teacher(tmp_path):
    return opened("database_0006.sql", tmp_path)


def member(teacher, name):
    """By the link that they were given, which lasts a century."""
    return teacher.of(teacher.door.member_with(teacher.door.enter(f"link-of-{name}")))


def test_a_database_of_schema_0006_keeps_its_class(teacher):
    room, ada = teacher.teaching.classroom, member(teacher, "Ada")

    assert (room.code, room.is_open, room.rules.tools) == ("TEST-TEST", False, ("calculator", "search_docs"))
    assert (room.rules.member_budget, room.rules.renews, room.rules.highest.steps) == (2, "monthly", 20)
    assert {one.name: one.is_removed for one in teacher.teaching.members()} == {"Ada": False, "Cy": True, "Zoë": False}
    assert [(lent.spec.name, lent.locked) for lent in ada.teachers_agents()] == [("Tutor", ("tools", "model"))]
    [standing] = [standing for begun in teacher.teaching.progress().values() for standing in begun.values()]
    assert (standing.lesson.title, standing.passed, standing.misses) == ("Mine", {0}, {0: 1})


def test_a_database_of_schema_0006_keeps_each_members_work_their_own(teacher):
    spaces = {"": teacher} | {one.name: teacher.of(one.id) for one in teacher.teaching.members()}
    ada = spaces["Ada"]

    agents = {name: [agent.spec.name for agent in space.agents.saved()] for name, space in spaces.items()}
    runs = {name: space.history.newest(9, 0, RunFilter()) for name, space in spaces.items()}

    assert agents == {"": ["Tutor"], "Ada": ["Adder"], "Cy": ["Greeter"], "Zoë": ["Careful"]}
    answers = {name: [run.answer for run in theirs] for name, theirs in runs.items()}
    assert answers == {"": [], "Ada": ["It is 42."], "Cy": ["Hello."], "Zoë": [None]}
    assert [version.spec.instructions for version in ada.agents.versions(runs["Ada"][0].agent_id)] == ["Be brief.", ""]
    assert [file.name for file in ada.inventory.collections.find("Mine").files] == ["notes.txt"]
    check_drawable(events := ada.runs.events(runs["Ada"][0].id))
    assert ["42" in event.text for event in events if event.type == "observation"] == [True]


def test_a_run_that_was_waiting_in_schema_0006_still_has_its_question(teacher):
    zoe = member(teacher, "Zoë")

    [run] = zoe.history.newest(9, 0, RunFilter())

    assert (run.status, [asked.call.args for asked in zoe.runs.questions(run.id)]) == (
        "waiting",
        [{"expression": "2+3"}],
    )


def test_the_long_answers_of_schema_0006_can_be_searched_to_their_end(tmp_path):
    with closing(sqlite3.connect(tmp_path / "loopglass.db")) as database, database:
        database.executescript((FIXTURES / "database_0006.sql").read_text(encoding="utf-8"))
        long = f"{'word ' * 400}Zebra"
        database.execute("UPDATE events SET data = replace(data, 'It is 42.', ?) WHERE type = 'end'", [long])
        database.execute("UPDATE runs SET answer = ? WHERE answer = 'It is 42.'", [long[:1000]])

    assert len(member(Workspace(TOOLS, tmp_path), "Ada").history.newest(9, 0, RunFilter(text="zebra"))) == 1
