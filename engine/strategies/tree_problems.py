"""What a tree of thoughts searches: any task in words, or a puzzle whose moves can be checked exactly."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field, create_model

from engine.conversation.structured import Form
from engine.errors import UserError
from engine.log.endings import Rejected
from engine.strategies import game24
from engine.support.text import bullets

Line = Sequence[str]
"""The ideas from the root to one node."""


class Proposal(BaseModel):
    idea: str = Field(description="one or two sentences", min_length=1, json_schema_extra={"maxLength": 400})


class Problem:
    def __init__(self, task: str, depth: int, angles: Sequence[str]) -> None:
        self.task, self.depth, self._angles = task, depth, angles or [""]

    def describe(self, line: Line) -> str:
        return f"Task: {self.task}\n{bullets('Ideas so far:', line)}".strip()

    def request(self, prompt: str, line: Line, number: int, breadth: int) -> tuple[Form[Any], str] | None:
        """What to ask for one of a node's children. Models may have no temperature, so each is asked differently."""
        angle = self._angles[number % len(self._angles)]
        which = f"This is proposal {number + 1} of {breadth}. {angle}".strip()
        return Form("proposer", Proposal, prompt), f"{self.describe(line)}\n{which}"

    def tidied(self, idea: str) -> str:
        return idea.strip()

    def identity(self, line: Line) -> object:
        """Equal for nodes that are the same in all but wording."""
        return re.sub(r"[\s.,;:!?。，、！？]+", " ", line[-1]).strip().casefold()

    def exact_score(self, line: Line) -> int | None:
        return None

    def exact_answer(self, line: Line) -> str | None:
        return None


class Game24(Problem):
    def __init__(self, task: str) -> None:
        self._numbers = game24.numbers_in(task)
        super().__init__(task, depth=3, angles=())

    def describe(self, line: Line) -> str:
        left = game24.left_in(self._position(line))
        return f"Make 24 with + - * /, using each of these numbers once: {left}"

    def request(self, prompt: str, line: Line, number: int, breadth: int) -> tuple[Form[Any], str] | None:
        """Each proposer chooses from its own share of the legal moves."""
        moves = game24.moves(self._position(line))
        share = list(moves)[number::breadth]

        def check(proposal: Any) -> None:
            if self.tidied(proposal.idea) not in moves:
                raise UserError(f"That is not one of the moves. Copy one of these: {'; '.join(share)}")

        field = Field(description="one of the moves", json_schema_extra={"enum": [*share]})
        form = Form("proposer", create_model("Move", idea=(str, field)), prompt, check=check)
        offered = bullets("Choose one move:", (f"{move} (leaves {game24.left_in(moves[move])})" for move in share))
        return (form, f"{self.describe(line)}\n{offered}") if share else None

    def tidied(self, idea: str) -> str:
        return " ".join(idea.partition("(")[0].split())

    def identity(self, line: Line) -> object:
        return game24.left_in(self._position(line))

    def exact_score(self, line: Line) -> int | None:
        position = self._position(line)
        return None if len(position) > 1 else 10 * (position[0].value == 24)

    def exact_answer(self, line: Line) -> str | None:
        last = self._position(line)[0]
        answer = f"{last.written[1:-1]} = {last.value}"
        if not game24.is_solution(self._numbers, answer):
            advice = "Keep more ideas, raise the breadth, or choose a stronger model. Some puzzles have no solution."
            why = "The exact checker found that no branch of the tree makes 24."
            raise Rejected(why, advice, "strategy.beam", work=answer)
        return answer

    def _position(self, line: Line) -> game24.Position:
        position = game24.start(self._numbers)
        for move in line:
            position = game24.moves(position)[move]
        return position
