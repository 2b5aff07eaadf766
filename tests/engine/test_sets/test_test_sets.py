"""Reading cases, grading runs, and running batches."""

import io
import threading
from datetime import date, time

import openpyxl
import pytest

from engine.analysis.grading import contains, is_close
from engine.errors import UserError
from engine.spec import AgentSpec
from engine.test_sets.cases import Case, CaseSet, Columns, cases_in
from engine.test_sets.scores import changes, scores, version_before, why_not_comparable
from tests.conftest import MODELS
from tests.support.app_server import wait_until
from tests.support.files import xlsx
from tests.support.roles import Asked
from tests.support.stand_in import Say, call, fail
from ui.test_sets.case_files import read_cases

AGENT = AgentSpec(name="Mine", model=MODELS["claude"], tools=["calculator"])
CASES = [Case(task="Где, «код»?", expected="007"), Case(task="Half of 3", expected="1.50")]


def cases_of(name, content):
    records = read_cases(name, content.encode() if isinstance(content, str) else content)
    return cases_in(records.columns, records.rows, Columns.among(records.columns, None))


@pytest.fixture
def begin(workspace, stand_in):
    def begin_batch(cases, agents=((AGENT, None),), budget=None, grading=(), **settings):
        cases = CaseSet(name="Set", cases=[Case(task=t, expected=e) for t, e in cases], grading=dict(grading))
        tests = workspace.tests
        return tests.start(tests.named("Set"), tests.plan(cases, agents, **settings), budget)

    return begin_batch


@pytest.fixture
def done(workspace):
    return lambda runner: runner.finished.result(60) or workspace.tests.batch(runner.id)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'task,expected\n"Где, «код»?",007\nHalf of 3,1.50\n'),
        (
            "a.CSV",
            "My tests\n\nid;Expected answer;Question\r\n1;007;Где, «код»?\r\n\r\n2;1.50;Half of 3".encode("cp1251"),
        ),
        ("a.jsonl", '\ufeff{"task": "Где, «код»?", "expected": "007"}\r\n\n{"expected": 1.50, "task": "Half of 3"}'),
        ("a.json", '{"cases": [{"input": "Где, «код»?", "target": "007"}, {"input": "Half of 3", "target": 1.50}]}'),
    ],
)
def test_cases_are_read_exactly_as_they_were_typed(name, content):
    assert cases_of(name, content) == CASES


def test_a_workbook_s_cases_are_found_on_any_sheet():
    book = xlsx(Notes=[["Read me"]], Cases=[["task", "expected"], ["Six times seven", 42]])

    assert cases_of("a.xlsx", book) == [Case(task="Six times seven", expected="42")]


@pytest.mark.parametrize(
    ("grade", "value", "number_format", "good", "bad"),
    [
        (contains, 0.15, "0%", "It is 15%.", "It is 0.15%."),
        (contains, date(2026, 3, 5), "d mmmm yyyy", "On 5 March 2026.", "On 3 May 2026."),
        (contains, time(9, 30), "h:mm", "At 9:30.", "At 19:30."),
        (contains, 100 / 3, "0.00", "It is 33.33.", "It is 33.3."),
        (is_close, -3.25, "0.00;(0.00)", "It is -3.25.", "3.25"),
    ],
)
def test_a_workbook_s_expected_value_is_graded_as_it_is_shown(grade, value, number_format, good, bad):
    book = openpyxl.Workbook()
    for row in (["task", "expected"], ["Tell me", value]):
        book.active.append(row)
    book.active["B2"].number_format = number_format
    book.save(file := io.BytesIO())

    (case,) = cases_of("a.xlsx", file.getvalue())

    assert [grade(answer, case.expected).passed for answer in (good, bad)] == [True, False]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "task,expected\nOne,1\nTwo,\nThree,3\n", "Case 2 .* has no expected result"),
        ("a.csv", "task,expected\nOne, or two,1\n", "Row 2 .* has 3 cells"),
        ("a.csv", "task,expected\nOne,1\nShare?,#DIV/0!\n", "Case 2 .*Share.* spreadsheet's error"),
        ("a.csv", "task,expected\n", "no cases"),
        ("a.jsonl", '{"task": "a", "expected": 1}\n{"task"\n', "Line 2"),
        ("a.jsonl", "[1]", "Entry 1"),
        ("a.pdf", "x", "not a CSV"),
        ("a.csv", "", "is empty"),
    ],
)
def test_a_file_of_bad_cases_names_the_place(name, content, words):
    with pytest.raises(UserError, match=words):
        cases_of(name, content)


