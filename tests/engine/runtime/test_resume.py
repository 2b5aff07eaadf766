import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from engine.errors import StorageError, UserError
from tests.support.interrupt import interrupt, outline
from tests.support.stand_in import Say, call


def by_history(body):
    """Answers from the request alone, as a model does."""
    return [
        Say("Two sums.", [("double", {"value": 1}), ("double", {"value": 2})], thinking="Let me think."),
        Say(""),
        call("double", "One more.", value=3),
        Say("Done."),
    ][sum(message["role"] == "assistant" for message in body["messages"])]


def test_resuming_from_any_event_gives_the_same_run_and_repeats_nothing(run, finish, workspace, stand_in, either_model):
    used, double = [], workspace.tools["double"]
    tool = replace(double.build(None, None), function=lambda call: used.append(call.value) or call.value * 2)
    workspace.tools["double"] = replace(double, build=lambda *_: tool)
    whole = run(by_history, tools=["double"], model=either_model)
    for last in range(len(whole.events) - 1, 0, -1):
        kept = interrupt(workspace, whole.id, after=last)
        assert workspace.runs.summary(whole.id).status == "interrupted"
        used.clear()
        stand_in.requests.clear()
        again = finish(workspace.runs.resume(whole.id))
        assert outline(again.events) == outline(whole.events)
        assert len(stand_in.requests) == 4 - sum(event.type == "reply" for event in kept)
        assert len(used) == 3 - sum(event.type == "observation" for event in kept)
        assert again.end.steps == 4


def test_limits_count_what_came_before_the_interruption(run, finish, workspace):
    replies = [call("calculator", expression=str(number)) for number in range(9)]
    whole = run(*replies, limits={"steps": 3})
    interrupt(workspace, whole.id, after=5)
    end = finish(workspace.runs.resume(whole.id)).end
    assert (end.reason, end.steps) == ("step_limit", 3)


def test_the_call_that_a_killed_process_was_making_is_counted(run, finish, workspace):
    whole = run("Done.")
    interrupt(workspace, whole.id, after=2)
    again = finish(workspace.runs.resume(whole.id))
    assert again.end.tokens == whole.end.tokens + whole.of("request")[0].estimated_tokens


def test_only_an_interrupted_run_can_be_resumed(run, start, finish, workspace):
    with pytest.raises(UserError, match="has ended"):
        workspace.runs.resume(run().id)
    with pytest.raises(UserError, match="There is no run"):
        workspace.runs.resume("../nothing")
    live = start(call("hang"), tools=["hang"])
    with pytest.raises(UserError, match="still going"):
        workspace.runs.resume(live.log.run_id)
    live.stop()
    assert finish(live).end.reason == "stopped"


def test_a_run_that_loses_its_database_can_be_resumed(start, finish, workspace):
    with closing(sqlite3.connect(workspace.home / "loopglass.db")) as database:
        database.execute("CREATE TRIGGER broken AFTER INSERT ON events WHEN NEW.seq = 4 BEGIN SELECT json('{'); END")
        live = start(call("calculator", expression="1"), "Done.")
        with pytest.raises(StorageError, match="disk has room"):
            live.finished.result(30)
        database.execute("DROP TRIGGER broken")
    assert finish(workspace.runs.resume(live.log.run_id)).end.answer == "Done."
