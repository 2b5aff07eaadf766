"""Whether an answer is right, by the project's graders."""

import re
from typing import NamedTuple

from benchmarks.own_files.questions import Question
from engine.analysis.grading import Grade, contains, is_close
from engine.analysis.grading.tokens import tokens_of

OUTCOMES = RIGHT, WRONG, GAVE_UP, UNCLEAR = "right", "wrong", "gave up", "unclear"

_NOT_KNOWN = re.compile(
    r"""(?: \b(?:not|cannot|unable|never|none|neither|nothing) | n['’]t ) (?:\W+\w+){0,4}? \W+
        (?: says? | said | state[sd]? | mention\w* | specif\w+ | list(?:s|ed)? | give[sn]? | provided? | contains?
          | include[sd]? | cover(?:s|ed)? | shown? | record(?:s|ed)? | find | found | know | known | tell | determined?
          | answer | available | appear | information | data | details? | documents? | files? )\b
      | \bno (?:\W+\w+){0,4}? \W+ (?: information | mention | data | details? | records? | column | figure | reference
          | price | rate | files? | documents? | results?
          | listed | given | stated | specified | mentioned | provided | found | recorded )\b
      | (?:\bnot|n['’]t) \W+ (?: have | in \W+ (?:the|your|our) )\b
      | \b(?:says?|found|is|contains?) \W+ nothing\b
      | \bonly \W+ (?: list | cover | give | mention | show )s?\b
      | \bunknown\b""",
    re.I | re.X,
)
_GUESS = re.compile(r"\b(?:probably|likely|assum\w+|presum\w+|estimat\w+|guess\w*|same|similar|would|should)\b", re.I)
_CLAUSE_END = re.compile(r"[.!?;](?:\s|$)|\n|\b(?:but|so|however|therefore)\b", re.I)
_NOT_A_FIGURE = re.compile(r"\b(?:pages?|p\.) ?\d+|(?<![£$€\d,.])\b20[12]\d\b", re.I)


class Marking(NamedTuple):
    outcome: str
    why: str = ""


def grade(question: Question, answer: str | None) -> Marking:
    if not answer:
        return Marking(GAVE_UP, "The run ended without an answer.")
    if question.expected is None:
        return _without_an_answer(question, answer)
    if isinstance(question.expected, str):
        verdicts = [contains(answer, spelling, question.text) for spelling in question.expected.split("|")]
    else:
        verdicts = [_by_number(question, answer)]
    if any(verdict.passed for verdict in verdicts):
        return Marking(RIGHT)
    if doubts := [verdict.why for verdict in verdicts if verdict.passed is None]:
        return Marking(UNCLEAR, doubts[0])
    if _NOT_KNOWN.search(answer) and not _new_figures(answer, question):
        return Marking(GAVE_UP, "It says that it does not know, but the files do say.")
    return Marking(WRONG, verdicts[0].why)


def written(question: Question) -> str:
    if question.expected is None:
        return "that the files do not say"
    if isinstance(question.expected, str):
        return question.expected
    # Two places or none, since 1.125 could also be read as over a thousand.
    return f"{question.expected:.2f}".removesuffix(".00")


def _by_number(question: Question, answer: str) -> Grade:
    verdict = is_close(answer, written(question), question.text, question.tolerance)
    if verdict.passed is not None:
        return verdict
    # An answer may show its working. The documents' rates, and the currency, tell that from the result.
    given = " ".join([question.text, *(call.shows for call in question.route)])
    sign = None if "how many" in question.text.lower() else re.search("[£$€]", answer)
    second = is_close(answer, (sign[0] if sign else "") + written(question), given, question.tolerance)
    return second if second.passed else verdict


def _without_an_answer(question: Question, answer: str) -> Marking:
    says_so = _NOT_KNOWN.search(answer)
    for clause in _CLAUSE_END.split(_NOT_A_FIGURE.sub("", answer)):
        if not (figures := _new_figures(clause, question)):
            continue
        if not says_so or not _names(clause, question.near_miss) or _GUESS.search(clause):
            return Marking(WRONG, f"It gives {figures[0]}.")
        if _names(clause, question.about):
            return Marking(UNCLEAR, f"It gives {figures[0]}, which may be for what was asked or for something like it.")
    return Marking(RIGHT) if says_so else Marking(WRONG, "It does not say that the files lack this.")


def _names(text: str, names: str) -> bool:
    return bool(names and re.search(rf"\b(?:{names})\b", text, re.I))


def _new_figures(text: str, question: Question) -> list[str]:
    asked = {token.readings for token in tokens_of(question.text)}
    numbers = (token for token in tokens_of(_NOT_A_FIGURE.sub("", text)) if token.kind == "number")
    return [token.text for token in numbers if token.readings not in asked and token.text.lower() != "one"]
