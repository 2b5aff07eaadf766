"""`loopglass check`, against the stand-in."""

import json
from dataclasses import replace

import pytest

from cli.main import main
from engine.strategies import STRATEGIES
from engine.strategies.base import SmokeTest
from tests.support.roles import cast, plan, verdict
from tests.support.stand_in import Raw, Say, call, fail

SUM = call("calculator", expression="4871 * 362")


def able():
    def work(asked):
        if "17 + 25" in asked.task:
            return "Answer: 42"
        return SUM if asked.body.get("tools") and not asked.turn else "It is 1,763,302."

    return cast(
        worker=work,
        writer=work,
        planner=lambda asked: plan() if "reviewing a plan" in asked.system else plan("Work out 4871 * 362."),
        critic=verdict(True),
        proposer=lambda asked: {"idea": f"Multiply, in way {len(asked.task)}."},
        scorer={"score": 8},
        router={"reason": "It is a sum.", "route": "Other"},
    )


@pytest.fixture
def check(workspace, stand_in, capsys):
    def checked(*arguments):
        status = main(["check", "--json", *arguments])
        *findings, totals = map(json.loads, capsys.readouterr().out.splitlines())
        return status, findings, totals

    return checked


def test_every_strategy_passes_on_a_provider_that_works(check, stand_in, workspace, either_model):
    stand_in.script(able())

    status, findings, totals = check("--model", either_model)

    assert {finding["strategy"]: finding["status"] for finding in findings} == dict.fromkeys(STRATEGIES, "pass")
    assert (status, totals["pass"]) == (0, len(STRATEGIES))
    assert 0 < totals["cost_usd"] == pytest.approx(workspace.spending.today())


@pytest.mark.parametrize(
    ("replies", "status", "verdict", "words"),
    [
        ([SUM, "It is 7."], 0, "wrong", "the right answer is 1763302"),
        (["1763302"], 1, "fail", "called no tool"),
        ([Say(calls=[("calculator", "{oops")]), "1763302"], 1, "fail", "No tool call could be carried out"),
        ([Say("No.", stop="refusal")], 1, "fail", "refused"),
        (
            [SUM, Raw(b'{"choices": [{"message": {"content": "1763302"}, "finish_reason": "stop"}]}')],
            1,
            "fail",
            "counts",
        ),
    ],
)
def test_a_failure_is_told_from_a_wrong_answer(check, stand_in, replies, status, verdict, words):
    stand_in.script(*replies)

    ended, [finding], _ = check("--model", "openai:gpt-4o-mini", "--strategy", "react")

    assert (ended, finding["status"], words in finding["why"], bool(finding["advice"])) == (status, verdict, True, True)


@pytest.mark.parametrize("refusal", [fail(401, "Bad key"), fail(404, "Not found"), Raw(b"<html>")])
def test_a_wrong_key_or_address_ends_the_check_at_once(check, stand_in, refusal):
    stand_in.script(refusal)

    status, _, totals = check()

    assert (status, totals["fail"], totals["skipped"], len(stand_in.requests)) == (1, 1, len(STRATEGIES) - 1, 1)


def test_a_strategy_is_tried_on_the_task_and_options_that_it_declares(check, stand_in, workspace, monkeypatch):
    own = SmokeTest({"prompts": {"direct": "Name the city."}}, ("What is the capital of Peru?", "Lima"))
    monkeypatch.setitem(STRATEGIES, "direct", replace(STRATEGIES["direct"], smoke_test=own))
    stand_in.script("Lima")

    _, [finding], _ = check("--strategy", "direct")

    start = workspace.runs.events(finding["run"])[0]
    assert (finding["status"], start.task) == ("pass", "What is the capital of Peru?")
    assert start.agent.strategy.options == own.options


def test_a_rejected_request_does_not_end_the_check(check, stand_in):
    stand_in.script(fail(400, "Odd schema"), able())

    _, findings, _ = check("--strategy", "plan_execute", "--strategy", "react")

    assert [finding["status"] for finding in findings] == ["fail", "pass"]


def test_the_budget_covers_all_runs_together(check, stand_in):
    stand_in.script(Say("42", tokens=(100, 900)))

    status, findings, totals = check("--budget", "0.02")

    assert (status, findings[0]["status"], findings[-1]["status"]) == (1, "pass", "skipped")
    assert "The budget ran out." in [finding["why"] for finding in findings]
    assert totals["cost_usd"] <= 0.02


def test_the_report_names_a_cheap_model_the_next_step_and_the_run(workspace, stand_in, capsys):
    stand_in.script(fail(401, "Bad key"))

    assert main(["check"]) == 1

    out, err = capsys.readouterr()
    assert "$0.25 at most. For less, add: --model anthropic:claude-haiku-5-5" in err
    assert (out.split()[:2], "Paste a valid key" in out) == (["FAIL", "direct"], True)
    assert workspace.runs.summary(out.splitlines()[0].split()[-1]).status == "error"


def test_a_model_with_no_price_is_tried_only_on_this_computer(check, stand_in, monkeypatch, capsys):
    stand_in.script("42")
    status, _, totals = check("--model", "openai:gemma", "--strategy", "direct")
    assert (status, totals["cost_usd"]) == (0, None)

    monkeypatch.setattr("cli.check.on_this_computer", lambda url: False)
    assert (main(["check", "--model", "openai:gemma"]), len(stand_in.requests)) == (2, 1)
    assert "no budget could hold" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("argument", "words"),
    [
        ("--budget=nan", "--budget should be"),
        ("--strategy=reakt", "no strategy called"),
        ("--model=gpt", "is not a model"),
        ("--model=human", "answers by itself"),
        ("--model=anthropic:claude-haiku-5-5", "needs an API key"),
        ("--model=local", "Add --yes"),
    ],
)
def test_bad_input_is_refused(workspace, capsys, argument, words):
    assert (main(["check", argument]), words in capsys.readouterr().err) == (2, True)
