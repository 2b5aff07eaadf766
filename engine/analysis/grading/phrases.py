"""Grading by whether an answer states the expected words."""

from collections.abc import Iterator

from engine.analysis.grading.conclusions import concluded, declared
from engine.analysis.grading.context import SENTENCE_ENDS
from engine.analysis.grading.matching import FAIL, PASS, Grade, Task, compare, words
from engine.analysis.grading.stance import stance
from engine.analysis.grading.tokens import Tokens, at
from engine.analysis.grading.values import Token

_UNSPOKEN = frozenset([",", "\n", "‐", "between"])
_MOST_PLACES = 50  # The last ones.
_MOST_COMPARISONS = 100_000
_OPPOSITES = {"yes": "no", "no": "yes", "true": "false", "false": "true"}
_SUBJECTS = words("it i you he she they we there that this the both not")
_AFTER_A_LETTER = words("is was or and because since seems looks fits")


class _TooMuch(Exception):
    """The answer repeats the start of the expected words too often to search."""


def by_phrase(tokens: Tokens, expected: Tokens, task: Task) -> Grade:
    wanted = [token for token in expected if token.key not in _UNSPOKEN] or list(expected)
    while len(wanted) > 1 and wanted[-1].key in (".", "!"):
        wanted.pop()
    if len(wanted) == 3 and (wanted[0].key, wanted[2].key) == ("(", ")"):
        wanted = wanted[1:2]
    if not wanted:
        return FAIL
    try:
        found = list(_paths(tokens, wanted, task))[-_MOST_PLACES:]
    except _TooMuch:
        return Grade(None, "The answer repeats itself too much to be searched.")
    if len(wanted) == 1 and _is_choice(wanted[0]):
        return _by_choice(tokens, wanted[0], [place for place, _ in found], task)
    if not (places := [place for place, verdict in found if verdict.passed]):
        doubts = (verdict for place, verdict in found if stance(tokens, place.start, place.stop, task).kind != "denied")
        return next(doubts, FAIL)
    verdict = _by_stance(tokens, places, task)
    return (verdict.passed and _rival(tokens, wanted, places, task)) or verdict


def _paths(tokens: Tokens, wanted: Tokens, task: Task) -> Iterator[tuple[range, Grade]]:
    spoken = [index for index, token in enumerate(tokens) if token.key not in _UNSPOKEN or len(wanted) == 1]
    comparisons = 0
    for first in range(len(spoken) - len(wanted) + 1):
        worst = PASS
        for offset, token in enumerate(wanted):
            if (comparisons := comparisons + 1) > _MOST_COMPARISONS:
                raise _TooMuch
            verdict = compare(token, tokens, spoken[first + offset], task)
            if verdict.passed is False:
                break
            worst = worst if verdict.passed else verdict
        else:
            yield range(spoken[first], spoken[first + len(wanted) - 1] + 1), worst


def _by_stance(tokens: Tokens, places: list[range], task: Task) -> Grade:
    stances = [stance(tokens, place.start, place.stop, task) for place in places]
    kinds = {one.kind for one in stances}
    quoted = "“" + " ".join(tokens[index].text for index in places[-1][:8]) + "”"
    if "denied" in kinds:
        why = next(one.why for one in stances if one.kind == "denied")
        if "stated" in kinds:
            return Grade(None, f"{quoted} is stated in one place, and in another it {why}.")
        return Grade(False, f"{quoted} {why}.")
    # A name may come up again in passing. A number that goes on into a sum was not the result.
    telling = [one for one in stances if one.kind != "aside" or tokens[places[0].start].kind == "number"] or stances
    return PASS if telling[-1].kind == "stated" else Grade(None, f"{quoted} {telling[-1].why}.")


