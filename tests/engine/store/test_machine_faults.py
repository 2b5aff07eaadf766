"""A full disk, a locked database, a read-only home, two processes on one home, and Windows's rules for files."""

import errno
import json
import os
import re
import shutil
import subprocess
import threading
from contextlib import ExitStack
from pathlib import Path, PureWindowsPath

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from api.editor import ROUTES
from cli.main import main
from engine.errors import StorageError, UserError
from engine.records import EditConflict
from engine.spec import AgentSpec
from engine.store import database
from engine.support import open_files
from engine.support.folders import home_folder
from engine.workspace import Workspace
from tests.support.app_server import LOOPGLASS, PROJECT, wait_until
from tests.support.bench import Bench
from tests.support.machine import full, locked, read_only, small_disk
from tests.support.stand_in import Say, call
from tool_library import TOOLS
from tool_library.support import derived
from ui import server as services
from ui.run_view import tickets

SAID = {
    full: r"(disk is full|No space left|too little room).* Free some space",
    locked: r"another program has it locked\. Close that program",
    read_only: r"(?i)read-only.* Make the folder writable",
}
KEPT = AgentSpec(name="Kept", tools=["calculator"])


def under(*faults):
    return pytest.mark.parametrize("fault", faults, ids=[fault.__name__ for fault in faults])


@pytest.fixture
def store():
    """These are SQLite's faults, so `--on-postgres` has no say."""


@pytest.fixture
def home(request, isolated, monkeypatch):
    monkeypatch.setattr(database, "LOCK_PATIENCE_SECONDS", 0.05)
    home_folder().mkdir()
    with ExitStack() as disk:
        if hasattr(request.node, "callspec") and request.node.callspec.params.get("fault") is full:
            disk.enter_context(small_disk(home_folder()))
        yield home_folder()


@pytest.fixture
def workspace(home, empty_database):
    shutil.copy(empty_database, home)
    space = Workspace(TOOLS)
    space.agents.save(KEPT)
    return space


@pytest.fixture
def command(capsys):
    """Gives the exit status, the output and the errors."""
    return lambda *arguments: (main(list(map(str, arguments))), *capsys.readouterr())


@pytest.fixture
def editor(workspace, monkeypatch):
    """Sends what the editor would, and gives the error that it would show."""
    monkeypatch.setattr(services, "owners_workspace", lambda: workspace)
    client, ticket = TestClient(Starlette(routes=ROUTES)), tickets.issue(workspace.member, tickets.EDITOR)

    def error_from(action, **body):
        response = client.post(f"/view/editor/{action}", params={"ticket": ticket}, **body)
        return json.loads(response.text.splitlines()[-1]).get("error")

    return error_from


def names_the(fault, message):
    return bool(re.search(SAID[fault], message.replace("\\", "")))


@under(full, locked, read_only)
def test_a_first_start_says_what_is_wrong_and_works_once_it_is_put_right(home, command, fault):
    with fault(home):
        status, _, errors = command("export", "Maths helper")

    assert status == 2 and names_the(fault, errors), errors
    assert command("export", "Maths helper")[0] == 0


@under(full, locked, read_only)
@pytest.mark.parametrize("name", ["import", "run", "restore"])
def test_a_command_says_what_is_wrong_and_loses_nothing(workspace, stand_in, command, tmp_path, name, fault):
    (tmp_path / "data.csv").write_text("a,b\n1,2\n")
    (tmp_path / "reader.yaml").write_text("name: Reader\ntools: [{use: run_sql, files: [data.csv]}]")
    (tmp_path / "new.yaml").write_text("name: New")
    arguments = {
        "import": [tmp_path / "new.yaml"],
        "run": [tmp_path / "reader.yaml", "A task"],
        "restore": [workspace.backups.make(tmp_path / "backup.zip")],
    }[name]

    with fault(workspace.home):
        status, _, errors = command(name, *arguments)

    assert status == 2 and names_the(fault, errors), errors
    assert [agent.spec for agent in workspace.agents.saved()] == [KEPT]
    assert command(name, *arguments)[0] == 0


