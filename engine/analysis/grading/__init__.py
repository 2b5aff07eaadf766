"""Judging a run's answer without a model. Where a rule cannot tell, its verdict is None, with the reason."""

import re

from engine.analysis.grading.matching import PASS, Grade, Task
from engine.analysis.grading.numbers import by_number, expected_number
from engine.analysis.grading.phrases import by_phrase
from engine.analysis.grading.text import has_citation, plain
from engine.analysis.grading.tokens import scan, tokens_of
from engine.analysis.grading.values import Token

__all__ = ["Grade", "contains", "equals", "expected_number", "holds", "is_close"]

MAX_ANSWER = 30_000
_TOO_LONG = Grade(None, f"The answer has over {MAX_ANSWER:,} characters, which is too long for a rule to read.")
_ASKS_FOR_A_SOURCE = re.compile(
    r"\b(?:which|what) (?:page|section|chapter|clause|slide|step|paragraph|row|table|file|document|source|url)\b", re.I
)


def contains(answer: str, expected: str, task: str = "") -> Grade:
    """As whole words, in any letter case. 18 is in "$18.00", but not in "180", "-$18" or "not 18"."""
    if len(answer) > MAX_ANSWER:
        return _TOO_LONG
    with_citations = has_citation(plain(expected)) or bool(_ASKS_FOR_A_SOURCE.search(task))
    return by_phrase(tokens_of(answer, with_citations), tokens_of(expected), Task(task))


def holds(answer: str, expected: str) -> bool:
    """Only if it plainly does."""
    return bool(contains(answer, expected).passed)


def is_close(answer: str, expected: str, task: str = "", tolerance: float = 0) -> Grade:
    if (wanted := expected_number(expected)) is None:
        return Grade(None, "What is expected is not one number.")
    if len(answer) > MAX_ANSWER:
        return _TOO_LONG
    return by_number(tokens_of(answer, bool(_ASKS_FOR_A_SOURCE.search(task))), wanted, Task(task), tolerance)


def equals(answer: str, expected: str) -> Grade:
    """Letter case, spacing, a closing full stop and the way that a number is written aside."""
    given, wanted = (list(scan(" ".join(plain(text).split()).rstrip(".!"))) for text in (answer, expected))
    if len(given) == len(wanted) and all(map(_is_same, given, wanted)):
        return PASS
    return Grade(False, "It is not an exact match.")


def _is_same(one: Token, other: Token) -> bool:
    if one.text.casefold() == other.text.casefold():
        return True
    pair = one, other
    are_figures = all(
        t.kind == "number" and t.is_sure and not t.is_spelled and not re.match(r"0\d", t.text) for t in pair
    )
    return are_figures and (one.readings[0], one.unit) == (other.readings[0], other.unit)
