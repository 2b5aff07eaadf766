"""An exported script makes the requests that Loopglass makes, and keeps to its limits."""

import ast
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.agents.examples import example_agents
from engine.errors import UserError
from engine.spec import AgentSpec
from engine.strategies import STRATEGIES
from python_export.literals import assignment
from python_export.script import Script
from tests.conftest import MODELS
from tests.support.roles import cast, plan, verdict
from tests.support.stand_in import KEY, Say, call, fail
from tool_library import TOOLS

ADD = call("calculator", expression="6*7")


def work(asked):
    return ADD if asked.body.get("tools") and not asked.turn else f"Answer: It is {asked.last[:9]}"


def everyone(**roles):
    usual = {
        "planner": lambda asked: plan() if "Finished:" in asked.task else plan("A", ("B", 1)),
        "critic": [verdict(False, "Add 1."), verdict(True)],
        "router": {"reason": "It is a sum.", "route": "Other"},
        "proposer": lambda asked: {"idea": asked.task[-60:]},
        "scorer": lambda asked: {"score": len(asked.task) % 11},
        "voter": {"best": 2},
        "worker": work,
    }
    return [cast(**usual | roles)]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_makes_the_same_requests(both_ways, strategy, model):
    exported = both_ways(everyone, strategy=strategy, tools=["calculator"], model=MODELS[model])

    assert exported.end.reason == "answered"
    assert exported.script.libraries() == ["anthropic" if model == "claude" else "openai"]


STAGES = ["Maths helper", {"name": "Check", "instructions": "Check it.", "send_back_to": 1}]


@pytest.mark.parametrize(
    "strategy",
    [
        {"use": "pipeline", "stages": STAGES},
        {"use": "router", "routes": ["Maths helper", {"name": "Other"}], "router_model": MODELS["openai"]},
        {"use": "tree_of_thoughts", "evaluate": "vote"},
        {"use": "reflexion", "attempts": 1},
    ],
    ids=lambda strategy: strategy["use"],
)
def test_so_do_their_options(both_ways, strategy):
    exported = both_ways(everyone, strategy=strategy, tools=["calculator"])

    assert exported.end.reason == ("rejected" if strategy["use"] == "reflexion" else "answered")


def test_a_failed_subtask_brings_a_new_plan(both_ways):
    def replies():
        planner = [plan("Find cocoa", ("Double it", 1)), plan("Find tea", ("Double that", 1)), plan()]
        return everyone(planner=planner, worker=lambda asked: "FAILED: none" if "cocoa" in asked.task else "3")

    assert both_ways(replies, strategy="replan").end.steps == 7


def test_the_game_of_24_is_checked_exactly(both_ways):
    def choose(asked):
        moves = [line[2:].partition(" (")[0] for line in asked.task.splitlines() if line.startswith("- ")]
        return {"idea": next((move for move in moves if "*" in move), moves[0])}

    strategy = {"use": "tree_of_thoughts", "puzzle": "game24", "breadth": 1, "beam": 1}

    exported = both_ways(lambda: everyone(proposer=choose), task="Make 24 from 1 2 3 4", strategy=strategy)

    assert exported.end.answer.endswith("= 24")


IN_JSON = [{"tool": "calculator", "args": {"expression": "6*7"}}, {"answer": "42"}]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("protocol", "replies"),
    [
        ("json", [json.dumps({"thought": "Hm.", "action": action}) for action in IN_JSON]),
        ("text", ["Thought: Hm.\nAction: calculator[6*7]\nObservation: 40", "Thought: So.\nAnswer: 42"]),
    ],
)
def test_a_model_can_ask_for_tools_in_writing(both_ways, model, protocol, replies):
    exported = both_ways(lambda: replies, protocol=protocol, tools=["calculator"], model=MODELS[model])

    assert (exported.end.answer, exported.end.steps) == ("42", 2)


def test_a_guided_model_gets_the_same_prefix(export, workspace, stand_in, finish, bench):
    bench.upload("rules.md", "Tea costs 3.15.")
    bench.upload("goods.csv", "city,price\nOslo,7\n")
    tools = [{"use": "search_docs", "files": ["rules.md"]}, {"use": "run_sql", "files": ["goods.csv"]}]
    exported = export(model=MODELS["openai"], protocol="json", guidance=True, tools=tools)
    stand_in.script(json.dumps({"thought": {}, "action": {"answer": "3.15"}}))
    finish(workspace.runs.start(exported.agent, "Well?"))

    end = exported.events("Well?")[-1]

    here, there = (
        [body["messages"], body["response_format"]] for body in (stand_in.requests[0], stand_in.requests[-1])
    )
    assert (there, end["answer"], end["unsourced"]) == (here, "3.15", [])


def test_signed_thinking_and_pinned_facts_go_back_as_they_came(both_ways):
    replies = [Say("I will add.", ADD.calls * 2, thinking="Hm."), "42"]

    assert both_ways(lambda: replies, tools=["calculator"], effort="low", memory={"pinned": ["Use euros."]}).end.answer