@under(full, locked)
def test_a_run_that_is_cut_off_says_how_to_resume_it(workspace, stand_in, command, fault):
    with ExitStack() as lasting:
        stand_in.script(
            call("calculator", expression="2+3"),
            lambda _: lasting.enter_context(fault(workspace.home)) or Say("Lost."),
            "Five.",
        )
        status, shown, errors = command("run", "Kept", "Add", "--json")

    run_id = json.loads(shown.splitlines()[0])["run"]
    assert status == 2 and names_the(fault, errors) and f"loopglass resume {run_id}" in errors, errors
    status, resumed, _ = command("resume", run_id, "--json")
    assert (status, json.loads(resumed.splitlines()[-1])["answer"], len(stand_in.requests)) == (0, "Five.", 3)
    assert resumed.startswith(shown)


def test_a_file_that_cannot_be_kept_interrupts_the_run_and_is_not_the_tools_result(workspace, stand_in, start, finish):
    hold = threading.Event()
    stand_in.script(Say("Hm", [("write_file", {"path": "a.txt", "text": "Hello"})], hold=hold), "Done.")
    live = start(tools=["files"])
    wait_until(lambda: stand_in.requests)
    with read_only(workspace.home):
        hold.set()
        with pytest.raises(StorageError, match=r"“a\.txt” cannot be kept"):
            live.finished.result(30)

    wait_until(lambda: not workspace.runs.live(live.id))
    [observation] = finish(workspace.runs.resume(live.id)).of("observation")
    assert observation.ok and list(observation.wrote) == ["a.txt"]


def test_a_connection_that_was_opened_while_read_only_is_not_kept(workspace):
    workspace.process_state.database.engine.dispose()
    with read_only(workspace.home), pytest.raises(StorageError, match=SAID[read_only]):
        workspace.agents.save(AgentSpec(name="New"))

    assert workspace.agents.save(AgentSpec(name="New")).version == 1


def test_an_answer_that_cannot_be_saved_does_not_leave_the_command_waiting(workspace, stand_in, command, monkeypatch):
    def respond_while_locked(*arguments):
        with locked(workspace.home):
            respond(*arguments)

    respond = type(workspace.runs).respond
    workspace.agents.save(AgentSpec(name="Asks", tools=[{"use": "calculator", "approval": True}]))
    stand_in.script(call("calculator", expression="1"), "Done.")
    monkeypatch.setattr(type(workspace.runs), "respond", respond_while_locked)

    status, shown, errors = command("run", "Asks", "Add", "--yes", "--json")

    workspace.runs.stop(json.loads(shown.splitlines()[0])["run"])
    assert status == 2 and names_the(locked, errors) and "loopglass resume" in errors, errors


@under(full, read_only)
def test_settings_and_keys_stay_whole(workspace, fault):
    settings = workspace.settings
    changes = [lambda: settings.set_key("openai", "new"), lambda: settings.set_base_url("openai", "new.test")]
    settings.set_key("openai", "old")
    settings.set_base_url("openai", "old.test")

    with fault(workspace.home):
        for change in changes:
            with pytest.raises(StorageError, match=SAID[fault]):
                change()

    assert (settings.key("openai"), settings.base_url("openai")) == ("old", "https://old.test/v1")
    for change in changes:
        change()
    assert (settings.key("openai"), settings.base_url("openai")) == ("new", "https://new.test/v1")


@under(full, locked, read_only)
def test_an_upload_that_fails_leaves_the_older_file(workspace, bench, fault):
    bench.upload("data.csv", "a\n1\n")

    with fault(workspace.home), pytest.raises(UserError, match=SAID[fault]):
        bench.upload("data.csv", "a\n2\n")

    assert bench.rows("SELECT a FROM data") == [[1]]
    bench.upload("data.csv", "a\n2\n")
    assert bench.rows("SELECT a FROM data") == [[2]]


