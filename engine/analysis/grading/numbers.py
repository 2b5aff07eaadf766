"""Grading by the one number that an answer gives as its result."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

from engine.analysis.grading.conclusions import concluded, declared
from engine.analysis.grading.matching import Grade, Task, compare, words
from engine.analysis.grading.stance import stance
from engine.analysis.grading.tokens import Tokens, at, tokens_of
from engine.analysis.grading.values import Token

_MOST_NUMBERS = 200  # The last ones.
_BACKGROUND = words("from per after across since")


def expected_number(expected: str) -> Token | None:
    """If it holds exactly one, and no date or time."""
    found = [token for token in tokens_of(expected) if token.readings]
    found = [token for token in found if not token.is_spelled] or found
    return found[0] if len(found) == 1 and found[0].kind == "number" else None


def by_number(tokens: Tokens, wanted: Token, task: Task, tolerance: float) -> Grade:
    kinds = ("number", "date") if re.fullmatch(r"[12]\d{3}", wanted.text) else ("number",)
    places = [index for index, token in enumerate(tokens) if token.kind in kinds][-_MOST_NUMBERS:]
    if not places:
        return Grade(False, "The answer holds no number.")
    stances = {index: stance(tokens, index, index + 1, task) for index in places}
    verdicts = {index: compare(wanted, tokens, index, task, tolerance) for index in places}
    offered = [index for index in places if stances[index].kind != "denied"]
    results = _results(tokens, [i for i in offered if stances[i].kind != "aside"] or offered, wanted, task)
    listed = _listed(tokens[index].text for index in results)
    if not any(verdicts[index].passed is not False for index in offered):
        if denied := [index for index in places if verdicts[index].passed]:
            return Grade(False, f"“{tokens[denied[-1]].text}” {stances[denied[-1]].why}.")
        return Grade(False, f"The answer gives {listed}." if results else "The answer settles on no number.")
    if len({verdicts[index].passed for index in results}) > 1:
        return Grade(None, f"The answer gives {listed}, and it is unclear which is its result.")
    last = results[-1]
    if verdicts[last].passed is False:
        is_marked = any(last in (part or ()) for part in (declared(tokens), concluded(tokens)))
        is_passed_over = any(verdicts[index].passed and stances[index].kind == "stated" for index in places)
        if (
            stances[last].kind == "stated"
            and (is_marked or not is_passed_over)
            and len({tokens[index].readings for index in results}) == 1
        ):
            return Grade(False, f"The answer's number is {listed}.")
        return Grade(None, f"The answer gives {listed}, and also mentions the expected number.")
    for index in places:
        kind = stances[index].kind
        if verdicts[index].passed and (kind == "denied" or (index >= last and kind != "stated")):
            return Grade(None, f"“{tokens[index].text}” {stances[index].why}.")
    if len(tokens) > 3 and not (declared(tokens) or concluded(tokens)) and _only_repeats(tokens, last, task):
        return Grade(None, f"“{tokens[last].text}” may only repeat the task.")
    return verdicts[last]


def _only_repeats(tokens: Tokens, index: int, task: Task) -> bool:
    """The task has the same number before the same word."""
    given, after = tokens[index], at(tokens, index + 1)
    pairs = ((number.readings, word.key) for number, word in pairwise(task.tokens))
    return after.kind == "word" and (given.readings, after.key) in pairs and not _is_counted(tokens, index, task)


def _results(tokens: Tokens, places: list[int], wanted: Token, task: Task) -> list[int]:
    """Narrows the numbers down to those that may be the result. What the expected value is plays no part."""
    said, worked_out = declared(tokens) or range(0), concluded(tokens) or range(0)
    unit = wanted.unit or task.unit
    tests: list[Callable[[int], bool]] = [
        lambda index: index >= said.start,
        lambda index: index in worked_out and (not said or worked_out.start in said),
        lambda index: not tokens[index].is_spelled or index == said.start,
        lambda index: not _is_background(tokens, index),
        lambda index: tokens[index].readings[0] not in task.numbers or _is_what_was_asked(tokens, index, task),
        lambda index: bool(tokens[index].unit & unit) or _is_counted(tokens, index, task),
        lambda index: bool(said) and index == said.start,
    ]
    for test in tests:
        places = list(filter(test, places)) or places
    return places


def _is_counted(tokens: Tokens, index: int, task: Task) -> bool:
    return bool(task.counted) and task.counted in (at(tokens, index + 1).key, at(tokens, index + 2).key)


def _is_what_was_asked(tokens: Tokens, index: int, task: Task) -> bool:
    """A result may happen to equal a number of the task's. It then counts what was asked, and that one did not."""
    if not (tokens[index].unit & task.unit or _is_counted(tokens, index, task)):
        return False
    given = tokens[index]
    return not any(
        (token.readings, token.unit) == (given.readings, given.unit)
        and (given.unit or _is_counted(task.tokens, place, task))
        for place, token in enumerate(task.tokens)
    )


def _is_background(tokens: Tokens, index: int) -> bool:
    before = [token.key for token in tokens[max(0, index - 6) : index]]
    is_bracketed = "(" in before and ")" not in before[before.index("(") :]
    is_year = before[-1:] == ["in"] and re.fullmatch(r"(?:1[5-9]|20)\d\d", tokens[index].text)
    is_rate = before[-1:] == ["at"] and at(tokens, index + 1).key in ("a", "an", "per", "each", "/")
    return (
        is_bracketed
        or is_rate
        or bool(is_year)
        or before[-2:] == ["out", "of"]
        or not _BACKGROUND.isdisjoint(before[-1:])
    )


def _listed(texts: Iterable[str]) -> str:
    *others, last = list(dict.fromkeys(texts))[-4:] or [""]
    return f"{', '.join(others)} and {last}" if others else last
