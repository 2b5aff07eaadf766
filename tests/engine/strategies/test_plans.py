import threading

import pytest

from engine.errors import UserError
from engine.events import Response
from engine.values.event_parts import Subtask
from tests.support.app_server import wait_until
from tests.support.roles import asked_of, cast, plan
from tests.support.stand_in import Say


def echo(asked):
    name = asked.task.split()[0]
    return "FAILED: no such place" if name == "Oslo" else f"<{name}>"


def outcomes(finished):
    return {end.path: end.status for end in finished.of("section_end") if end.path.startswith("subtask")}


def test_a_subtask_sees_only_what_it_depends_on(run, stand_in, either_model):
    script = cast(planner=plan("Paris", "Rome", ("Double it", 1)), worker=echo)
    finished = run(script, strategy="plan_execute", model=either_model, task="The whole job")
    assert (finished.end.answer, finished.end.steps) == ("The answer.", 5)
    last = next(asked.task for asked in asked_of(stand_in, "worker") if asked.task.startswith("Double"))
    assert "<Paris>" in last and "Rome" not in last and "whole job" not in last
    assert all(result in asked_of(stand_in, "writer")[0].task for result in ("<Paris>", "<Rome>", "<Double>"))


def test_independent_subtasks_run_at_the_same_time(run):
    together = threading.Barrier(8)
    script = cast(planner=plan(*"abcdefgh"), worker=lambda asked: str(together.wait(10)))
    assert set(outcomes(run(script, strategy="plan_execute")).values()) == {"done"}


def test_a_failure_skips_what_depends_on_it(run, stand_in):
    script = cast(planner=plan("Oslo", "Rome", ("Add", 1, 2), ("Halve", 3)), worker=echo)
    finished = run(script, strategy="plan_execute")
    assert [outcomes(finished)[f"subtask/{n}"] for n in (1, 2, 3, 4)] == ["failed", "done", "skipped", "skipped"]
    assert "no such place" in asked_of(stand_in, "writer")[0].task


def test_planner_and_subtasks_can_use_different_models(run, stand_in):
    strategy = {"use": "plan_execute", "executor_model": "openai:gpt-4o-mini"}
    run(cast(planner=plan("Paris")), strategy=strategy)
    assert [request["model"] for request in stand_in.requests] == [
        "claude-sonnet-5-6",
        "gpt-4o-mini",
        "claude-sonnet-5-6",
    ]


BAD_PLANS = {
    "in a circle: ": plan(("a", 2), ("b", 1)),
    "depends on 7": plan(("a", 7)),
    "not one complete JSON object": '{"steps": [{"id": 1',
    "The plan is empty": plan(),
    "have the id 1": {"steps": [{"id": 1, "task": "a"}, {"id": 1, "task": "b"}]},
    "the most is 20": plan(*map(str, range(21))),
}


@pytest.mark.parametrize(("reason", "bad"), BAD_PLANS.items(), ids=range(len(BAD_PLANS)))
def test_a_bad_plan_goes_back_with_the_reason_twice_at_most(run, stand_in, reason, bad):
    assert run(cast(planner=[bad, plan("Paris")]), strategy="plan_execute").end.reason == "answered"
    assert reason in asked_of(stand_in, "planner")[1].last
    end = run(cast(planner=bad), strategy="plan_execute").end
    assert (end.reason, end.steps) == ("stuck", 3)
    assert "planner" in end.why and reason in end.why


@pytest.fixture
def reviewing(start, workspace):
    live = start(cast(planner=plan("Paris", "Rome"), worker=echo), strategy={"use": "plan_execute", "review": True})
    wait_until(lambda: workspace.runs.questions(live.log.run_id))
    return live, lambda **said: workspace.runs.respond(live.log.run_id, Response(path="approval/question", **said))


def test_the_person_can_edit_the_plan(reviewing, finish, stand_in):
    live, respond = reviewing
    with pytest.raises(UserError, match="in a circle"):
        respond(plan=[Subtask(id=1, task="Paris", depends_on=[1])])
    assert len(stand_in.requests) == 1
    respond(plan=[Subtask(id=1, task="Paris"), Subtask(id=3, task="Bern")])
    theirs = finish(live).of("plan")[-1]
    assert (theirs.by, theirs.added, [step.task for step in theirs.dropped]) == ("person", [3], ["Rome"])
    assert {asked.task for asked in asked_of(stand_in, "worker")} == {"Paris", "Bern"}


def test_the_person_can_reject_the_plan(reviewing, finish):
    live, respond = reviewing
    respond(declined=True)
    assert (finish(live).end.reason, finish(live).end.steps) == ("rejected", 1)


def test_replanning_keeps_finished_work_and_shows_what_changed(run, stand_in):
    first = plan("Paris", "Oslo", ("Add them", 1, 2))
    second = plan("Paris", "Bergen", ("Sum them", 1, 2))
    finished = run(cast(planner=[first, second, plan()], worker=echo), strategy="replan")
    new = finished.of("plan")[1]
    assert [(step.task, step.depends_on) for step in new.steps] == [("Bergen", []), ("Sum them", [1, 4])]
    assert (new.added, [step.task for step in new.dropped]) == ([4, 5], ["Add them"])
    assert sorted(asked.task.split()[0] for asked in asked_of(stand_in, "worker")) == ["Bergen", "Oslo", "Paris", "Sum"]
    assert finished.end.reason == "answered"


def test_a_failure_brings_the_review_forward(run, stand_in):
    script = cast(planner=[plan("Oslo", ("Paris", 1), "Rome", ("Bern", 3)), plan("Nice"), plan()], worker=echo)
    finished = run(script, strategy={"use": "replan", "review_every": 10})
    assert "no such place" in asked_of(stand_in, "planner")[1].task
    assert [step.task for step in finished.of("plan")[1].steps] == ["Nice"]
    assert finished.end.reason == "answered"


def test_a_plan_that_never_ends_is_cut_short(run):
    script = cast(planner=lambda asked: plan(f"Look at {len(asked.task)}"), worker=Say("Seen."))
    finished = run(script, strategy={"use": "replan", "review_every": 1, "most_reviews": 2})
    assert (finished.end.reason, len(finished.of("plan"))) == ("answered", 3)


def test_a_failed_subtask_is_not_tried_again_in_the_same_words(run, stand_in):
    finished = run(cast(planner=plan("Paris", "Oslo"), worker=echo), strategy="replan")
    assert (finished.end.reason, len(asked_of(stand_in, "worker"))) == ("answered", 2)


def test_a_new_subtask_never_takes_the_number_of_one_that_the_person_removed(start, finish, workspace):
    script = cast(planner=[plan("Oslo", "Rome"), plan("Bergen"), plan()], worker=echo)
    live = start(script, strategy={"use": "replan", "review": True})
    wait_until(lambda: workspace.runs.questions(live.log.run_id))
    workspace.runs.respond(live.log.run_id, Response(path="approval/question", plan=[Subtask(id=1, task="Oslo")]))
    assert finish(live).of("plan")[2].added == [3]