@under(full, locked)
def test_the_studio_names_the_fault_and_works_once_it_is_put_right(workspace, editor, stand_in, fault):
    stand_in.script(Say("Lost.", hold=(hold := threading.Event())), "Done.")
    run_id, draft = workspace.runs.start(KEPT, "A task").id, {"key": "new:1", "document": {"name": "Renamed"}}
    upload = {"data": {"request": json.dumps({"draft": draft, "name": "data.csv"})}, "files": {"file": b"a\n1\n"}}
    wait_until(lambda: stand_in.requests)

    with fault(workspace.home):
        hold.set()
        wait_until(lambda: not workspace.runs.live(run_id))
        assert names_the(fault, workspace.runs.why_interrupted(workspace.runs.summary(run_id)))
        assert names_the(fault, editor("upload", **upload))
        assert names_the(fault, editor("save", json={"draft": draft}))

    assert (editor("upload", **upload), editor("save", json={"draft": draft})) == (None, None)
    assert [agent.spec.name for agent in workspace.agents.saved()] == ["Renamed", "Kept"]
    workspace.runs.resume(run_id)
    assert wait_until(lambda: workspace.runs.summary(run_id).answer) == "Done."


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_output_to_a_full_disk_is_one_plain_line(workspace):
    with Path("/dev/full").open("wb") as output:
        ended = subprocess.run([*LOOPGLASS, "export", "Kept"], cwd=PROJECT, stdout=output, stderr=subprocess.PIPE)

    [line] = ended.stderr.decode().splitlines()
    assert ended.returncode == 2 and names_the(full, line)


def test_a_damaged_database_is_left_alone_and_points_to_restore(home, command):
    (home / "loopglass.db").write_bytes(b"Not a database." * 100)

    status, _, errors = command("export", "Maths helper")

    assert status == 2 and "damaged" in errors and "loopglass restore" in errors
    assert (home / "loopglass.db").read_bytes() == b"Not a database." * 100


def test_two_servers_share_a_home_without_overwriting_each_other(workspace, stand_in, start, finish):
    other = Workspace(TOOLS)
    [mine], [theirs] = workspace.agents.saved(), other.agents.saved()
    workspace.agents.rename(mine, "First")
    with pytest.raises(EditConflict):
        other.agents.rename(theirs, "Second")

    for space, name in ((workspace, "a"), (other, "b")):
        Bench(space).upload(f"{name}.txt", name * 9)
        space.inventory.connections.allow(f"{name}.test")
    assert [file.name for file in Bench(workspace).collection.files] == ["a.txt", "b.txt"]
    assert workspace.inventory.connections.services.allowed_hosts == ["a.test", "b.test"]

    live = start(Say("Hm", hold=threading.Event()))
    with pytest.raises(UserError, match="still going"):
        other.runs.resume(live.id)
    other.runs.stop(live.id)
    assert finish(live).end.reason == "stopped"


def test_files_that_are_open_elsewhere_on_windows_fail_nothing(workspace, bench, monkeypatch):
    def refuses(times, operation):
        left = iter(range(times))

        def refusing(path, *arguments, **options):
            if next(left, None) is not None:
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            return operation(path, *arguments, **options)

        return refusing

    upload = bench.upload("a.txt", "Some text.")
    monkeypatch.setattr(open_files, "WAITS", (0, 0))
    monkeypatch.setattr(Path, "replace", refuses(2, Path.replace))
    workspace.settings.set_key("openai", "new")
    monkeypatch.setattr(Path, "unlink", refuses(1, Path.unlink))
    workspace.inventory.collections.remove(bench.collection, upload)

    assert (workspace.settings.key("openai"), list(bench.collection.files)) == ("new", [])


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_home_on_a_windows_share_has_an_address_that_sqlite_takes():
    assert derived.read_only(PureWindowsPath(r"\\school\ada\tables.db")).startswith("file:////school/ada/tables.db?")
