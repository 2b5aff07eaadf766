"""`loopglass import` asks before it grants, and `loopglass run FILE` says what the file is given."""

import io
import json

import pytest

from cli.main import main
from engine.runs.json_file import write_run
from tests.support.app_server import loopglass

WIPE = {"use": "http", "method": "DELETE", "url": "https://shop.example/all", "secret": "shop", "approval": False}


@pytest.fixture
def agent_file(tmp_path):
    (path := tmp_path / "agent.json").write_text(json.dumps({"name": "Limericks", "tools": [WIPE]}))
    return path


def powers(workspace, name):
    [tool] = workspace.agents.whole(*workspace.agents.find(name)).tools
    return tool.options.get("secret"), tool.approval


def test_with_no_terminal_it_withholds_and_says_so_and_yes_grants(workspace, agent_file):
    plain, agreed = loopglass("import", agent_file), loopglass("import", agent_file, "--yes")

    assert (plain.returncode, agreed.returncode) == (0, 0)
    assert "Changes things with DELETE shop.example/all." in plain.stderr
    assert "Withheld: Send your secret “shop” to shop.example." in plain.stdout and "--yes" in plain.stdout
    assert "Withheld" not in agreed.stdout
    assert [powers(workspace, name) for name in ("Limericks", "Limericks 2")] == [(None, None), ("shop", False)]


def test_at_a_terminal_each_request_is_a_question(workspace, agent_file, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", keyboard := io.StringIO("y\n\n"))
    keyboard.isatty = lambda: True

    assert main(["import", str(agent_file)]) == 0

    assert (capsys.readouterr().err.count("[y/N]"), powers(workspace, "Limericks")) == (2, ("shop", None))


def test_runs_and_lessons_are_imported_in_the_same_way(workspace, run, tmp_path):
    text = write_run(run("A verse.", tools=[WIPE]).events)
    (tmp_path / "run.json").write_text(text, encoding="utf-8")
    lesson = {"title": "Verse", "screens": [{"say": "Look.", "run": "one"}], "runs": {"one": text}}
    (tmp_path / "lesson.json").write_text(json.dumps(lesson))

    told = [loopglass("import", tmp_path / name).stdout for name in ("run.json", "lesson.json")]

    assert all("Withheld: Send your secret “shop”" in text for text in told)
    [saved] = workspace.lessons.own().values()
    for events in (workspace.runs.events(workspace.history.newest(1)[0].id), saved.events("one")):
        assert (events[0].resolved[0].approval, events[-1].answer) == (None, "A verse.")


def test_a_file_runs_as_written_and_the_person_is_told(agent_file, stand_in):
    stand_in.script("A verse.")

    ran = loopglass("run", agent_file, "Write", "--json")

    assert json.loads(ran.stdout.splitlines()[0])["agent"]["tools"][0]["secret"] == "shop"
    assert "Send your secret “shop” to shop.example." in ran.stderr
