import itertools
import threading
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.models.prices import Price
from engine.strategies import STRATEGIES
from engine.strategies.react import react
from engine.workspace import Workspace
from tests.support.app_server import wait_until
from tests.support.stand_in import Say, call, fail


def endless(length=0):
    numbers = itertools.count(1)
    return lambda body: call("calculator", "word " * length, expression=f"{next(numbers)}+1")


def test_the_step_limit_says_why_what_was_found_and_what_would_help(run, stand_in):
    end = run(endless(), limits={"steps": 3}).end
    assert (end.reason, end.answer, end.steps, len(stand_in.requests)) == ("step_limit", None, 3, 3)
    assert (end.setting, end.found) == ("limits.steps", ["1+1 → 2", "2+1 → 3", "3+1 → 4"])
    assert "3 steps" in end.why


def test_an_answer_on_the_last_step_counts(run):
    assert run(call("calculator", expression="1"), "Done.", limits={"steps": 2}).end.reason == "answered"


def test_a_call_that_cannot_fit_is_never_sent(run, stand_in):
    assert run(limits={"tokens": 20}).end.reason == "token_limit"
    assert run(limits={"cost_usd": 0}).end.reason == "cost_limit"
    assert stand_in.requests == []


def test_a_reply_cut_by_the_budget_names_that_limit(run, stand_in):
    long_answer = Say("word " * 5000)
    end = run(long_answer, limits={"tokens": 2000}).end
    assert (end.reason, end.answer, end.setting) == ("token_limit", None, "limits.tokens")
    assert stand_in.requests[0]["max_tokens"] < 2000
    assert run(long_answer, limits={"cost_usd": 0.01}).end.reason == "cost_limit"


@settings(max_examples=40)
@given(
    steps=st.integers(1, 12),
    tokens=st.integers(1, 12_000),
    cents=st.integers(0, 8),
    length=st.integers(0, 900),
    branches=st.integers(1, 4),
)
def test_no_limit_is_ever_passed(run, monkeypatch, either_model, steps, tokens, cents, length, branches):
    async def several_at_once(run, task):
        return "".join(await run.parallel({f"b{n}": lambda branch: react(branch, task) for n in range(branches)}))

    monkeypatch.setitem(STRATEGIES, "react", replace(STRATEGIES["react"], loop=several_at_once))
    limits = {"steps": steps, "tokens": tokens, "cost_usd": cents / 100}
    done = run(endless(length), limits=limits, model=either_model)
    assert done.end.reason in ("step_limit", "token_limit", "cost_limit")
    assert len(done.of("request")) == done.end.steps <= steps
    assert done.end.tokens <= tokens
    assert done.end.cost_usd <= cents / 100


def test_the_time_limit_ends_a_stream_or_a_tool(run):
    for reply in (Say("Let me see", hold=threading.Event()), call("hang")):
        end = run(reply, tools=["hang"], limits={"seconds": 0.3}).end
        assert (end.reason, end.answer, end.setting) == ("time_limit", None, "limits.seconds")


def test_stop_ends_a_stream_that_never_would(start, finish, workspace, either_model):
    live = start(Say("Half an answer", hold=threading.Event()), model=either_model)
    wait_until(lambda: any(draft.text for draft in live.log.drafts.copy().values()))
    workspace.runs.stop(live.log.run_id)
    done = finish(live)
    assert (done.end.reason, done.end.answer, done.of("reply")) == ("stopped", None, [])


def test_stop_ends_a_hanging_tool_and_keeps_what_finished(start, finish, workspace):
    live = start(Say(calls=[("hang", {}), ("calculator", {"expression": "6*7"})]), tools=["hang", "calculator"])
    wait_until(lambda: live.log.events[-1].type == "observation")
    workspace.runs.stop(live.log.run_id)
    end = finish(live).end
    assert (end.reason, end.found) == ("stopped", ["6*7 → 42"])


def test_stop_reaches_a_run_through_the_database_even_during_a_back_off(start, finish, workspace):
    live = start(fail(429, "Slow down", retry_after="60"))
    wait_until(lambda: live.log.events[-1].type == "notice")
    elsewhere = Workspace(workspace.tools).runs
    assert elsewhere.summary(live.log.run_id).status == "running"
    elsewhere.stop(live.log.run_id)
    assert finish(live).end.reason == "stopped"


def test_an_unpriced_model_costs_null_never_zero(run):
    done = run(call("calculator", expression="1"), "Done.", model="openai:my-own-model")
    assert [reply.cost_usd for reply in done.of("reply")] == [None, None]
    assert (done.end.cost_usd, done.notices) == (None, ["price_unknown"])


def test_a_persons_own_price_wins(run, workspace):
    with workspace.settings.changing() as preferences:
        preferences.prices["openai:gpt-4o-mini"] = Price(input=10, output=20)
    assert run(Say("Hi", tokens=(1000, 500)), model="openai:gpt-4o-mini").end.cost_usd == 0.02
