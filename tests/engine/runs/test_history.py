"""Finding past runs, learning from them, capping what they spend, and backing them up."""

import csv
import io
import sqlite3
import threading
import zipfile
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from engine.analysis.tuning import growth
from engine.errors import UserError
from engine.records import RunFilter
from engine.runs.history import present_limits
from engine.spec import AgentSpec
from engine.workspace import Workspace
from tests.conftest import MODELS
from tests.support.app_server import PROJECT, wait_until
from tests.support.roles import Asked
from tests.support.stand_in import KEY, Say, call
from tests.support.stored import in_database


@pytest.mark.both_stores
def test_runs_are_found_by_any_word_and_by_each_filter(run, workspace):
    ids = [
        run("Столица — Москва.", task="100% sure?", name="Geo").id,
        run(call("calculator", expression="1/0"), task="Divide", limits={"steps": 1}).id,
        run("Four.", task="100 + 1", strategy="direct").id,
    ]
    workspace.runs.star(ids[1], True)
    tomorrow = datetime.now(UTC) + timedelta(days=1)

    def found(**wanted):
        return [ids.index(one.id) for one in workspace.history.newest(9, 0, RunFilter(**wanted))]

    assert [found(text=text) for text in ("МОСКВА geo", "100%", "100", "_", ids[1])] == [[0], [0], [2, 0], [], [1]]
    assert [found(agent="Geo"), found(strategy="direct"), found(ending="step_limit"), found(starred=True)] == [
        [0],
        [2],
        [1],
        [1],
    ]
    assert [found(since=tomorrow), found(until=tomorrow)] == [[], [2, 1, 0]]
    [day], [tool] = workspace.history.by_day(RunFilter()).values(), workspace.history.by_tool(RunFilter())
    assert (day.endings, tool.tool, tool.calls, tool.failures) == ({"answered": 2, "step_limit": 1}, "Calculator", 1, 1)


def test_exported_cells_stay_text(run, workspace):
    run("@SUM(1)", task='=HYPERLINK("x"),\n+1')

    [row] = csv.DictReader(io.StringIO(workspace.history.as_csv(RunFilter()).decode("utf-8-sig"), newline=""))

    assert (row["task"], row["answer"], row["steps"]) == ('\'=HYPERLINK("x"),\n+1', "'@SUM(1)", "1")


@pytest.mark.both_stores
def test_a_retention_period_spares_starred_and_recent_runs(run, workspace):
    old, starred, recent = (run("Done.").id for _ in range(3))
    workspace.runs.star(starred, True)
    in_database(workspace, "UPDATE runs SET started_at = '2020-01-01 00:00:00' WHERE id != ?", recent)
    workspace.run_maintenance()
    assert len(workspace.history.newest(9)) == 3

    with workspace.settings.changing() as preferences:
        preferences.keep_days = 30
    workspace.run_maintenance()

    assert ([one.id for one in workspace.history.newest(9)], workspace.runs.events(old)) == ([recent, starred], [])


@pytest.fixture
def seasoned(workspace, stand_in, finish):
    """An agent with twenty runs of two steps, and one that ran away."""

    def reply(body):
        asked = Asked(body)
        is_done = asked.turn and asked.task != "Run away"
        return Say("Done.") if is_done else call("calculator", expression=f"{asked.turn} + 1")

    stand_in.script(reply)
    spec = AgentSpec(name="Mine", model=MODELS["claude"], tools=["calculator"], limits={"steps": 30, "cost_usd": 5})
    agent = workspace.agents.save(spec)
    return agent, [finish(workspace.runs.start(agent.spec, task, agent)) for task in ["Add"] * 20 + ["Run away"]]


def test_an_unusual_run_is_flagged_and_suggested_limits_let_the_usual_ones_finish(workspace, seasoned, finish):
    agent, runs = seasoned
    usual, suggestion = (
        workspace.history.usual(agent.id, "react", MODELS["claude"]),
        workspace.history.suggestion(agent),
    )
    assert [bool(usual.oddness(one.end.steps, one.end.cost_usd)) for one in runs] == [False] * 20 + [True]
    assert growth(runs[-1].events)[0] == "It used Calculator 30 times."
    assert "100% of the 20 answered ones finish, and stopped 1 run sooner, saving about $" in suggestion.evidence

    tuned = workspace.history.apply(agent, suggestion)

    ends = [finish(workspace.runs.start(tuned.spec, task, tuned)).end for task in ("Add", "Run away")]
    assert (tuned.version, [(end.reason, end.steps) for end in ends]) == (2, [("answered", 2), ("step_limit", 3)])


