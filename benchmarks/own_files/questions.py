"""What a question set is made of."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

KINDS = LOOK_UP, SUM, TABLE, BOTH, NO_ANSWER = "look-up", "sum", "table", "both", "no answer"


class Call(NamedTuple):
    tool: str
    text: str
    shows: str = ""
    """Words that the result must hold."""


@dataclass(frozen=True)
class Question:
    kind: str
    text: str
    expected: str | float | None
    """Words, which may list spellings with "|", or a number, or None if the files do not say."""
    route: tuple[Call, ...] = ()
    """One way to the answer, for the check that needs no model. No model sees it."""
    tolerance: float = 0.005
    about: str = ""
    """Names, with "|", for the thing that the files give no figure for."""
    near_miss: str = ""
    """Names, with "|", for a like thing that the files do give a figure for. An answer may mention that figure."""


@dataclass(frozen=True)
class Firm:
    name: str
    files: Callable[[], dict[str, bytes]]
    questions: list[Question]


def search(query: str, shows: str) -> Call:
    return Call("search_docs", query, shows)


def sql(statement: str) -> Call:
    return Call("run_sql", statement)


def calculate(expression: str) -> Call:
    return Call("calculator", expression)


def dates(expression: str) -> Call:
    return Call("dates", expression)


def ask(kind: str, text: str, expected: str | float, *route: Call, tolerance: float = 0.005) -> Question:
    return Question(kind, text, expected, route, tolerance)


def unanswered(text: str, about: str = "", near_miss: str = "") -> Question:
    return Question(NO_ANSWER, text, None, about=about, near_miss=near_miss)


def leader(amounts: Iterable[tuple[str, float]]) -> str:
    """The name whose amounts add up to the most."""
    totals: Counter[str] = Counter()
    for name, amount in amounts:
        totals[name] += amount
    (first, most), (second, next_most) = totals.most_common(2)
    if most == next_most:
        raise ValueError(f"{first} and {second} tie, so the question has no single answer. Change the seed.")
    return first
