"""Questions for the person, and follow-ups from them."""

import pytest

from engine.errors import UserError
from engine.events import Response
from tests.support.app_server import wait_until
from tests.support.interrupt import interrupt
from tests.support.roles import Asked, cast, plan
from tests.support.stand_in import call


@pytest.fixture
def answer(workspace):
    def respond(run_id, **said):
        wait_until(lambda: workspace.runs.summary(run_id).status == "waiting")
        question = workspace.runs.questions(run_id)[0]
        workspace.runs.respond(run_id, Response(path=question.path, **said))
        return question

    return respond


def test_an_unsure_agent_asks_and_waits(start, finish, answer, workspace):
    live = start(call("ask_person", question="Which city?"), "Done.", ask_me=True)
    with pytest.raises(UserError, match="empty"):
        answer(live.log.run_id, text=" ")
    assert not live.log.clock.ticking
    question = answer(live.log.run_id, text="Oslo")
    assert (question.text, finish(live).of("observation")[0].text) == ("Which city?", "Oslo")
    with pytest.raises(UserError, match="answered already"):
        workspace.runs.respond(live.log.run_id, Response(path=question.path, text="Rome"))


def test_a_stuck_agent_asks_for_advice(start, finish, answer, stand_in):
    script = cast(worker=lambda asked: "Done." if "Just stop" in asked.task else call("calculator", expression="1"))
    live = start(script, ask_me=True)
    answer(live.log.run_id, text="Just stop")
    assert finish(live).end.answer == "Done."
    live = start(script, ask_me=True)
    answer(live.log.run_id, declined=True)
    assert finish(live).end.reason == "stuck"


def test_a_waiting_run_can_be_stopped(start, finish, workspace):
    live = start(call("ask_person", question="Which city?"), ask_me=True)
    wait_until(lambda: workspace.runs.questions(live.log.run_id))
    workspace.runs.stop(live.log.run_id)
    assert finish(live).end.reason == "stopped"
    assert workspace.runs.questions(live.log.run_id) == []


def test_an_answer_is_not_asked_for_twice(start, finish, answer, workspace):
    live = start(call("ask_person", question="Which city?"), "Done.", ask_me=True)
    answer(live.log.run_id, text="Oslo")
    interrupt(workspace, live.log.run_id, after=finish(live).of("response")[0].seq)
    assert finish(workspace.runs.resume(live.log.run_id)).of("observation")[0].text == "Oslo"


@pytest.mark.parametrize("strategy", ["react", "plan_execute", "direct"])
def test_a_follow_up_remembers_the_conversation(run, finish, workspace, stand_in, strategy, either_model):
    script = cast(planner=plan("Look"), worker="It is Paris.", writer="It is Paris.")
    first = run(script, task="The capital of France?", strategy=strategy, model=either_model)
    stand_in.requests.clear()
    second = finish(workspace.runs.start(first.events[0].agent, "And its river?", after=first.id))
    sent = str(stand_in.requests[0]["messages"])
    assert "capital of France" in sent and "It is Paris." in sent and "its river" in Asked(stand_in.requests[0]).last
    assert (second.events[0].parent, second.end.reason) == (first.id, "answered")


def test_a_run_without_an_answer_cannot_be_followed_up(run, workspace):
    first = run(call("calculator", expression="1"), limits={"steps": 1})
    with pytest.raises(UserError, match="nothing to follow up"):
        workspace.runs.start(first.events[0].agent, "And?", after=first.id)