def test_tuning_by_itself_is_asked_for_and_never_raises_the_cost_limit(workspace, seasoned):
    agent, _ = seasoned
    in_database(workspace, "UPDATE runs SET cost_usd = 4.9")
    assert workspace.history.suggestion(agent).limits.cost_usd > 5
    workspace.run_maintenance()
    assert workspace.agents.get(agent.id).version == 1

    workspace.agents.set_tunes_itself(agent.id, True)
    for _ in range(2):
        workspace.run_maintenance()

    tuned = workspace.agents.get(agent.id)
    assert (tuned.version, present_limits(tuned).steps, present_limits(tuned).cost_usd) == (2, 3, 5)


@pytest.mark.both_stores
def test_the_daily_cap_holds_for_runs_at_once_in_two_workspaces_and_outlives_them(workspace, stand_in):
    stand_in.script(lambda body: Say("", [("calculator", {"expression": f"{Asked(body).turn}"})], tokens=(100, 900)))
    with workspace.settings.changing() as preferences:
        preferences.daily_cap = 0.1
    agent = AgentSpec(name="Greedy", model=MODELS["claude"], tools=["calculator"], reply_tokens=1_000)
    going = [space.runs.start(agent, "Go") for space in (workspace, Workspace(workspace.tools)) for _ in range(6)]

    ends = [live.finished.result(30) for live in going]

    assert (
        0.08 < sum(end.cost_usd for end in ends) == pytest.approx(workspace.spending.today())
        and workspace.spending.today() <= 0.1
    )
    assert all("today's spending cap of $0.10" in end.why for end in ends)
    workspace.runs.delete(*(end.run for end in ends))
    with workspace.settings.changing() as preferences:
        preferences.daily_cap = 0.08
    with pytest.raises(UserError, match="starts again at midnight"):
        workspace.runs.start(agent, "Go")


def test_a_backup_is_made_during_a_run_and_restored_here_and_in_a_new_home(run, start, workspace, bench, tmp_path):
    workspace.settings.set_key("openai", KEY)
    kept, hold = run("Kept."), threading.Event()
    upload = bench.upload("a.txt", "Leave is 20 days.")
    live = start(Say("Later.", hold=hold))
    wait_until(lambda: len(live.log.events) > 1)
    backup = workspace.backups.make(tmp_path / "b.zip")
    with pytest.raises(UserError, match="is going"):
        workspace.backups.restore(backup)
    hold.set()
    live.finished.result(30)
    workspace.runs.delete(kept.id)
    workspace.inventory.collections.delete(bench.collection)

    for space in (workspace, Workspace(workspace.tools, tmp_path / "new")):
        assert space.backups.restore(backup).is_file()
        assert [one.status for one in space.history.newest(9)] == ["interrupted", "answered"]
        assert space.inventory.blobs.file(upload.pinned()).path.read_text() == "Leave is 20 days."
    with zipfile.ZipFile(backup) as archive:
        assert not any(KEY.encode() in archive.read(name) for name in archive.namelist())


def test_a_damaged_or_newer_backup_changes_nothing(run, workspace, tmp_path):
    newer = Workspace(workspace.tools, tmp_path / "newer")
    in_database(newer, "UPDATE alembic_version SET version_num = '9999'")
    backup = newer.backups.make()
    (cut := tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-50])
    run("Kept.")

    for file, words in ((backup, "newer Loopglass"), (cut, "is damaged"), (tmp_path / "none.zip", "cannot be read")):
        with pytest.raises(UserError, match=words):
            workspace.backups.restore(file)

    assert len(workspace.history.newest(9)) == 1


def test_a_migration_backs_up_first_and_makes_old_runs_searchable(tmp_path):
    with closing(sqlite3.connect(tmp_path / "loopglass.db")) as database:
        database.executescript((PROJECT / "tests" / "fixtures" / "database_0001.sql").read_text(encoding="utf-8"))

    history = Workspace({}, tmp_path).history

    assert [one.task for one in history.newest(9, 0, RunFilter("prices FINISHED"))] == ["Finished"]
    assert sum(tool.calls for tool in history.by_tool(RunFilter())) == 2
    with closing(sqlite3.connect(next(tmp_path.glob("backups/schema-0001-*.db")))) as before:
        assert before.execute("SELECT version_num, count(*) FROM alembic_version, runs").fetchone() == ("0001", 2)