def test_the_public_data_sets_load_as_they_are(outside_data):
    hotpot, gsm = (cases_of(n, (outside_data / n).read_bytes()) for n in ("hotpotqa_dev.jsonl", "gsm8k_test_100.jsonl"))

    assert (len(hotpot), hotpot[0].expected[:12], len(gsm), gsm[0].expected) == (197, "Gesellschaft", 100, "18")


@pytest.mark.parametrize(
    ("grading", "expected", "good", "bad"),
    [
        ({}, "Oslo", "It is OSLO.", "Oslofjord"),
        ({"method": "exact"}, "Oslo", "oslo.", "It is Oslo."),
        ({"method": "number", "tolerance": 0.05}, "9.33", "From 163.10, up 9.3% in 30 days.", "9.33 or 9.4"),
        ({"method": "number"}, "-1,200", "It is -$1200.00", "1200"),
    ],
)
def test_each_way_of_grading(begin, done, stand_in, grading, expected, good, bad):
    stand_in.script(lambda body: Say(good if "good" in Asked(body).task else bad))

    batch = done(begin([("good, in 30 days", expected), ("bad", expected)], grading=grading))

    assert [cell.passed for cell in batch.cells.values()] == [True, False]


def test_grading_by_tools_and_by_a_labelled_judge(begin, done, stand_in):
    def reply(body):
        asked = Asked(body)
        if "You grade answers" in asked.system:
            return Say({"Add": "**PASS** It adds.", "Odd": "PASS or FAIL?"}.get(asked.task.split()[1], "FAIL. No."))
        return call("calculator", expression="1+1") if asked.task == "Add" and not asked.turn else Say("Done.")

    stand_in.script(reply)
    cases = [(task, "Calculator") for task in ("Add", "Guess", "Odd")]

    by_tools, judged = (done(begin(cases, grading={"method": method})).cells for method in ("tools", "judge"))

    assert [[cell.passed for cell in cells.values()] for cells in (by_tools, judged)] == [
        [True, False, False],
        [True, False, None],
    ]
    assert judged[2].is_not_graded
    assert judged[0].why.startswith("Judged by Claude Sonnet") and "gave no verdict" in judged[2].why
    with pytest.raises(UserError, match="“18”, which is no tool"):
        begin([("Add", "18")], grading={"method": "tools"})


def test_a_run_that_a_rule_cannot_grade_counts_against_the_score_and_is_not_run_again(begin, done, stand_in):
    stand_in.script("Oslo or Bergen. Both are in Norway.")

    batch = done(begin([("Capital?", "Oslo"), ("Land?", "Norway")]))

    assert (batch.graded, batch.not_graded, batch.left_to_do, batch.halted) == (1, 1, [], None)
    assert (scores(batch)[0].rate, scores(batch)[0].not_graded) == (0.5, 1)
    assert batch.cells[0].why == "“Oslo” is offered beside an alternative."


def test_a_stored_set_with_a_spreadsheet_s_error_opens_but_does_not_run(workspace):
    tests = workspace.tests
    tests.add(id := tests.create("Old"), [Case(task="Share?", expected="#DIV/0!")])

    with pytest.raises(UserError, match="Case 1 expects “#DIV/0!”"):
        tests.plan(tests.get(id), [(AGENT, None)])


