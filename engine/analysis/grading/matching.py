"""Whether one token of an answer means what one token of the expected result means."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from engine.analysis.grading.tokens import Tokens, at, tokens_of
from engine.analysis.grading.units import CENT, MONEY, PERCENT, SCALES, UNITS, Unit
from engine.analysis.grading.values import Token, month_named, negated


class Grade(NamedTuple):
    passed: bool | None
    """None when it cannot be told."""
    why: str = ""


PASS, FAIL = Grade(True), Grade(False)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FALLS = words(
    "fell fall falls fallen dropped drop drops down decrease decreased decreases decline declined loss lost loses "
    "deficit shrank lower less fewer owes overdrawn"
)
_SIGNED = words("change changed profit return balance growth grow net rise increase gain")
_HOMOGRAPHS = words("may march will us it who")


@dataclass(frozen=True)
class Task:
    """What the question tells about how to read an answer."""

    text: str

    @cached_property
    def tokens(self) -> Tokens:
        return tokens_of(self.text)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"[^\W\d]+|%", self.text.casefold())) | {token.key for token in self.tokens}

    @cached_property
    def numbers(self) -> frozenset[Fraction]:
        return frozenset(token.readings[0] for token in self.tokens if token.kind == "number")

    @cached_property
    def counted(self) -> str:
        """The word after "how many"."""
        found = re.findall(r"how many (?:more |fewer |total )?(\w+)", self.text.casefold())
        return str(found[-1]) if found else ""

    @cached_property
    def unit(self) -> Unit:
        if re.search(r"(?i)\b(?:what|which) (?:is the )?percent", self.text):
            return PERCENT
        return UNITS.get(self.counted, frozenset())

    @cached_property
    def currencies(self) -> Unit:
        units = [token.unit for token in self.tokens] + [UNITS[word] for word in self.words & UNITS.keys()]
        return MONEY & frozenset().union(*units)


def compare(wanted: Token, tokens: Tokens, index: int, task: Task, tolerance: float = 0) -> Grade:
    given, after = tokens[index], at(tokens, index + 1)
    if wanted.kind == given.kind == "number":
        return _numbers(wanted, tokens, index, task, tolerance)
    if wanted.kind == given.kind == "date":
        return _dates(wanted, given)
    if wanted.kind == given.kind == "time":
        if wanted.readings[0] == given.readings[0]:
            return PASS
        return _doubt(given, "may be in the morning or the evening") if {*wanted.readings} & {*given.readings} else FAIL
    if given.kind == "date" and given.is_sure:
        year, month, _ = given.readings[0]
        return Grade(month == month_named(wanted.key) or (year is not None and wanted.text == str(year)))
    if wanted.key in _HOMOGRAPHS and given.text.islower() and not wanted.text.islower() and after.kind == "word":
        return FAIL
    return Grade(bool(wanted.key) and wanted.key == given.key)


def _doubt(given: Token, why: str) -> Grade:
    return Grade(None, f"“{given.text}” {why}.")


def _dates(wanted: Token, given: Token) -> Grade:
    def fits(one: tuple[int | None, ...], other: tuple[int | None, ...]) -> bool:
        return all(a == b or None in (a, b) for a, b in zip(one, other, strict=True))

    if not any(fits(one, other) for one in wanted.readings for other in given.readings):
        return FAIL
    if wanted.readings != given.readings and not (wanted.is_sure and given.is_sure):
        return _doubt(wanted if given.is_sure else given, "may have the day or the month first")
    if any(a is not None and b is None for a, b in zip(wanted.readings[0], given.readings[0], strict=True)):
        return _doubt(given, "is only part of the expected date")
    return PASS


def _numbers(wanted: Token, tokens: Tokens, index: int, task: Task, tolerance: float) -> Grade:
    given = tokens[index]
    reach = Fraction(str(tolerance))

    def is_close(value: Fraction) -> bool:
        return bool(abs(value - wanted.readings[0]) <= reach) if reach else bool(value == wanted.readings[0])

    if re.match(r"0\d+$", wanted.text):  # A code, such as 007.
        return Grade(wanted.text == given.text)
    if given.readings[0] > 0 and any(token.key in _FALLS for token in _clause_around(tokens, index)):
        if task.words & _SIGNED and not task.words & _FALLS and _is_the_fall(tokens, index):
            given = negated(given)
        elif wanted.readings[0] < 0 and is_close(-given.readings[0]):
            return _doubt(given, "has no sign, but its words may make it negative")
    value = given.readings[0]
    if given.unit == CENT and wanted.unit & MONEY:
        return Grade(is_close(value / 100))
    if wanted.unit and given.unit and not wanted.unit & given.unit:
        return FAIL
    if given.scale and not wanted.scale and (f"{given.scale}s" in task.words or task.counted == given.scale):
        if is_close(value):
            return _doubt(given, f"is that number, but the task may ask for it in {given.scale}s")
        return Grade(is_close(value / SCALES[given.scale]))
    if is_close(value) and (given.is_sure or given.text == wanted.text) and (wanted.is_sure or not given.is_sure):
        return _units(wanted, given, at(tokens, index + 1), task)
    if any(map(is_close, given.readings)) or (not wanted.is_sure and value in wanted.readings):
        return _doubt(given if len(given.readings) > 1 else wanted, "can be read as two different numbers")
    percent, other = (wanted, given) if wanted.unit == PERCENT else (given, wanted)
    if percent.unit == PERCENT and not other.unit and percent.readings[0] == 100 * other.readings[0]:
        return Grade(None, f"“{percent.text}” is “{other.text}” only if that is a share and not a percentage.")
    return FAIL


def _units(wanted: Token, given: Token, after: Token, task: Task) -> Grade:
    """For two equal numbers, whose units do not clash."""
    if wanted.unit and not given.unit:
        if after.kind == "word" and not task.unit & wanted.unit and after.key not in words("in per for each a and"):
            return _doubt(given, f"lacks the unit of “{wanted.text}”")
        if wanted.unit == PERCENT and not task.words & words("% percent percentage rate"):
            return _doubt(given, "is not given as a percentage")
    if given.unit and not wanted.unit:
        is_money = given.unit <= MONEY
        if (
            (task.unit and not task.unit & given.unit)
            or (task.counted and not task.unit and (is_money or given.unit == PERCENT))
            or (given.unit == PERCENT and task.words & words("cost costs price") and task.words >= {"how", "much"})
            or (is_money and task.currencies and not given.unit & task.currencies)
            or (given.unit == CENT and not task.words & words("cent cents pence"))
            or (given.unit == {"ordinal"} and not task.words & words("place rank position floor day century"))
        ):
            return _doubt(given, "may not be in the unit that the task asks for")
    return PASS


def _clause_around(tokens: Tokens, index: int) -> Tokens:
    return tokens[max(0, index - 3) : index + 2]


def _is_the_fall(tokens: Tokens, index: int) -> bool:
    """As in "fell by 5%", but not "fell to 5%"."""
    if at(tokens, index + 1).key in _FALLS:
        return True
    before = [
        token.key for token in tokens[max(0, index - 3) : index] if token.key not in words("by of about a is was")
    ]
    return bool(before) and before[-1] in _FALLS
