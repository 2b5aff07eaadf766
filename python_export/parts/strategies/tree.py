"""Tree of Thoughts."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial

from engine.strategies.game24 import Position, is_solution, left_in, moves, numbers_in, start
from engine.support.text import bullets
from engine.tool import Json
from python_export.parts.agent import Agent, Model, told
from python_export.parts.forms import consult, part
from python_export.parts.loop import react
from python_export.parts.models.in_writing import exactly
from python_export.parts.run import RUN, Stop, log

Line = tuple[str, ...]  # The ideas from the root to one node.


def tree_of_thoughts(
    agent: Agent,
    task: str,
    *,
    breadth: int,
    depth: int,
    beam: int,
    evaluate: str,
    voters: int,
    puzzle: "Callable[[str, int, Json], Problem] | None",
    scorer_model: Model | None,
    prompts: Json,
) -> str:
    """Grow several lines of thought, rate them, and keep only the best."""
    problem, kept = (puzzle or Problem)(task, depth, prompts), list[Line]([()])
    for _ in range(problem.depth):
        lines = grow(told(agent, prompts["proposer"]), problem, kept, breadth)
        if evaluate == "vote" and len(lines) > 1 and problem.exact_score(lines[0]) is None:
            voter = told(agent, prompts["voter"], scorer_model)
            scores = dict(Counter(vote(voter, problem, lines, number) for number in range(voters)))
        else:
            scores = {line: score(told(agent, prompts["scorer"], scorer_model), problem, line) for line in lines}
        kept = [line for _, _, line in sorted((-scores.get(line, 0), at, line) for at, line in enumerate(lines))][:beam]
    brief = f"{task}\n\n{bullets('The best ideas:', kept[0])}"
    return problem.exact_answer(kept[0]) or react(told(agent, prompts["writer"]), brief)


def grow(proposer: Agent, problem: "Problem", parents: list[Line], breadth: int) -> list[Line]:
    """Ideas that differ only in their wording are merged."""
    distinct: dict[str, Line] = {}
    for parent, number in ((parent, number) for parent in parents for number in range(breadth)):
        try:
            if idea := problem.propose(proposer, parent, number, breadth):
                log("idea", text=idea)
                distinct.setdefault(problem.identity((*parent, idea)), (*parent, idea))
        except Stop as stop:
            if stop.reason != "stuck":  # The other proposals may be enough.
                raise
    if not distinct:
        raise Stop("stuck", "None of the proposed ideas could be used. Choose a stronger model.")
    return list(distinct.values())


def score(scorer: Agent, problem: "Problem", line: Line) -> int:
    form = exactly(score=part("integer", "a whole number from 0 to 10", maximum=10, minimum=0))
    exact = problem.exact_score(line)
    return int(consult(scorer, form, problem.describe(line))["score"]) if exact is None else exact


def vote(voter: Agent, problem: "Problem", lines: list[Line], number: int) -> Line:
    first = number % len(lines)  # Models favour what comes first, so each voter sees another one there.
    shown = lines[first:] + lines[:first]

    def chosen(cast: Json) -> Line:
        if not 1 <= cast["best"] <= len(shown):
            raise ValueError(f"There is no option {cast['best']}. Choose from 1 to {len(shown)}.")
        return shown[int(cast["best"]) - 1]

    listed = "\n".join(f"{option}. {' → '.join(line)}" for option, line in enumerate(shown, 1))
    form = exactly(best=part("integer", "the option's number"))
    return tuple(consult(voter, form, f"{problem.describe(())}\n{listed}", chosen))


class Problem:
    """Any task in words."""

    def __init__(self, task: str, depth: int, prompts: Json) -> None:
        self.task, self.depth = task, depth
        self.angles = [angle for angle in prompts["angles"].splitlines() if angle.strip()] or [""]

    def describe(self, line: Line) -> str:
        return f"Task: {self.task}\n{bullets('Ideas so far:', line)}".strip()

    def propose(self, proposer: Agent, line: Line, number: int, breadth: int) -> str:
        """Models may have no temperature, so each proposal is asked for differently."""
        which = f"This is proposal {number + 1} of {breadth}. {self.angles[number % len(self.angles)]}".strip()
        form = exactly(idea=part("string", "one or two sentences", maxLength=400, minLength=1))
        return str(consult(proposer, form, f"{self.describe(line)}\n{which}")["idea"]).strip()

    def identity(self, line: Line) -> str:
        return re.sub(r"\W+", " ", line[-1]).strip().casefold()

    def exact_score(self, line: Line) -> int | None:
        return None

    def exact_answer(self, line: Line) -> str:
        return ""


class Game24(Problem):
    """Its moves and its answer are checked exactly."""

    def __init__(self, task: str, depth: int, prompts: Json) -> None:
        super().__init__(task, 3, prompts)
        self.numbers = numbers_in(task)

    def describe(self, line: Line) -> str:
        return f"Make 24 with + - * /, using each of these numbers once: {self.identity(line)}"

    def propose(self, proposer: Agent, line: Line, number: int, breadth: int) -> str:
        """Each proposer chooses from its own share of the legal moves."""
        legal = moves(self.position(line))
        share = list(legal)[number::breadth]
        offered = bullets("Choose one move:", (f"{move} (leaves {left_in(legal[move])})" for move in share))
        form, read = exactly(idea=part("string", "one of the moves", enum=share)), partial(self.move_in, legal, share)
        return str(consult(proposer, form, f"{self.describe(line)}\n{offered}", read)) if share else ""

    def move_in(self, legal: dict[str, Position], share: list[str], proposal: Json) -> str:
        if (move := " ".join(proposal["idea"].partition("(")[0].split())) not in legal:
            raise ValueError(f"That is not one of the moves. Copy one of these: {'; '.join(share)}")
        return move

    def identity(self, line: Line) -> str:
        return left_in(self.position(line))

    def exact_score(self, line: Line) -> int | None:
        left = self.position(line)
        return None if len(left) > 1 else 10 * (left[0].value == 24)

    def exact_answer(self, line: Line) -> str:
        [last] = self.position(line)
        if not is_solution(self.numbers, answer := f"{last.written[1:-1]} = {last.value}"):
            raise Stop("rejected", "No branch of the tree makes 24. Raise the beam or the breadth.")
        RUN.results.append(("The exact checker", answer))
        return answer

    def position(self, line: Line) -> Position:
        position = start(self.numbers)
        for move in line:
            position = moves(position)[move]
        return position
