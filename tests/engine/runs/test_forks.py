import threading

import pytest

from engine.agents.examples import FIRST_RECORDING
from engine.errors import FieldErrors, UserError
from engine.events import Response
from engine.runs.forks import Edit
from engine.values.event_parts import Subtask, Written
from engine.workspace import Workspace
from tests.support.app_server import wait_until
from tests.support.roles import Asked, cast, plan
from tests.support.stand_in import Say, call

SUMS = [Say("", [("calculator", {"expression": f"{n}+{n}"})], thinking="Signed.") for n in (1, 2, 3)]


@pytest.fixture
def fork(workspace, finish, stand_in):
    def forked(original, event, *replies, **edit):
        stand_in.requests.clear()
        if replies:
            stand_in.script(*replies)
        return finish(workspace.runs.fork(original.id, Edit(event.seq, **edit)))

    return forked


def test_an_edited_observation_is_run_on_from_and_nothing_is_paid_twice(run, fork, workspace, stand_in, either_model):
    original = run(*SUMS, "Six.", model=either_model)
    edited = original.of("observation")[1]

    forked = fork(original, edited, "Ninety-nine.", text="99")

    new = forked.events[edited.seq - 1]
    assert (new.text, new.was, new.altered, forked.events[0].parent) == ("99", "4", "edited", original.id)
    assert (len(stand_in.requests), Asked(stand_in.requests[0]).last) == (1, "99")
    assert (forked.end.answer, forked.end.steps) == ("Ninety-nine.", 3)
    assert forked.end.cost_usd == pytest.approx(forked.of("reply")[-1].cost_usd)
    assert workspace.runs.events(original.id) == original.events


def test_edited_arguments_are_really_used_and_signed_thinking_is_left_behind(run, fork, stand_in):
    original = run(*SUMS, "Six.")

    forked = fork(original, original.of("action")[1], "Done.", args={"expression": "6*7"})

    assert [seen.text for seen in forked.of("observation")] == ["2", "42"]
    [message] = stand_in.requests[0]["messages"]
    assert ("calculator(6*7) gave: 42" in message["content"], "2+2" in message["content"]) == (True, False)


@pytest.mark.parametrize("strategy", ["react", "reflexion"])
def test_the_model_and_instructions_change_from_a_step_on_and_again_in_a_fork_of_the_fork(
    run, fork, stand_in, strategy
):
    script = cast(worker=[*SUMS, "Six."], critic={"passed": True, "feedback": "Fine."})
    original = run(script, instructions="Be brief.", strategy=strategy)

    first = fork(original, original.of("request")[1], text="Be kind.")
    assert {Asked(body).system[:8] for body in stand_in.requests} == {"Be kind."}
    second = fork(first, first.of("request")[1], model="openai:gpt-4o-mini")

    assert {(body["model"], Asked(body).system[:8]) for body in stand_in.requests} == {("gpt-4o-mini", "Be kind.")}
    assert "calculator(1+1) gave: 2" in Asked(stand_in.requests[0]).task
    assert second.end.answer == "Six."


def test_a_sibling_that_finished_later_is_copied_and_what_depends_on_the_edit_runs_again(start, finish, fork, stand_in):
    slow = Say("B is done.", hold=threading.Event())

    def worker(asked):
        if asked.task.startswith("b"):
            return slow
        return call("calculator", expression="1+1") if asked.task == "a" and not asked.turn else f"Saw {asked.last}"

    live = start(cast(planner=plan("a", "b", ("c", 1)), worker=worker), strategy="plan_execute")
    wait_until(lambda: any(event.path == "subtask/3" for event in live.log.events))
    slow.hold.set()
    original = finish(live)

    forked = fork(original, original.of("observation")[0], text="99")

    assert [Asked(body).task[0] for body in stand_in.requests] == ["a", "c", "A"]
    assert all(words in Asked(stand_in.requests[-1]).task for words in ("Saw 99", "B is done."))
    assert [request.step for request in forked.of("request")] == list(range(1, 7))


def test_a_plan_can_be_changed_but_not_broken(run, fork, stand_in):
    original = run(cast(planner=plan("a", "b")), strategy="plan_execute")
    with pytest.raises(UserError, match="depends on 9"):
        fork(original, original.of("plan")[0], plan=[Subtask(id=1, task="x", depends_on=[9])])

    fork(original, original.of("plan")[0], plan=[Subtask(id=7, task="x")])

    assert [Asked(body).role for body in stand_in.requests] == ["worker", "writer"]
    assert Asked(stand_in.requests[0]).task == "x"


def test_copied_steps_count_toward_the_limits(run, fork, stand_in):
    original = run(*SUMS, limits={"steps": 3})

    assert fork(original, original.of("observation")[1], text="9").end.reason == "step_limit"
    assert len(stand_in.requests) == 1


def test_a_bad_edit_is_refused_and_stores_nothing(run, fork, workspace):
    original = run(call("search_docs", query="a"), call("nothing"), "Done.", tools=["search_docs"])
    search, invented = original.of("action")

    with pytest.raises(FieldErrors) as refusal:
        fork(original, search, args={"query": "", "colour": "red"})
    with pytest.raises(UserError, match="no tool called “nothing”"):
        fork(original, invented, args={})
    with pytest.raises(UserError, match="is of type reply"):
        fork(original, original.of("reply")[0], text="x")
    with pytest.raises(UserError, match="Nothing was changed"):
        fork(original, original.of("request")[0])

    assert (set(refusal.value.problems), len(workspace.history.newest(9))) == ({"query", "colour"}, 1)


def test_a_fork_whose_tool_or_file_is_gone_says_which(run, bench, workspace):
    upload = bench.upload("guide.txt", "Leave is 25 days.")
    original = run(call("double", value=1), "Done.", tools=["double", {"use": "search_docs", "collections": ["Mine"]}])
    edit, tools = Edit(original.of("observation")[0].seq, text="3"), dict(workspace.tools)
    del tools["double"]

    with pytest.raises(UserError, match="no tool called “double”"):
        Workspace(tools).runs.fork(original.id, edit)
    workspace.inventory.blobs.erase(upload.sha256)
    with pytest.raises(UserError, match=r"“guide\.txt” is no longer here"):
        workspace.runs.fork(original.id, edit)


def test_deleting_a_run_leaves_its_fork_whole_and_frees_files_with_the_last(run, fork, bench, workspace):
    upload = bench.upload("guide.txt", "Leave is 25 days.")
    original = run(call("search_docs", query="leave"), "Done.", tools=[{"use": "search_docs", "collections": ["Mine"]}])
    forked = fork(original, original.of("observation")[0], text="30")
    bench.inventory.collections.remove(bench.collection, upload)

    workspace.runs.delete(original.id)

    assert workspace.runs.events(forked.id) == forked.events
    again = fork(forked, forked.of("action")[0], args={"query": "days"})
    assert "25 days" in again.of("observation")[0].text
    for finished in (forked, again):
        workspace.runs.delete(finished.id)
    assert (workspace.history.newest(9), bench.inventory.blobs.path(upload.sha256).exists()) == ([], False)


def test_a_recording_can_be_taken_over_with_no_model_at_all(workspace, finish):
    last = [event for event in workspace.runs.events(FIRST_RECORDING) if event.type == "request"][-1]

    live = workspace.runs.fork(FIRST_RECORDING, Edit(last.seq, model="human"))

    [question] = wait_until(lambda: workspace.runs.questions(live.log.run_id))
    assert "178.32" in str(question.step.request.added)
    workspace.runs.respond(live.log.run_id, Response(path=question.path, written=Written(answer="Up.")))
    assert finish(live).end.answer == "Up."
