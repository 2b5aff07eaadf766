"""What a killed upload or restore leaves is kept out of backups, and cleared away without harming anything else."""

import hashlib
import os
import subprocess
import sys
import zipfile
from io import BytesIO

import pytest

from engine.spec import AgentSpec
from engine.workspace import Workspace
from tests.support.app_server import PROJECT
from tests.support.bench import Bench
from tests.support.stand_in import call
from tests.support.stored import in_database

# Each prints a line at the moment of interest, and then waits for one.
OPENING = """
import sys
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from engine.workspace import Workspace
from tool_library import TOOLS

def waiting(function):
    def wait_first(*arguments):
        print(flush=True)
        input()
        return function(*arguments)
    return wait_first
"""
UPLOAD = """
files = TOOLS["files"]
collections = Workspace({"files": replace(files, reader=replace(files.reader, prepare=waiting(files.reader.prepare)))}).inventory.collections
collections.add(collections.find("Mine"), "draft.log", BytesIO(b"A draft."))
"""  # noqa: E501
RESTORE = """
from engine.export import backups
backups.copy_database = waiting(backups.copy_database)
Workspace(TOOLS).backups.restore(Path(sys.argv[1]))
"""
DRAFT = hashlib.sha256(b"A draft.").hexdigest()


@pytest.fixture
def half_way():
    started = []

    def begin(code, *arguments):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        started.append(subprocess.Popen([sys.executable, "-c", OPENING + code, *arguments], cwd=PROJECT, **pipes))
        assert started[-1].stdout.readline()
        return started[-1]

    yield begin
    for process in started:
        kill(process)


def kill(process):
    with process:
        process.kill()


def on_disk(workspace):
    return {file.name for file in workspace.home.glob("files/*")}


def backed_up(workspace, target):
    with zipfile.ZipFile(workspace.backups.make(target)) as archive:
        return {name.removeprefix("files/") for name in archive.namelist() if name.startswith("files/")}


def age(workspace):
    for file in workspace.home.glob("files/*"):
        os.utime(file, (0, 0))


@pytest.mark.both_stores
def test_an_upload_is_left_alone_while_it_lives_and_cleared_once_it_is_killed(workspace, bench, half_way, tmp_path):
    kept = {bench.upload("kept.log", "Kept.").sha256}
    upload = half_way(UPLOAD)
    age(workspace)

    workspace.backups.clear_leftovers()
    workspace.inventory.collections.tidy(DRAFT)
    assert on_disk(workspace) == {*kept, DRAFT}

    kill(upload)
    if workspace.process_state.database.file:
        assert backed_up(workspace, tmp_path / "after.zip") == kept
    workspace.run_maintenance()
    assert on_disk(workspace) == kept
    assert in_database(workspace, "SELECT 1 FROM file_pieces WHERE sha256 = ?", DRAFT) == []


def test_a_killed_restore_leaves_nothing_and_a_finished_one_only_its_own(workspace, bench, half_way, tmp_path):
    other = Workspace(workspace.tools, tmp_path / "other")
    theirs, mine = Bench(other).upload("a.log", "Theirs.").sha256, bench.upload("b.log", "Mine.").sha256
    restore = half_way(RESTORE, backup := other.backups.make())

    workspace.backups.clear_leftovers()
    assert on_disk(workspace) == {mine, theirs}

    kill(restore)
    assert backed_up(workspace, tmp_path / "after.zip") == {mine}
    workspace.backups.clear_leftovers()
    assert on_disk(workspace) == {mine} and len(list(workspace.home.rglob("loopglass.db"))) == 1

    before = workspace.backups.restore(backup)
    assert on_disk(workspace) == {theirs}
    workspace.backups.restore(before)
    assert on_disk(workspace) == {mine}


def test_old_content_goes_only_if_nothing_holds_it(workspace, bench, run, tmp_path):
    collections, upload = workspace.inventory.collections, bench.upload("read.log", "Read by a run.")
    tools = [{"use": "files", "collections": ["Mine"]}]
    [written] = run(call("write_file", path="a.txt", text="Written."), "Done.", tools=tools).of("observation")
    collections.remove(bench.collection, upload)
    link = workspace.door.join(workspace.teaching.classroom.code, "", "Pupil", "here")
    members = Bench(workspace.of(workspace.door.member_with(workspace.door.enter(link)))).upload("m.log", "Theirs.")
    pinned = collections.pin_outside("p.log", BytesIO(b"Saved with an agent."))
    workspace.agents.save(AgentSpec(name="Reader", tools=[{"use": "files", "files": [pinned.model_dump()]}]))
    held = {upload.sha256, written.wrote["a.txt"], members.sha256, pinned.sha256}
    for content in (b"Forgotten.", b"Wanted again."):
        collections.pin_outside("f.log", BytesIO(content))
    for name in (foreign := "f" * 64, "cut.part"):  # The first was kept under another database.
        (workspace.home / "files" / name).write_text("Left.")
    (half_built := workspace.inventory.blobs.derived / "tables1-abc.part").mkdir(parents=True)
    age(workspace)
    about_to_run = collections.pin_outside("f.log", BytesIO(b"Wanted again.")).sha256
    (workspace.home / "files" / "growing.part").touch()

    workspace.backups.clear_leftovers()

    assert on_disk(workspace) == {*held, foreign, about_to_run, "growing.part"} and not half_built.exists()
    assert backed_up(workspace, tmp_path / "all.zip") == held


def test_a_database_that_cannot_list_its_files_is_still_backed_up_and_restored_over(workspace, bench, tmp_path):
    kept = {bench.upload("kept.log", "Kept.").sha256}
    backup = workspace.backups.make()
    in_database(workspace, "DROP TABLE lessons")

    assert backed_up(workspace, tmp_path / "damaged.zip") == kept
    workspace.backups.restore(backup)
    assert on_disk(workspace) == kept == {file.sha256 for file in bench.collection.files}
