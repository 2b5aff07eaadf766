import json
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.tool import ToolError
from tool_library.calculator import calculate


@pytest.mark.parametrize(
    ("expression", "result"),
    {
        "3.14 * 5^2": "78.5",
        "2^3*2": "16",
        "1,250 × 4": "5000",
        "15% of 80": "12",
        "0.1+0.2": "0.3",
        "(178.32 - 163.10) / 163.10 * 100": "9.331698345",
        "-2^2": "-4",
        "2^-1": "0.5",
        "2**3**2": "512",
        "(1+[2])*3": "9",
        "17 % 5": "2",
        "200 * (1 + 5%)": "210",
        "80 + 15% of 80": "92",
        "$1,200.50 − 0.5 =": "1200",
        "3 x 4": "12",
        "2(3+4)": "14",
        "√16 + sqrt(9)": "7",
        "8^(1/3)": "2",
        "round(2.5) + round(2.675, 2)": "5.68",
        "log(1000) + log10(100) + sin(pi)": "5",
        "5!": "120",
        "2^100": "1267650600228229401496703205376",
        "1e-3": "0.001",
        "1.0001^10000": "2.718145927",
        "１２＋３": "15",
        "10²³": "1" + "0" * 23,
        "1.5×10⁻³": "0.0015",
        "1½ + ¼": "1.75",
        "pow(2,100)": "1267650600228229401496703205376",
        "pow(1,000, 2)": "1000000",
        "sum([10, 20, 30])": "60",
        "sum(1,000, 2,500)": "3500",
        "sum($1,200, $3,400)": "4600",
        "sum(1,200; 300)": "1500",
        "round(1,234.567, 2)": "1234.57",
        "max(1,2) * 1,000": "2000",
        "1 000 000 / 4": "250000",
        "100\u202f200 + 1'000": "101200",
        "20 / 10% of 50": "4",
        "1/2 of 80": "40",
        "log10 (100)": "2",
        "2000/10/20": "10",
        "sqrt(12345678901234567891^2)": "12345678901234567891",
    }.items(),
)
def test_results(expression, result):
    assert calculate(expression) == result


@pytest.mark.parametrize(
    ("expression", "refusal"),
    [
        ("9**9**9", "too large"),
        ("3999999**3999999", "too large"),
        ("1e999999999", "too large"),
        ("99999!", "too large"),
        ("round(1, 10^9)", "too large"),
        ("1/0", "Division by zero"),
        ("sqrt(-1)", "no answer"),
        ("(-8)^0.5", "no answer"),
        ("3,5 * 2", "decimals with a point"),
        ("max(100,200)", "unclear which commas"),
        ("sum(100,200, 300)", "unclear which commas"),
        ("max(1,200, 3)", "unclear which commas"),
        ("sum(1,5; 2,5)", "unclear which commas"),
        ("sum(1,000,2)", "unclear which commas"),
        ("log(100,100)", "unclear which commas"),
        ("1 234,56 + 1", "decimals with a point"),
        ("100 200", "one number or several"),
        ("$5 + €3", "mixes"),
        ("5$3", "cannot be used"),
        ("6/2(1+2)", "unclear what is multiplied"),
        ("log3(9)", "unclear what is multiplied"),
        ("3 of 4", "follows a percentage"),
        ("15% 80", "percentage or a remainder"),
        ("0x10", "only decimal"),
        ("tan(pi/2)", "Division by zero"),
        ("sin(30°)", "radians"),
        ("round(2.5, 1.5)", "whole number of places"),
        ("12/25/2024 - 12/01/2024", "holds a date"),
        ("100 - (10%)", "what the percentage is of"),
        ("80 + 15%", "what the percentage is of"),
        ("(1+2", "never closed"),
        ("1 +", "missing"),
        ("1 2", "cannot be used"),
        ("__import__('os')", "cannot be used"),
        ("(" * 500 + "1", "too deeply"),
        ("1+" * 2000, "over 2,000"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(expression, refusal):
    with pytest.raises(ToolError, match=refusal):
        calculate(expression)


@settings(max_examples=500, derandomize=True)
@given(st.lists(st.sampled_from([*"09.+-*/^%!(),e ;$½⁻", "999", "sqrt", "round(", "exp", "max(", "of", "٣", "²"])))
def test_anything_gives_a_number_or_a_refusal(pieces):
    try:
        assert isinstance(Fraction(calculate("".join(pieces))), Fraction)
    except ToolError as error:
        assert str(error).endswith(".")


@given(st.integers(), st.integers(), st.integers())
def test_whole_numbers_are_exact(a, b, c):
    assert calculate(f"{a:,} - {b} * {c}") == str(a - b * c)


def test_every_calculation_in_gsm8k(outside_data):
    rows = (outside_data / "gsm8k_test_100.jsonl").read_bytes().splitlines()
    calculations = [calculation for row in rows for calculation in json.loads(row)["calcs"]]
    assert len(calculations) == 304
    assert [Fraction(calculate(c["expression"])) for c in calculations] == [Fraction(c["result"]) for c in calculations]


def test_a_date_is_not_taken_for_two_subtractions():
    with pytest.raises(ToolError, match="holds a date"):
        calculate("2012-01-01 - 2011-04-18")
    assert calculate("2012 - 10 - 12") == "1990"