def _rival(tokens: Tokens, wanted: Tokens, places: list[range], task: Task) -> Grade | None:
    """Something else that the answer gives as its result."""
    last = places[-1]
    for part in (declared(tokens), concluded(tokens) if len(wanted) == 1 and wanted[0].kind == "number" else None):
        if part and part.start >= last.stop:
            for index in part:
                token = tokens[index]
                is_like = token.kind == wanted[0].kind and (
                    token.readings or (index == part.start and not token.text.islower())
                )
                if is_like and (token.kind != "number" or token.readings[0] not in task.numbers or index == part.start):
                    return Grade(None, f"The answer mentions what is expected, but goes on to give “{token.text}”.")
    inside = {index for place in places for index in place}
    for option in _other_options(wanted, task):
        for index in range(len(tokens)):
            if index in inside or not compare(option, tokens, index, task).passed:
                continue
            is_outdone = any(token.key == "than" for token in tokens[max(last.start, index - 4) : index])
            if not is_outdone and stance(tokens, index, index + 1, task).kind == "stated":
                return Grade(None, f"The answer also names “{option.text}”, the task's other choice.")
    return None


def _other_options(wanted: Tokens, task: Task) -> list[Token]:
    """Of a task such as "Is it Oslo or Bergen?", the word on the other side of the "or"."""
    asked = [token for token in task.tokens if token.key not in words("the a an , in")]
    options = []
    for index in (index for index, token in enumerate(asked) if token.key == "or"):
        for near, far, token in ((index - 1, index + 1, wanted[-1]), (index + 1, index - 1, wanted[0])):
            if at(asked, far).kind != "mark" and 0 <= near < len(asked) and compare(token, asked, near, task).passed:
                options.append(asked[far])
    return options[:4]


def _is_choice(token: Token) -> bool:
    return token.key in _OPPOSITES or (len(token.key) == 1 and "a" <= token.key <= "z")


def _by_choice(tokens: Tokens, wanted: Token, places: list[range], task: Task) -> Grade:
    """Yes, no, true, false and the letter of an option are also ordinary words, so each must stand on its own."""
    is_letter = wanted.key not in _OPPOSITES
    keys = words("a b c d e f") | {wanted.key} if is_letter else {wanted.key, _OPPOSITES[wanted.key]}
    stands_alone = _is_option_letter if is_letter else _is_reply
    given = [index for index, token in enumerate(tokens) if token.key in keys and stands_alone(tokens, index)]
    said = declared(tokens) or range(0)
    if any(index in said[:3] for index in given):
        reason = next((index for index in said if tokens[index].key in ("because", "since")), said.stop)
        given = [index for index in given if index >= said.start and not reason < index < said.stop]
    mine = [range(index, index + 1) for index in given if tokens[index].key == wanted.key][-_MOST_PLACES:]
    others = [index for index in given if tokens[index].key != wanted.key][-_MOST_PLACES:]
    others = [index for index in others if stance(tokens, index, index + 1, task).kind != "denied"]
    if not mine:
        if places and not others and not is_letter:
            return Grade(None, f"The answer has the word “{wanted.text}”, but not as its reply.")
        return Grade(False, f"The answer gives “{tokens[others[-1]].text}”." if others else "")
    verdict = _by_stance(tokens, mine, task)
    if others and verdict.passed is not False:
        return Grade(None, f"The answer gives both “{wanted.text}” and “{tokens[others[-1]].text}”.")
    return verdict


def _is_reply(tokens: Tokens, index: int) -> bool:
    before, after = at(tokens, index - 1), at(tokens, index + 1)
    if tokens[index].key != "no":
        return True
    if after.key == "." and at(tokens, index + 2).kind == "number" and before.key not in SENTENCE_ENDS:
        return False  # As in "order no. 5".
    if after.key == "‐":
        return at(tokens, index + 2).key in _SUBJECTS
    return after.kind == "mark" or after.key in ("or", "and", "because") or after.key in _SUBJECTS


def _is_option_letter(tokens: Tokens, index: int) -> bool:
    token, before, after = tokens[index], at(tokens, index - 1), at(tokens, index + 1)
    if (
        before.key == "‐"
        or after.key == "‐"
        or (after.key == "." and len(at(tokens, index + 2).text) == 1 and token.text.islower())
    ):
        return False
    if before.key == "." and len(at(tokens, index - 2).text) == 1 and token.text.islower():  # As in "i.e."
        return False
    if after.kind == "mark" or before.key in ("option", "choice", "letter"):
        return True
    if token.key in ("a", "i"):  # The article and the pronoun.
        is_mid_sentence = token.text == "A" and before.kind == "word"
        return token.text.isupper() and (is_mid_sentence or after.key in _AFTER_A_LETTER - {"was"})
    return token.text.isupper()
