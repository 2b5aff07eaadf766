"""Workers, on a real PostgreSQL. Each has a home of its own, as on another machine."""

import json
import signal
import threading
from collections import Counter

import pytest

from engine.errors import StorageError, UserError
from engine.events import Response
from engine.export.sqlite_to_postgres import copy_home
from engine.spec import AgentSpec
from engine.test_sets.cases import Case
from engine.workspace import Workspace
from tests.support.app_server import Worker, loopglass, wait_until
from tests.support.bench import Bench
from tests.support.roles import Asked
from tests.support.stand_in import Say, call
from tool_library import TOOLS

SUMS = AgentSpec(name="Sums", tools=["calculator"])


@pytest.fixture
def server(on_postgres, stand_in):
    return Workspace(TOOLS, where="queue")


@pytest.fixture
def new_worker(server, tmp_path):
    workers = []

    def started(*arguments):
        workers.append(Worker(*arguments, LOOPGLASS_HOME=str(tmp_path / f"worker {len(workers)}")))
        return workers[-1]

    yield started
    for worker in workers:
        worker.stop(kill=True)
        assert "Traceback" not in worker.output, worker.output


def ended(space, run_id):
    wait_until(lambda: space.runs.events(run_id)[-1].type == "end", 60)
    return space.runs.events(run_id)


def held_at_step_two(stand_in):
    hold = threading.Event()
    stand_in.script(
        lambda body: Say("Nearly there", hold=hold) if Asked(body).turn else call("calculator", expression="6*7")
    )
    return hold


def test_runs_wait_in_turns_and_a_worker_brings_files_drafts_approvals_stop_and_tests(server, new_worker, stand_in):
    door, runs = server.door, server.runs
    ada, bo = (
        server.of(door.member_with(door.enter(door.join(server.teaching.classroom.code, "", n, "")))) for n in "AB"
    )
    queued = [(space, space.runs.start(SUMS, "Wait").id) for space in (ada, ada, bo)]
    assert [space.watch(id).place_in_queue() for space, id in queued] == [1, 3, 2]
    ada.runs.stop(queued[1][1])
    new_worker("--concurrency", "1")
    assert [ended(*run)[-1].reason for run in queued] == ["answered", "stopped", "answered"]

    Bench(ada).upload("notes.txt", "Привет")
    filer = AgentSpec(name="Filer", tools=[{"use": "files", "collections": ["Mine"]}])
    stand_in.script(call("read_file", path="notes.txt"), call("write_file", path="out.txt", text="Пока"), "Done.")
    read, wrote = (event for event in ended(ada, ada.runs.start(filer, "Copy").id) if event.type == "observation")
    assert ("Привет" in read.text, ada.inventory.blobs.path(wrote.wrote["out.txt"]).read_text("utf-8")) == (
        True,
        "Пока",
    )

    held_at_step_two(stand_in)
    asking = runs.start(AgentSpec(name="Asks", tools=[{"use": "calculator", "approval": True}]), "Go").id
    [question] = wait_until(lambda: runs.questions(asking))
    watch = server.watch(runs.start(SUMS, "Behind it").id)  # The one place is free once the first only waits.
    with watch.heard_by(lambda: None):
        wait_until(lambda: "Nearly there" in str(watch.live_snapshot()))
    runs.stop(watch.id)
    assert ended(server, watch.id)[-1].reason == "stopped"
    stand_in.script("It is 42.")
    runs.respond(asking, Response(path=question.path))
    assert [event.text for event in ended(server, asking) if event.type in ("observation", "notice")] == ["42"]

    server.tests.add(set_id := server.tests.create("Set"), [Case(task=task, expected="42") for task in "ab"])
    batch = server.tests.start(set_id, server.tests.plan(server.tests.get(set_id), [(SUMS, None)]), 1)
    wait_until(lambda: not server.tests.is_going(batch.id))
    assert [cell.passed for cell in server.tests.batch(batch.id).cells.values()] == [True, True]

    followed = loopglass("run", "Maths helper", "Multiply", "--queue", "--json")
    assert (followed.returncode, json.loads(followed.stdout.splitlines()[-1])["answer"]) == (0, "It is 42.")


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="a process cannot be frozen here")
def test_runs_of_a_dead_and_of_a_frozen_worker_resume_elsewhere_and_the_late_one_cannot_write(
    server, new_worker, stand_in
):
    hold, ids = held_at_step_two(stand_in), [server.runs.start(SUMS, task).id for task in ("One", "Two")]
    dead, frozen = new_worker("--concurrency", "1"), new_worker("--concurrency", "1")
    wait_until(lambda: len(stand_in.requests) == 4, 60)
    dead.stop(kill=True)
    frozen.process.send_signal(signal.SIGSTOP)
    hold.set()  # The frozen one's reply is waiting for it.
    second_hold = held_at_step_two(stand_in)
    new_worker()
    wait_until(lambda: len(stand_in.requests) == 6, 60)
    frozen.process.send_signal(signal.SIGCONT)
    wait_until(lambda: "taken this over" in frozen.output)
    assert {server.runs.events(id)[-1].type for id in ids} == {"notice"}
    second_hold.set()
    for events in (ended(server, id) for id in ids):
        assert (events[-1].reason, Counter(event.type for event in events)["reply"]) == ("answered", 2)
    assert Counter(Asked(body).turn for body in stand_in.requests) == {0: 2, 1: 4}  # No logged call was made again.


def test_a_database_that_goes_away_is_named_and_runs_go_on_when_it_is_back(
    server, new_worker, stand_in, postgres_server
):
    hold, worker = held_at_step_two(stand_in), new_worker()
    run_id = server.runs.start(SUMS, "Go").id
    wait_until(lambda: len(stand_in.requests) == 2, 60)
    postgres_server.stop()
    try:
        hold.set()
        with pytest.raises(StorageError, match=r"The database is not answering.*What was saved is safe"):
            server.agents.save(SUMS)
        wait_until(lambda: "was interrupted" in worker.output)
    finally:
        postgres_server.start()
    assert ended(server, run_id)[-1].reason == "answered"
    assert [Asked(body).turn for body in stand_in.requests] == [0, 1, 1]


def test_a_home_is_copied_whole_and_only_into_an_empty_database(workspace, bench, run, request, tmp_path):
    upload, saved = bench.upload("notes.txt", "Leave is 20 days."), workspace.agents.save(SUMS)
    workspace.inventory.connections.allow("localhost:1")
    finished, code = run(call("calculator", expression="1+1"), "Two\0."), workspace.teaching.classroom.code
    request.getfixturevalue("on_postgres")
    assert copy_home(workspace.home)["runs"] == 1

    moved = Workspace(TOOLS, tmp_path / "another machine")
    assert (moved.agents.saved(), moved.runs.events(finished.id)) == ([saved], finished.events)
    assert (moved.inventory.connections.services.allowed_hosts, moved.teaching.classroom.code) == (
        ["localhost:1"],
        code,
    )
    assert moved.inventory.blobs.path(upload.sha256).read_text() == "Leave is 20 days."
    with pytest.raises(UserError, match="in use already"):
        copy_home(workspace.home)
    assert moved.agents.saved() == [saved]
