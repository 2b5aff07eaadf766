"""The calculator."""

import ast
import math
import operator
import re
from decimal import Context
from fractions import Fraction
from typing import Any


def calculator(expression: str) -> str:
    """The sum is read as a tree and worked out in exact fractions. It is never run as code."""
    text = expression.lower().strip(" =?").translate(str.maketrans("×÷−", "*/-", "$€£"))
    text = re.sub(r"([\d.]+) ?% of", r"(\1/100)*", text.replace("^", "**").replace(" mod ", "%"))
    if re.search(r"\d,\d{3}|\d{4}-\d\d-\d\d|%\s*([^\d\s(]|$)", text):
        raise ValueError("Write numbers without commas, a percentage as 15% of 80, and no dates.")
    try:
        value = value_of(ast.parse(text, mode="eval").body)
    except (SyntaxError, KeyError, TypeError):
        raise ValueError("Write the sum again with only numbers, + - * / ^ and brackets.") from None
    except ZeroDivisionError:
        raise ValueError("Division by zero has no answer.") from None
    digits = Context(prec=max(10, len(str(abs(int(value)))) + 4))
    return f"{digits.divide(value.numerator, value.denominator).normalize(digits):f}"


def value_of(node: ast.expr) -> Fraction:
    signs: dict[type, Any] = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
    signs |= {ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: power}
    functions: Any = {"abs": abs, "min": min, "max": max, "round": rounded, "ln": math.log, "log": math.log10}
    functions |= {name: getattr(math, name) for name in ("sqrt", "floor", "ceil", "exp", "sin", "cos", "tan")}
    match node:
        case ast.Constant(int() | float() as number):
            return Fraction(str(number))
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            return value_of(operand) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left, sign_between, right):
            return Fraction(signs[type(sign_between)](value_of(left), value_of(right)))
        case ast.Call(ast.Name(name), arguments, []):
            return Fraction(functions[name](*map(value_of, arguments)))
    return Fraction({"pi": math.pi, "e": math.e}[ast.unparse(node)])


def power(base: Fraction, exponent: Fraction) -> Any:
    is_small = abs(exponent) * max(abs(base.numerator), base.denominator).bit_length() < 10_000
    return base**exponent if is_small else math.pow(base, exponent)


def rounded(value: Fraction, places: Fraction = Fraction(0)) -> Any:
    scale = power(Fraction(10), places)  # Halves go away from zero, as at school.
    return (1 if value >= 0 else -1) * math.floor(abs(value) * scale + Fraction(1, 2)) / scale
