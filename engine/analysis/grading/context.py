"""The words on either side of a match."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Literal, NamedTuple

from engine.analysis.grading.matching import Task, words
from engine.analysis.grading.tokens import Tokens, at
from engine.analysis.grading.values import Token

SENTENCE_ENDS = frozenset(".!?\n")
CLAUSE_ENDS = SENTENCE_ENDS | words(", ; : ( ) — - but and so because however although though while")
FILLERS = words(
    "a an the be is was been being in on at to for of by it s exactly quite really actually fully currently even yet "
    "ever near considered about around approximately roughly ‐ 是"
)
WRONG = words("wrong incorrect false untrue mistaken mistake")
_REACH = 25  # In tokens.


class Stance(NamedTuple):
    kind: Literal["stated", "denied", "hedged", "aside"]
    why: str = ""
    """Follows the quoted words in a sentence."""


@dataclass(frozen=True)
class Mention:
    """`tokens[start:end]` of an answer."""

    tokens: Tokens
    start: int
    end: int
    task: Task

    @property
    def first(self) -> Token:
        return self.tokens[self.start]

    def left(self, distance: int = 1) -> Token:
        return at(self.tokens, self.start - distance)

    def right(self, distance: int = 1) -> Token:
        return at(self.tokens, self.end - 1 + distance)

    def before(self, ends: frozenset[str] = CLAUSE_ENDS) -> list[Token]:
        """Nearest first."""
        nearby = reversed(self.tokens[max(0, self.start - _REACH) : self.start])
        return list(takewhile(lambda token: token.key not in ends, nearby))

    def after(self, ends: frozenset[str] = CLAUSE_ENDS) -> list[Token]:
        return list(takewhile(lambda token: token.key not in ends, self.tokens[self.end : self.end + _REACH]))


def keys(tokens: Tokens) -> list[str]:
    """A value's key is empty."""
    return [token.key for token in tokens]


def telling(tokens: Tokens) -> list[str]:
    return [token.key for token in tokens if token.key not in FILLERS]
