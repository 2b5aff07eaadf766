"""The Game of 24: use each of four numbers once, with + - * / and brackets, to make 24. All in exact fractions."""

import ast
import itertools
import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from engine.errors import UserError

_SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_NODES = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_LONGEST_ANSWER = 200


@dataclass(frozen=True)
class Term:
    value: Fraction
    written: str


Position = tuple[Term, ...]


def numbers_in(task: str) -> list[int]:
    written = re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?i)\b(make|get|reach|game of) 24\b", "", task))
    while len(written) > 4 and "24" in written:  # The goal, named in other words.
        written.remove("24")
    if len(written) != 4 or not all(number.isdigit() and len(number) <= 4 for number in written):
        raise UserError(
            "The Game of 24 needs a task with four whole numbers, such as “4 9 10 13”. "
            "For any other task, set the strategy's Puzzle to none."
        )
    return [int(number) for number in written]


def start(numbers: Sequence[int]) -> Position:
    return tuple(Term(Fraction(number), str(number)) for number in sorted(numbers))


def left_in(position: Position) -> str:
    return " ".join(str(term.value) for term in position)


def moves(position: Position) -> dict[str, Position]:
    """Every way to combine two of the numbers, by how it is written. A negative result is never needed."""
    found = {}
    for sign, (i, j) in itertools.product(_SIGNS, itertools.permutations(range(len(position)), 2)):
        a, b = position[i], position[j]
        if (sign in "+*" and i > j) or (sign == "-" and a.value < b.value) or (sign == "/" and not b.value):
            continue
        result = Term(_SIGNS[sign](a.value, b.value), f"({a.written} {sign} {b.written})")
        rest = [term for index, term in enumerate(position) if index not in (i, j)]
        after = tuple(sorted([*rest, result], key=lambda term: term.value))
        found[f"{a.value} {sign} {b.value} = {result.value}"] = after
    return found


def is_solution(numbers: Sequence[int], answer: str) -> bool:
    """Judges the last line, as in "Answer: (13 - 9) * (10 - 4) = 24"."""
    line = (answer.strip().splitlines() or [""])[-1].translate(str.maketrans("×÷−", "*/-"))
    expression = line.rpartition(":")[2].partition("=")[0].strip()
    if len(expression) > _LONGEST_ANSWER or not re.fullmatch(r"[0-9+\-*/() ]+", expression):
        return False
    used: list[int] = []
    try:
        return _value(ast.parse(expression, mode="eval").body, used) == 24 and sorted(used) == sorted(numbers)
    except (SyntaxError, ValueError, ZeroDivisionError):
        return False


def _value(node: ast.expr, used: list[int]) -> Fraction:
    match node:
        case ast.Constant(value=int(number)):
            used.append(number)
            return Fraction(number)
        case ast.BinOp() if type(node.op) in _NODES:
            return Fraction(_SIGNS[_NODES[type(node.op)]](_value(node.left, used), _value(node.right, used)))
    raise ValueError("not one of the four operations")
