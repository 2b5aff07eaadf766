import pytest

from engine.analysis.diagnosis import diagnose
from engine.log.figures import origins
from tests.support.roles import cast, plan
from tests.support.stand_in import Say, call
from tests.support.trajectories import trajectories

ADD = call("calculator", expression="20+22")
ASTRAY = [call("search_docs", f"Let me read about {word}.", query=word) for word in ("Jupiter", "coffee", "physics")]


def findings(finished):
    return {finding.kind: finding for finding in diagnose(finished.events).values()}


@pytest.mark.parametrize(
    ("kind", "steps", "script", "settings"),
    [
        ("circling", [1, 2, 3], [ADD, ADD, ADD, "42"], {}),
        ("invented_tool", [1], [call("google"), ADD, "42"], {}),
        ("ignored", [1], [call("calculator", expression="1/0"), "All is well."], {}),
        ("ignored", [1], [call("search_docs", query="zebra"), "They are blue."], {"tools": ["search_docs"]}),
        ("unsourced", [2], [ADD, "It is 42, or 43."], {}),
        ("drift", [1, 2, 3], [*ASTRAY, "Done."], {"tools": ["search_docs"], "task": "Check my holidays"}),
        ("bloat", [2], [call("flood"), "Done."], {"tools": ["flood"]}),
        ("limit", [1], [ADD], {"limits": {"steps": 1}}),
        ("unused_tools", [1], ["From memory."], {}),
        ("unused_tools", [], [ADD, "42"], {"tools": ["calculator", "dates"]}),
    ],
)
def test_each_fault_is_found_alone_at_its_steps_with_a_fix(run, kind, steps, script, settings):
    finished = run(*script, **settings)

    found, agent = findings(finished), finished.events[0].agent

    assert (list(found), [step for step, _ in found[kind].places]) == ([kind], steps)
    assert found[kind].fix.applied_to(agent) != agent


@pytest.mark.parametrize(
    "script",
    [
        [ADD, "It is 42."],
        [call("calculator", expression="1/0"), ADD, "42"],
        [call("calculator", expression="1/0"), "That cannot be worked out."],
    ],
)
def test_a_sound_run_has_no_findings(run, script):
    assert findings(run(*script)) == {}


def test_subtasks_that_make_the_same_call_are_not_a_circle(run):
    script = cast(planner=plan("a", "b", "c"), worker=lambda asked: "42" if asked.turn else ADD)

    assert findings(run(script, strategy="plan_execute")) == {}


def test_a_raised_limit_lets_the_run_finish(run, workspace, finish, stand_in):
    stopped = run(ADD, limits={"steps": 1})
    stand_in.script(ADD, "42")

    fixed = findings(stopped)["limit"].fix.applied_to(stopped.events[0].agent)

    assert finish(workspace.runs.start(fixed, "Again")).end.answer == "42"


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Up 9.33%, or about 9%.", {"9.33": "observation", "9": "observation"}),
        ("Up 9.4%.", {"9.4": None}),
        ("Рост 9,33 %, всего 1 250 000", {"9,33": "observation", "1 250 000": "observation"}),
        ("共1,250,000元，约125万", {"1,250,000": "observation", "125": "observation"}),
        (
            "1. It is 1.25 million\n2. A share of 50% in 17 shops",
            {"1.25": "observation", "50": "observation", "17": "start"},
        ),
        ("Model B52 has 52", {"52": None}),
    ],
)
def test_figures_are_traced_through_rounding_and_other_spellings(run, answer, expected):
    sums = Say("", [("calculator", {"expression": sum_}) for sum_ in ("9.331698", "1250000", "1/2")])

    traced = origins(answer, run(sums, answer, task="We have 17 shops").events)

    assert {figure: origin and origin.type for figure, origin in traced.items()} == expected


def test_a_table_vouches_for_its_row_count_but_not_for_its_sample_values(run, bench):
    bench.upload("sales.csv", "city,revenue\nOslo,400\nRome,500\nBern,600\n")
    answer = "Its 3 rows come to 400"

    traced = origins(answer, run(answer, tools=[{"use": "run_sql", "collections": ["Mine"]}]).events)

    assert {figure: origin and origin.type for figure, origin in traced.items()} == {"3": "start", "400": None}


def test_the_published_runs_that_circle_are_found_and_no_correct_one(outside_data):
    runs = trajectories(outside_data / "react_trajectories.jsonl")

    circling = [row for row, log in runs if any(finding.kind == "circling" for finding in diagnose(log).values())]

    assert (len(runs), len(circling)) == (200, 12)
    assert all(row["outcome"] != "correct" and "repeated_action" in row["flags"] for row in circling)
