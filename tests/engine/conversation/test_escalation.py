import pytest

from engine.conversation.escalation import hedge_in
from tests.support.roles import Asked
from tests.support.stand_in import Say, call

CHEAP, STRONG = "claude-haiku-4-5", "claude-opus-5-6"
LADDER = {"model": f"anthropic:{CHEAP}", "escalate": {"to": f"anthropic:{STRONG}"}}
TRIGGERS = {
    "hedged": [Say("I'm not sure, maybe 40.")],
    "same call three times": [call("calculator", expression="1")] * 3,
    "Two tool calls in a row failed": [call("calculator", expression="1/0"), call("calculator", expression="2/0")],
}


@pytest.mark.parametrize(("trigger", "replies"), TRIGGERS.items())
def test_a_struggle_moves_to_the_stronger_model_and_says_why(run, stand_in, trigger, replies):
    finished = run(*replies, "42", **LADDER, task="The job")
    assert [request["model"] for request in stand_in.requests] == [CHEAP] * len(replies) + [STRONG]
    assert finished.end.answer == "42"
    assert Asked(stand_in.requests[-1]).task.startswith("The job")
    moved, cost = finished.of("notice")
    assert trigger in moved.text
    assert "throughout: $" in cost.text


def test_only_the_chosen_triggers_count(run):
    finished = run("I am not sure.", **{**LADDER, "escalate": {**LADDER["escalate"], "on": ["failures"]}})
    assert (finished.end.steps, finished.notices) == (1, ["cost_comparison"])


@pytest.mark.parametrize(
    "text", ["I’m not really sure", "I don't know", "Я не уверена в этом", "我不确定答案", "嗯，不太确定"]
)
def test_hedging_is_heard(text):
    assert hedge_in(text)


@pytest.mark.parametrize("text", ["I am sure.", "May 5 might suit.", "Я уверен.", "不确定性原理", "Uncertainty is 3%."])
def test_plain_statements_are_not_hedging(text):
    assert hedge_in(text) is None


def test_a_short_budget_moves_to_the_cheaper_model(run, stand_in):
    spender = Say("", [("calculator", {"expression": "1"})], tokens=(6000, 10))
    downgrade = {"to": f"anthropic:{CHEAP}", "at": 0.5}
    finished = run(spender, "Done.", model=f"anthropic:{STRONG}", downgrade=downgrade, limits={"tokens": 10_000})
    assert [request["model"] for request in stand_in.requests] == [STRONG, CHEAP]
    assert finished.notices == ["downgraded"]
