"""Limits and caps count all that is billed, and refuse what they cannot count."""

import threading

import pytest

from engine.errors import CapReached, UserError
from engine.models.prices import Price
from engine.spec import AgentSpec
from engine.test_sets.cases import Case
from tests.support.app_server import wait_until
from tests.support.stand_in import Say, call, fail

UNPRICED = "openai:a-model-with-no-price"


def set_cap(workspace, dollars):
    with workspace.settings.changing() as preferences:
        preferences.daily_cap = dollars


def test_replies_that_break_off_count_toward_the_token_limit(run, stand_in, either_model):
    def three_in_four_break_off(body):
        number = len(stand_in.requests)
        return Say("word " * 300, break_off=True) if number % 4 else call("calculator", expression=f"{number}+1")

    done = run(three_in_four_break_off, model=either_model, task="word " * 1500, limits={"tokens": 20_000, "steps": 50})
    assert done.end.reason == "token_limit"
    assert len(stand_in.requests) * 1500 < done.end.tokens <= 20_000
    lost = [notice for notice in done.of("notice") if notice.lost]
    assert len(lost) == len(stand_in.requests) - len(done.of("reply"))
    assert all("estimate" in notice.text for notice in lost)


def test_the_run_and_the_day_count_the_same_loss(workspace, run):
    done = run(Say("Well", break_off=True), "Done.")
    assert done.end.cost_usd > done.of("reply")[0].cost_usd
    assert workspace.spending.today() == pytest.approx(done.end.cost_usd)


def test_a_request_that_was_turned_away_costs_nothing(run):
    done = run(fail(529, "Overloaded"), fail(429, "Slow down"), "Done.")
    assert (done.notices, done.end.cost_usd) == (["retry", "retry"], done.of("reply")[0].cost_usd)


def test_a_daily_cap_refuses_a_model_with_no_price_until_it_has_one(workspace, run, stand_in):
    set_cap(workspace, 5)
    with pytest.raises(UserError, match=r"no known price.*Enter its price"):
        run(model=UNPRICED)
    assert stand_in.requests == []
    with workspace.settings.changing() as preferences:
        preferences.prices[UNPRICED] = Price(input=0, output=0)
    assert run(model=UNPRICED).end.answer == "Done."


def test_a_budget_refuses_a_model_with_no_price_before_anything_is_stored(workspace, stand_in):
    tests = workspace.tests
    tests.add(set_id := tests.create("Set"), [Case(task="A task", expected="Done")])
    plan = tests.plan(tests.get(set_id), [(AgentSpec(name="Test", model=UNPRICED), None)])
    with pytest.raises(UserError, match="no known price, so the total budget"):
        tests.start(set_id, plan, 0.0001)
    assert (tests.batches(set_id), stand_in.requests) == ({}, [])


@pytest.mark.parametrize("left", [0, 0.00001], ids=["spent", "too little for a step"])
def test_a_run_stays_resumable_under_a_spent_cap(workspace, start, finish, stand_in, left):
    live = start(call("calculator", expression="1+1"), Say("Hm", hold=threading.Event()), "Done.")
    wait_until(lambda: len(stand_in.requests) == 2)
    live.let_go()
    set_cap(workspace, workspace.spending.today() + left)
    with pytest.raises(CapReached, match="today's spending cap"):
        workspace.runs.resume(live.id).finished.result(30)
    wait_until(lambda: workspace.runs.summary(live.id).status == "interrupted")

    set_cap(workspace, None)
    done = finish(workspace.runs.resume(live.id))
    assert (done.end.answer, done.notices.count("lost_reply")) == ("Done.", 1)
