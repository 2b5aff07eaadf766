"""Grading result fields one by one, and the test sets that come with the examples."""

import json

import pytest

from engine.agents.examples import sample_cases, work_examples
from engine.spec import AgentSpec
from engine.test_sets.cases import CaseSet, Columns, Grading, cases_in
from tests.support.app_server import loopglass
from tests.support.roles import Asked
from ui.test_sets.case_files import read_cases

AGENT = AgentSpec(
    name="Desk",
    inputs=[{"name": "customer"}],
    output=[
        {"name": "team", "type": "choice", "choices": ["Billing", "Other"]},
        {"name": "amount", "type": "number"},
        {"name": "tags", "many": True},
    ],
)
CASES = {
    "cases.csv": "Task,Customer,Team,Expected amount,tags\nOne,Ada,billing,$12.50,b; A\nTwo,Bo,Other,,b;a\n",
    "cases.jsonl": '{"task": "One", "customer": "Ada", '
    '"expected": {"team": "Billing", "amount": 12.5, "tags": ["b", "a"]}}\n'
    '{"task": "Two", "customer": "Bo", "expected": {"team": "Other", "amount": null, "tags": ["a", "b"]}}\n',
}


@pytest.mark.parametrize("name", CASES)
def test_each_field_is_graded_and_scored(workspace, stand_in, tmp_path, name):
    workspace.agents.save(AGENT)
    (tmp_path / name).write_text(CASES[name])
    stand_in.script(json.dumps({"team": "Billing", "amount": 12.5, "tags": ["a", "b"]}))

    done = loopglass("eval", "Desk", tmp_path / name, "--json", "--concurrency", "1")

    first, second, totals = map(json.loads, done.stdout.splitlines())
    assert first["passed"] and Asked(stand_in.requests[0]).last == "One\n\ncustomer: Ada"
    assert second["why"] == "team is “Billing”, and should be “Other”. amount is “12.5”, and should be empty."
    assert totals["rates"][0]["fields"] == {"team": 0.5, "amount": 0.5, "tags": 1} and totals["grade"] == "fields"


def test_an_expected_value_that_no_result_could_have_is_refused(workspace, stand_in, tmp_path):
    workspace.agents.save(AGENT)
    (tmp_path / "cases.csv").write_text("task,team\nOne,Sales\n")

    done = loopglass("eval", "Desk", tmp_path / "cases.csv")

    assert done.returncode == 2 and "one of: Billing, Other" in done.stderr and stand_in.requests == []


@pytest.mark.parametrize("agent", work_examples(), ids=lambda agent: agent.name)
def test_each_example_from_real_work_has_a_test_set_that_can_be_run(workspace, stand_in, agent):
    path = sample_cases(agent.name)
    records = read_cases(path.name, path.read_bytes(), agent)
    cases = cases_in(records.columns, records.rows, Columns.among(records.columns, agent))

    plan = workspace.tests.plan(CaseSet(name="Its", cases=cases, grading=Grading(method="fields")), [(agent, None)])

    assert plan.size >= 3 and all(len(case.fields) == len(agent.output) for case in plan.cases)
