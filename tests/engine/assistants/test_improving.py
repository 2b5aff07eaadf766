"""Improve."""

import json
import re
import threading
from collections import Counter

import pytest

from engine.assistants import report
from engine.assistants.bounds import cost_limit
from engine.assistants.improvement import held_out_of
from engine.errors import UserError
from engine.spec import AgentSpec
from engine.test_sets.cases import CaseSet, case
from engine.workspace import Workspace
from tests.support.app_server import loopglass, wait_until
from tests.support.assistants import assisted, done
from tests.support.roles import Asked
from tests.support.stand_in import Say

CASES = CaseSet(name="Doubles", cases=[case(f"Number {n}.", str(2 * n)) for n in range(101, 111)])
HELD_OUT = [CASES.cases[place].task for place in held_out_of(CASES.cases)]
POOR = AgentSpec(name="Doubler", instructions="Say a number.", strategy="direct")
GOOD = {"lesson": "They are doubled.", "instructions": "Double the number."}


def doubling(asked):
    number = int(re.search(r"Number (\d+)", asked.task)[1])
    return str(2 * number if "Double" in asked.system else number)


def begin(workspace, tries=1):
    saved = workspace.agents.save(POOR)
    return workspace.assistants.improve(workspace.tests.named("Doubles"), CASES, (saved.spec, saved), tries)


def carry_on(workspace, id, budget=5):
    done(workspace.assistants.resume(id, budget))
    return workspace.assistants.standing(id)


@pytest.mark.both_stores
def test_what_is_better_on_the_held_out_cases_becomes_a_version(workspace, stand_in):
    stand_in.script(assisted(doubling, reflector=GOOD))
    state = carry_on(workspace, begin(workspace)).state

    assert report.conclusion(state).startswith(
        "B is better. On the 4 held-out cases, B passed 4, and the agent as it is 0"
    )
    saw_held_out = [any(task in str(body) for task in HELD_OUT) for body in stand_in.requests]
    assert saw_held_out == [False] * 13 + [True] * 8
    assert workspace.agents.get(state.agent_id).version == 1
    saved = workspace.assistants.accept(state)
    assert (saved.version, saved.spec.instructions) == (2, GOOD["instructions"])
    with pytest.raises(UserError, match="has changed since"):
        workspace.assistants.accept(state)


def test_what_helps_only_in_training_is_not_offered(workspace, stand_in):
    def overfitted(asked):
        return "0" if any(task in asked.task for task in HELD_OUT) else doubling(asked)

    stand_in.script(assisted(overfitted, reflector=GOOD))
    state = carry_on(workspace, begin(workspace)).state
    assert (state.verdict, state.offered) == ("too_few_cases", None)
    with pytest.raises(UserError, match="nothing better"):
        workspace.assistants.accept(state)


def test_every_kind_of_change_is_tried_within_the_same_cost_limit(workspace, stand_in):
    def reflector(asked):
        return {
            "lesson": "None.",
            "sentences" if "tool's description" in asked.system else "instructions": "Try harder.",
        }

    stand_in.script(
        assisted(
            lambda asked: {"feedback": "Fine.", "passed": True} if asked.role == "critic" else "No.",
            reflector=reflector,
        )
    )
    agent = AgentSpec(
        name="Doubler", model="anthropic:claude-haiku-4-5", tools=[{"use": "calculator", "approval": True}]
    )
    state = carry_on(workspace, workspace.assistants.improve("set", CASES, (agent, None), 5)).state

    tried = [one for one in state.candidates[1:] if one.agent]
    assert [one.change for one in tried] == ["instructions", "tool", "strategy", "model"]
    assert all(cost_limit(one.agent) <= cost_limit(agent) and one.agent.tools[0].approval for one in tried)
    assert report.conclusion(state).startswith("Nothing helped")
    assert not any(task in str(stand_in.requests) for task in HELD_OUT)


def test_the_same_for_less_is_offered(workspace, stand_in):
    stand_in.script(assisted(doubling))
    agent = AgentSpec(name="Doubler", instructions="Double it.", strategy="direct")
    state = carry_on(workspace, workspace.assistants.improve("set", CASES, (agent, None), 1)).state
    assert state.verdict == "cheaper"
    assert state.offered.model.startswith("anthropic:")


def test_it_stops_and_resumes_in_another_process_without_running_a_case_twice(workspace, stand_in):
    stand_in.script(assisted(doubling, reflector=Say("{", hold=threading.Event())))
    job = workspace.assistants.resume(id := begin(workspace), 5)
    wait_until(lambda: len(stand_in.requests) == 7)
    with pytest.raises(UserError, match="still going"):
        workspace.assistants.resume(id, 5)
    workspace.assistants.stop(id)
    done(job)
    assert "stopped" in workspace.assistants.standing(id).halted

    stand_in.script(assisted(doubling, reflector=GOOD))
    assert carry_on(Workspace(workspace.tools), id).state.verdict == "better"
    runs = Counter(
        (one.system, one.task) for one in map(Asked, stand_in.requests) if "got some tasks" not in one.system
    )
    assert set(runs.values()) == {1}


def test_a_spent_budget_halts_it_and_a_larger_one_carries_on(workspace, stand_in):
    stand_in.script(assisted(doubling, reflector=GOOD))
    halted = carry_on(workspace, id := begin(workspace), budget=0.001)
    assert (halted.state.verdict, halted.spent <= 0.001) == (None, True)
    assert "budget" in halted.halted
    assert carry_on(workspace, id).state.verdict == "better"


def test_too_few_cases_are_refused_before_anything_is_spent(workspace, stand_in):
    with pytest.raises(UserError, match="too few cases"):
        workspace.assistants.improve("set", CASES.model_copy(update={"cases": CASES.cases[:7]}), (POOR, None))


def test_the_command_prints_the_better_agent(stand_in, tmp_path):
    (agent := tmp_path / "agent.json").write_text(json.dumps(POOR.written()))
    (cases := tmp_path / "cases.csv").write_text(
        "task,expected\n" + "".join(f"{c.task},{c.expected}\n" for c in CASES.cases)
    )
    stand_in.script(assisted(doubling, reflector=GOOD))
    halted = loopglass("improve", agent, cases, "--tries", 1, "--budget", 0)
    assert (halted.returncode, halted.stdout) == (1, "")
    found = loopglass("improve", agent, cases, "--tries", 1)
    assert (found.returncode, "Double the number." in found.stdout) == (0, True)
    assert json.loads(loopglass("improve", agent, cases, "--tries", 1, "--json").stdout)["verdict"] == "better"
