from tests.support.roles import asked_of, cast, verdict
from tests.support.stand_in import call


def test_lessons_go_into_the_next_attempt(run, stand_in, either_model):
    worker = [call("calculator", expression="6*7"), "42 dollars", "42 euros"]
    script = cast(worker=worker, critic=[verdict(False, "Wrong currency."), verdict(True)])
    finished = run(script, strategy={"use": "reflexion", "criteria": "It is in euros."}, model=either_model)
    assert finished.end.answer == "42 euros"
    assert "Wrong currency." in asked_of(stand_in, "worker")[-1].task
    critic = asked_of(stand_in, "critic")[0]
    assert "It is in euros." in critic.system and "6*7" in critic.task and "42 dollars" in critic.task


def test_the_word_pass_does_not_pass_an_attempt(run):
    script = cast(worker=["First", "Second", "Third"], critic=verdict(False, "This does not PASS."))
    end = run(script, strategy="reflexion").end
    assert (end.reason, end.answer, end.not_accepted, end.steps) == ("rejected", None, "Third", 6)


def test_a_critic_that_gives_no_verdict_ends_the_run(run):
    end = run(cast(critic="PASS"), strategy="reflexion").end
    assert (end.reason, end.steps) == ("stuck", 4)
    assert "critic" in end.why


def test_an_attempt_that_gets_stuck_never_passes(run):
    script = cast(worker=call("calculator", expression="1"), critic=verdict(True))
    end = run(script, strategy={"use": "reflexion", "attempts": 2, "steps_each": 2}).end
    assert (end.reason, end.not_accepted) == ("rejected", None)


def test_the_critic_can_be_another_model(run, stand_in):
    run(cast(critic=verdict(True)), strategy={"use": "reflexion", "critic_model": "openai:gpt-4o-mini"})
    assert [request["model"] for request in stand_in.requests] == ["claude-sonnet-5-6", "gpt-4o-mini"]
