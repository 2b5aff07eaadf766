"""Works a sum's value out from its tokens, so that no text is ever run as code."""

import re
from fractions import Fraction

from engine.tool import ToolError
from tool_library.calculator.functions import CONSTANTS, FUNCTIONS, LIST_FUNCTIONS, bounded, exact, factorial, power

MAX_DEPTH = 50
_NEEDS_BRACKETS = "It is unclear what is multiplied by what. Write each * out, and add brackets."


class Parser:
    """Works the value out as it reads. Each method reads one level of precedence, loosest first."""

    def __init__(self, tokens: list[str]) -> None:
        self._tokens = tokens[::-1]
        self._depth = 0
        self._last = ""

    def whole(self) -> Fraction:
        value = self._sum()
        if self._tokens:
            raise self._unexpected()
        return value

    def _sum(self) -> Fraction:
        value, is_percentage = self._product()
        while sign := self._take("+", "-"):
            term, term_is_percentage = self._product()
            if term_is_percentage and not is_percentage and value != 1:
                # Pocket calculators and spreadsheets disagree on what 80 + 15% means.
                raise ToolError(f"Say what the percentage is of, as in 80 {sign} 15% of 80.")
            value = bounded(value + term if sign == "+" else value - term)
            is_percentage &= term_is_percentage
        return value

    def _product(self) -> tuple[Fraction, bool]:
        """The value, and whether it is a lone percentage."""
        is_bracketed_percentage = self._next == "(" and self._tokens[-4:-2] == [")", "%"]
        value, has_divided = self._signed(), False
        is_percentage = self._last == "%" or is_bracketed_percentage
        while operator := self._take("*", "x", "of", "/", "//", "%", "mod") or self._implied_times():
            if operator == "implied" and has_divided:  # Books disagree on 6/2(1+2).
                raise ToolError(_NEEDS_BRACKETS)
            if operator == "of" and value.denominator == 1 and not has_divided:  # 3 of 4 may be 3/4.
                raise ToolError("“of” follows a percentage or a fraction, as in 15% of 80. Otherwise write * or /.")
            right, is_percentage, has_divided = self._signed(), False, operator in ("/", "//")
            match operator:
                case "/":
                    value /= right
                case "//":
                    value = Fraction(value // right)
                case "%" | "mod":
                    value %= right
                case _:
                    value *= right
            value = bounded(value)
        return value, is_percentage

    def _implied_times(self) -> str | None:
        return "implied" if self._next in ("(", *CONSTANTS, *FUNCTIONS) else None

    def _signed(self) -> Fraction:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise ToolError("The expression is nested too deeply. Work it out in parts.")
        if sign := self._take("+", "-"):
            value = self._signed() * (1 if sign == "+" else -1)
        else:
            value = self._suffixed()
            if self._take("^", "**"):
                value = power(value, self._signed())
        self._depth -= 1
        return bounded(value)

    def _suffixed(self) -> Fraction:
        value = self._atom()
        if self._next == "°":
            raise ToolError("Leave ° out. For an angle in degrees, write sin(radians(30)).")
        if self._take("!"):
            return Fraction(factorial(value))
        # In 17 % 5 the sign means the remainder.
        if self._next == "%" and not re.match(r"[\d.(]", "".join(self._tokens[-2:-1])):
            self._take("%")
            return value / 100 * (self._signed() if self._take("of") else 1)
        return value

    def _atom(self) -> Fraction:
        if self._take("("):
            value = self._sum()
            self._close()
            return value
        if name := self._take(*CONSTANTS):
            return CONSTANTS[name]
        if name := self._take(*FUNCTIONS):
            try:
                return exact(FUNCTIONS[name](*self._arguments(name)))
            except TypeError:
                raise ToolError(f"{name} was given the wrong number of values.") from None
        if re.match(r"\.?\d", self._next):
            self._last = self._tokens.pop()
            digits, _, exponent = self._last.partition("e")
            return Fraction(digits) * power(Fraction(10), Fraction(exponent or 0))
        raise self._unexpected()

    def _arguments(self, name: str) -> list[Fraction]:
        if not self._take("("):
            if name in LIST_FUNCTIONS:
                raise ToolError(f"Put the numbers in brackets, as in {name}(1, 2).")
            value = self._signed()
            if name != "sqrt" and self._implied_times():  # As in log3(9) and sin 2pi.
                raise ToolError(_NEEDS_BRACKETS)
            return [value]
        values = [self._sum()]
        while self._take(",", ";"):
            values.append(self._sum())
        self._close()
        return values

    def _close(self) -> None:
        if not self._take(")"):
            raise self._unexpected() if self._tokens else ToolError("A bracket was opened and never closed.")

    @property
    def _next(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _take(self, *wanted: str) -> str | None:
        if self._next not in wanted:
            return None
        self._last = self._tokens.pop()
        return self._last

    def _unexpected(self) -> ToolError:
        if self._next == ",":
            return ToolError("Write decimals with a point, as in 3.5, and give one calculation at a time.")
        problem = f"“{self._next[:30]}” cannot be used here." if self._tokens else "A number is missing at the end."
        return ToolError(f"{problem} Write the sum again with only numbers, + - * / ^ and brackets.")
