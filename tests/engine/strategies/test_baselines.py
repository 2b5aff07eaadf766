import pytest

from engine.agents.default_limits import fitting_limits, shortfall
from engine.agents.examples import example_agents
from engine.spec import AgentSpec
from engine.strategies import STRATEGIES
from tests.support.roles import Asked
from tests.support.stand_in import call

OPENAI = "openai:gpt-4o-mini"


def test_a_direct_answer_has_neither_tools_nor_thoughts(run, stand_in):
    finished = run("42", strategy="direct", model=OPENAI)
    assert (finished.end.answer, finished.of("thought")) == ("42", [])
    assert "tools" not in stand_in.requests[0]


def test_reason_only_thinks_without_tools(run, stand_in):
    finished = run("Thought: Six sevens.\nAnswer: 42", strategy="reason_only", model=OPENAI)
    assert (finished.end.answer, [thought.text for thought in finished.of("thought")]) == ("42", ["Six sevens."])
    assert "calculator" not in str(stand_in.requests[0])


def test_act_only_leaves_no_room_for_a_thought(run, stand_in):
    replies = '{"action": {"tool": "calculator", "args": {"expression": "6*7"}}}', '{"action": {"answer": "42"}}'
    finished = run(*replies, strategy="act_only", model=OPENAI, protocol="json")
    assert (finished.end.answer, finished.of("observation")[0].text) == ("42", "42")
    assert "thought" not in str(stand_in.requests[0]).lower()


def test_a_baseline_without_tools_runs_none(run):
    finished = run(call("calculator", expression="6*7"), "42", strategy="direct", model=OPENAI)
    assert [seen.ok for seen in finished.of("observation")] == [False]


def test_the_run_says_when_thinking_cannot_be_turned_off(run):
    assert run(strategy="direct").notices == ["always_thinks"]
    assert run(strategy="direct", model="anthropic:claude-haiku-4-5").notices == []


def test_a_strategys_prompt_can_be_replaced(run, stand_in):
    run(strategy={"use": "direct", "prompts": {"direct": "One word {only}."}})
    system = Asked(stand_in.requests[0]).system
    assert "One word {only}." in system and "at once" not in system


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_each_strategy_has_an_example_and_limits_that_fit(strategy):
    example = next(agent for agent in example_agents() if agent.strategy.use == strategy)
    assert shortfall(example.model_copy(update={"limits": fitting_limits(example)}), free=False) is None


def test_limits_that_cannot_be_enough_get_a_warning():
    agent = AgentSpec.model_validate({"name": "-", "strategy": "plan_execute", "limits": {"steps": 2}})
    assert "at least 3 steps" in shortfall(agent, free=True)
