"""The calculator's functions and constants, on exact fractions of a bounded size."""

import math
from collections.abc import Callable
from decimal import Context
from fractions import Fraction
from typing import Any

from engine.tool import ToolError

MAX_DIGITS = 1_000
_MAX_BITS = int(MAX_DIGITS * math.log2(10))


def bounded(value: Fraction) -> Fraction:
    if abs(value) >= 10**MAX_DIGITS:
        raise OverflowError
    if value.denominator.bit_length() > _MAX_BITS:
        return Fraction(Context(prec=40, Emin=-MAX_DIGITS // 2).divide(value.numerator, value.denominator))
    return value


def _round(value: Fraction, places: Fraction = Fraction(0)) -> Fraction:
    """Halves go away from zero, as at school."""
    if places.denominator != 1:
        raise ToolError("round takes a whole number of places, as in round(2.675, 2).")
    scale = power(Fraction(10), places)
    return (1 if value >= 0 else -1) * math.floor(abs(value) * scale + Fraction(1, 2)) / scale


def factorial(value: Fraction) -> int:
    if value.denominator != 1:
        raise ValueError
    if value > MAX_DIGITS:
        raise OverflowError
    return math.factorial(int(value))


def power(base: Fraction, exponent: Fraction) -> Fraction:
    bits = math.log2(max(abs(base.numerator), base.denominator))
    if exponent.denominator == 1 and (bits == 0 or abs(exponent) <= _MAX_BITS / bits):
        return base ** int(exponent)
    if base.denominator == 1 and exponent.denominator == 1:
        raise OverflowError
    return exact(math.pow(base, exponent))


def exact(value: float | Fraction) -> Fraction:
    # Fifteen digits leave out the noise of binary floating point.
    return Fraction(f"{value:.15g}") if isinstance(value, float) else Fraction(value)


def _sqrt(value: Fraction) -> Fraction | float:
    root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
    return root if root * root == value else math.sqrt(value)


def _trigonometric(function: Callable[[Any], float]) -> Callable[[Fraction], float]:
    def of(angle: Fraction) -> float:
        result = function(angle)
        if abs(result) > 1e14:  # The tangent of a right angle, which only rounding keeps finite.
            raise ZeroDivisionError
        return 0.0 if abs(result) < 1e-14 <= abs(angle) else result

    return of


CONSTANTS = {"pi": Fraction(math.pi), "e": Fraction(math.e)}
LIST_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "sum": lambda *values: sum(values),
    "mean": lambda *values: sum(values) / len(values),
    "average": lambda *values: sum(values) / len(values),
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "round": _round,
    "floor": math.floor,
    "ceil": math.ceil,
    "sqrt": _sqrt,
    "pow": power,
    "exp": math.exp,
    "ln": math.log,
    "log": lambda value, base=10: math.log(value, base),
    "log10": math.log10,
    "log2": math.log2,
    "factorial": factorial,
    "radians": lambda degrees: degrees * CONSTANTS["pi"] / 180,
    **{name: _trigonometric(getattr(math, name)) for name in ("sin", "cos", "tan")},
    **LIST_FUNCTIONS,
}