def test_one_failing_case_ends_nothing_and_nobody_is_waited_for(begin, done, stand_in):
    def reply(body):
        asked = Asked(body)
        if asked.task == "Break":
            return fail(400, "Bad request")
        return Say(asked.last) if asked.turn else call("calculator", expression="6*7")

    stand_in.script(reply)
    careful = AgentSpec.model_validate({**AGENT.written(), "tools": [{"use": "calculator", "approval": True}]})

    denied, approved = (
        done(begin([("Break", "42"), ("Add", "42")], [(careful, None)], approves_calls=yes)) for yes in (False, True)
    )

    assert [[cell.passed for cell in batch.cells.values()] for batch in (denied, approved)] == [
        [False, False],
        [False, True],
    ]


def test_a_batch_keeps_to_its_concurrency_and_is_stopped_and_resumed(begin, done, stand_in, workspace):
    hold = threading.Event()
    stand_in.script("Yes.", "Yes.", Say("Yes.", hold=hold))
    runner = begin([(f"Task {n}", "yes") for n in range(5)], at_once=3, repeats=2)
    wait_until(lambda: len(stand_in.requests) == 5)
    with pytest.raises(UserError, match="still going"):
        workspace.tests.resume(runner.id, None)
    workspace.tests.stop(runner.id)
    stopped = done(runner)
    assert (stopped.graded, len(stand_in.requests), stopped.halted) == (2, 5, "You stopped it.")

    hold.set()
    resumed = done(workspace.tests.resume(runner.id, None))

    assert (resumed.graded, len(stand_in.requests), scores(resumed)[0].rate) == (10, 13, 1)


def test_the_budget_holds_and_a_larger_one_finishes_the_batch(begin, done, stand_in, workspace):
    stand_in.script(Say("Yes.", tokens=(100, 900)))
    brief = AGENT.model_copy(update={"reply_tokens": 1_000})

    batch = done(begin([(f"Task {n}", "yes") for n in range(20)], [(brief, None)], budget=0.1, at_once=16))

    assert 5 < batch.graded < 20 and workspace.spending.in_batch(batch.id) <= 0.1 and "total budget" in batch.halted
    assert all(cell.passed is not False for cell in batch.cells.values())
    assert done(workspace.tests.resume(batch.id, 1)).graded == 20


def test_versions_are_scored_and_compared(begin, done, stand_in, workspace):
    first = workspace.agents.save(AGENT.model_copy(update={"instructions": "Knows 0 1 2 3 4 5 6 7"}))
    second = workspace.agents.save(AGENT.model_copy(update={"instructions": "Knows 1 2 3 4 5 6 7 8 9"}), first)
    stand_in.script(lambda body: Say("yes" if Asked(body).task in Asked(body).system.split() else "no"))

    old, new = scores(done(begin([(str(n), "yes") for n in range(10)], [(one.spec, one) for one in (first, second)])))

    assert (old.rate, old.interval) == (0.8, pytest.approx((0.490, 0.943), abs=0.001))
    assert (version_before(new, [old, new]), version_before(old, [old, new])) == (old, None)
    assert {case.task: is_better for case, is_better in changes(old, new)} == {"0": False, "8": True, "9": True}


def test_only_results_with_the_same_grading_and_some_of_the_same_cases_are_compared(begin, done, stand_in, workspace):
    first = workspace.agents.save(AGENT)
    second = workspace.agents.save(AGENT.model_copy(update={"instructions": "Be brief."}), first)
    stand_in.script(lambda _: Say("It is 4."))

    def score(saved, expected="4", **grading):
        return scores(done(begin([("Sum", expected)], [(saved.spec, saved)], grading=grading)))[0]

    new, alike = score(second, method="number"), score(first, method="number")
    exact, loose = score(first, method="exact"), score(first, method="number", tolerance=1)
    corrected = score(first, "5", method="number")

    assert (new.rate, exact.rate, list(changes(exact, new))) == (1, 0, [])
    assert [why_not_comparable(old, new) for old in (alike, exact, loose, corrected)] == [
        "",
        *["it was graded in another way"] * 2,
        "it ran other cases",
    ]
    assert version_before(new, [exact, corrected, alike]) is alike
