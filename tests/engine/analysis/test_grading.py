"""The rules that grade an answer."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.analysis.grading import MAX_ANSWER, contains, equals, is_close

GRADERS = {"contains": contains, "number": is_close, "exact": lambda answer, expected, _: equals(answer, expected)}
VERDICTS = {"pass": {True}, "fail": {False}, "?": {None}, "x": {False, None}}
quick = settings(max_examples=150, derandomize=True, deadline=None)


def listed_cases():
    for line in Path(__file__).with_name("grading_cases.txt").read_text(encoding="utf-8").splitlines()[1:]:
        if line.startswith("["):
            grader = line.strip("[]")
        else:
            verdict, expected, answer, *task = line.replace("¶", "\n").split(" | ")
            yield pytest.param(grader, expected, answer, "".join(task), VERDICTS[verdict], id=f"{grader} {line}")


@pytest.mark.parametrize(("grader", "expected", "answer", "task", "allowed"), list(listed_cases()))
def test_an_answer_is_read_as_a_person_would(grader, expected, answer, task, allowed):
    verdict = GRADERS[grader](answer, expected, task)

    assert verdict.passed in allowed, verdict.why
    assert verdict.why or verdict.passed is not None


@quick
@given(st.integers(-(10**11), 10**11), st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"]), st.sampled_from("-−–"))
def test_an_amount_passes_in_any_notation_and_its_neighbours_do_not(cents, marks, minus):
    written = f"{cents / 100:,.2f}".translate(str.maketrans(",.-", marks + minus))
    for grade in (contains, is_close):
        for other in (cents, -cents, cents + 1, cents * 10):
            assert bool(grade(f"It is {written} €.", f"{other / 100:.2f}").passed) == (other == cents)


PIECES = [*"01.,-/()$€%:^=?²½\nAİıſ٣ ", "000", "not ", " or ", "May ", "e9", "one ", "million", "pm", "answer is", "no"]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@quick
@given(texts, texts, texts)
def test_anything_gets_a_verdict_and_doubt_gets_a_reason(answer, expected, task):
    for grade in GRADERS.values():
        verdict = grade(answer, expected, task)
        assert verdict.passed is not None or verdict.why


def test_an_answer_too_long_to_read_is_not_graded():
    assert [grade("18 " * MAX_ANSWER, "18").passed for grade in (contains, is_close)] == [None, None]


def test_gsm8k_s_worked_solutions_pass_and_their_other_numbers_do_not(outside_data):
    right, wrong = [], []
    for row in map(json.loads, (outside_data / "gsm8k_test_100.jsonl").read_bytes().splitlines()):
        working = re.sub(r"<<.*?>>|\n####.*", "", row["solution"])
        others = {float(number.replace(",", "")) for number in re.findall(r"\d[\d,]*(?:\.\d+)?", working)}
        right.append(is_close(working, str(row["answer"]), row["question"]).passed)
        wrong += [is_close(working, f"{n:.15g}", row["question"]).passed for n in others - {row["answer"]}]

    assert right.count(True) >= 90
    assert not any(wrong)
