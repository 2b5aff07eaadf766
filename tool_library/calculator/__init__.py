"""Arithmetic on exact fractions."""

from decimal import Context, Decimal
from fractions import Fraction

from pydantic import Field

from engine.tool import Arguments, Example, ExampleStep, Tool, ToolError, ToolKind
from tool_library.calculator.functions import MAX_DIGITS
from tool_library.calculator.notation import tokens_of
from tool_library.calculator.parser import Parser

MAX_LENGTH = 2_000
_TOO_LARGE = f"That number is too large to work out: the calculator stops at {MAX_DIGITS:,} digits."


def _written(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value.numerator)
    context = Context(prec=max(10, len(str(abs(int(value)))) + 4))
    rounded = context.divide(Decimal(value.numerator), Decimal(value.denominator)).normalize(context)
    return f"{rounded:f}" if rounded.adjusted() > -12 else f"{rounded:e}"


def calculate(expression: str) -> str:
    if len(expression) > MAX_LENGTH:
        raise ToolError(f"The expression is over {MAX_LENGTH:,} characters. Work it out in parts.")
    try:
        return _written(Parser(tokens_of(expression)).whole())
    except ZeroDivisionError:
        raise ToolError("Division by zero has no answer.") from None
    except OverflowError:
        raise ToolError(_TOO_LARGE) from None
    except ValueError:
        raise ToolError("That has no answer among ordinary numbers. Check for a root or log of a negative.") from None


class Calculation(Arguments):
    expression: str = Field(min_length=1, description="For example (12.5 + 3) * 4, 15% of 80 or sqrt(2).")


CALCULATOR = ToolKind(
    id="calculator",
    title="Calculator",
    summary="Works out sums exactly.",
    build=lambda *_: Tool(
        description="Works out arithmetic exactly, which you cannot. Give it numbers and + - * / ^ ( ) only.",
        arguments=Calculation,
        function=lambda call: calculate(call.expression),
        computes=True,
    ),
    examples=[
        Example(
            "What does a berth cost for 28 days, with power?",
            [
                ExampleStep(
                    "Calculate the weeks in 28 days, times both prices.", "calculator", "28 / 7 * (85 + 6)", "364"
                )
            ],
            "Answer.",
            "It costs 364.",
            given="Documents: A berth is 85 a week. Power is 6 a week.",
            asked="the cost for 28 days with power",
            known="A berth is 85 a week. Power is 6 a week.",
        )
    ],
)