@pytest.mark.parametrize("strategy", ["react", "direct"])
def test_result_fields_are_filled_in(both_ways, strategy):
    replies = ["It is 42."] * (strategy == "react") + ['{"total": "many"}', '{"total": "42"}']

    exported = both_ways(
        lambda: replies, task="Add 42", strategy=strategy, output=[{"name": "total", "type": "number"}]
    )

    assert exported.end.output == {"total": 42}


def test_inputs_are_checked_and_follow_the_task(export, stand_in):
    exported = export(inputs=[{"name": "Due", "type": "date", "required": True}])

    refused, done = exported.run("Plan", "--input", "Due=soon"), exported.run("Plan", "--input", "due=3 May 2026")

    assert (refused.returncode, "takes a date" in refused.stderr, done.stdout) == (2, True, "Done.\n")
    assert [request["messages"][0]["content"] for request in stand_in.requests] == ["Plan\n\nDue: 2026-05-03"]


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ({"steps": 3}, "step_limit"),
        ({"tokens": 4_000}, "token_limit"),
        ({"cost_usd": 0.02}, "cost_limit"),
        ({"seconds": 0.001}, "time_limit"),
    ],
)
def test_a_limit_ends_the_run_before_it_is_passed(export, stand_in, limit, reason):
    stand_in.script(Say("", ADD.calls, tokens=(500, 900)))

    end = export(tools=["calculator"], limits=limit).events("Add")[-1]

    assert (end["reason"], end["answer"]) == (reason, None)
    assert all(end.get(name, 0) <= most for name, most in limit.items())


@pytest.mark.parametrize("model", MODELS)
def test_no_answer_is_said_plainly_and_shows_no_key(export, stand_in, model):
    exported, variable = export(model=MODELS[model]), "ANTHROPIC_API_KEY" if model == "claude" else "OPENAI_API_KEY"
    stand_in.script(Say("Half an ans", stop="max_tokens"), Say("No.", stop="refusal"), "", fail(400, f"Bad {KEY}"))

    runs = [exported.run("Add") for _ in range(4)] + [exported.run("Add", environment={variable: "sk-wrong"})]

    assert [(done.returncode, done.stdout, done.stderr[:10]) for done in runs] == [(1, "", "No answer.")] * 5
    assert "sk-" not in "".join(done.stderr for done in runs)
    assert [exported.run(" ").returncode, exported.run("Add", "--input", "a=1").returncode] == [2, 2]


def test_without_a_key_it_names_the_variable(export):
    done = export().run("Add", environment={"ANTHROPIC_API_KEY": ""})

    assert (done.returncode, done.stderr) == (2, "Claude needs an API key. Set ANTHROPIC_API_KEY.\n")


@pytest.mark.parametrize("model", [*MODELS.values(), "local"])
def test_a_calculator_agent_fits_in_400_lines(workspace, stand_in, model):
    [helper] = (agent for agent in example_agents() if agent.name == "Maths helper")

    assert len(Script(workspace, helper.model_copy(update={"model": model})).text().splitlines()) <= 400


def test_the_loop_is_in_view_and_every_name_is_defined(workspace, stand_in, tmp_path):
    tools = [id for id, kind in TOOLS.items() if kind.shelf == "built_in"]
    crowded = AgentSpec(name="All", instructions="A line.\n" * 300, tools=tools, ask_me=True)
    for number, agent in enumerate([*example_agents(), crowded]):
        (tmp_path / f"agent-{number}.py").write_text(text := Script(workspace, agent).text(), encoding="utf-8")
        opening = "\n".join(text.splitlines()[:120])
        wanted = ["PROMPT = ", "TOOLS = ", "LIMITS = ", "def react(", "def ask(", "client.messages.create("]
        assert [part for part in wanted if part not in opening] == [], agent.name

    checked = subprocess.run(
        [sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F", tmp_path], capture_output=True, text=True
    )
    assert checked.returncode == 0, checked.stdout


def test_what_is_left_out_is_named(workspace, stand_in):
    tools = [{"use": "calculator", "fault": "fail", "checks": {"min": 1}}]
    agent = AgentSpec(name="A", model="local", tools=tools, memory={"summarize_every": 2}, escalate={"to": "local"})

    script = Script(workspace, agent)

    for words in ("weights", "guidance", "Summaries", "another model", "fault", "checks"):
        assert any(words in note for note in script.not_included), words
    assert all(note[:40] in script.text() for note in script.not_included)
    with pytest.raises(UserError, match="cannot have you as its model"):
        Script(workspace, AgentSpec(name="A", model="human"))


@given(
    st.recursive(
        st.text() | st.text().map(lambda text: text * 40),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=6,
    )
)
def test_any_text_is_written_as_itself(value):
    [written] = ast.parse(assignment("A", value)).body

    assert ast.literal_eval(written.value) == value
