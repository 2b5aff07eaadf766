"""Tree of Thoughts: grow several lines of thought, rate them, and keep only the best (Yao et al., 2023)."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Literal

from pydantic import BaseModel, Field

from engine.conversation.structured import Form
from engine.errors import UserError
from engine.events import Idea, Merge, Pruning, Winner
from engine.log.endings import Ending
from engine.run import Run
from engine.spec import ModelName, Strict, Text, Whole
from engine.strategies.base import SmokeTest, Strategy, setting
from engine.strategies.diagram import ANSWER, INSTRUCTIONS, TOOLS, Box, Diagram
from engine.strategies.react import react
from engine.strategies.tree_problems import Game24, Problem
from engine.support.text import bullets

PROPOSER = "Propose the one next idea that takes the task forward. Do not repeat an idea, and do not finish the task."
ANGLES = """\
Take the most direct route.
Take a route that most people would not think of.
Work backwards from the goal.
Deal with the hardest part first.
Deal with what could go wrong."""
SCORER = "Score how likely this is to lead to a right and complete answer, from 0 (hopeless) to 10 (certain)."
VOTER = "Vote for the option that is most likely to lead to a right and complete answer."
WRITER = "Finish the task, building on the ideas that follow it."


class TreePrompts(Strict):
    proposer: Text = setting(PROPOSER, "Proposing an idea")
    angles: Text = setting(ANGLES, "Angles, one for each proposal")
    scorer: Text = setting(SCORER, "Scoring")
    voter: Text = setting(VOTER, "Voting")
    writer: Text = setting(WRITER, "Writing the answer")


class TreeOptions(Strict):
    breadth: Whole = setting(3, "Breadth", "How many ideas grow from each one that is kept.", ge=1, le=8)
    depth: Whole = setting(2, "Depth", "How many levels the tree has. The Game of 24 always has three.", ge=1, le=8)
    beam: Whole = setting(2, "Ideas kept at each level (beam)", "The rest are pruned.", ge=1, le=8)
    evaluate: Literal["score", "vote"] = setting(
        "score", "How ideas are rated", labels={"score": "Each gets a score", "vote": "By a vote"}
    )
    voters: Whole = setting(3, "Votes at each level, if rated by a vote", ge=1, le=15)
    puzzle: Literal["none", "game24"] = setting(
        "none", "Puzzle", "A puzzle's moves and answer are checked exactly.", labels={"game24": "Game of 24"}
    )
    scorer_model: ModelName | None = setting(None, "Rater's model")
    prompts: TreePrompts = TreePrompts()

    def problem(self, task: str) -> Problem:
        angles = [angle for angle in self.prompts.angles.splitlines() if angle.strip()]
        return Game24(task) if self.puzzle == "game24" else Problem(task, self.depth, angles)


class Rating(BaseModel):
    score: int = Field(description="a whole number from 0 to 10", ge=0, le=10)


class Vote(BaseModel):
    best: int = Field(description="the option's number")


@dataclass(frozen=True)
class Node:
    """The ideas from the root to here, and the path of each in the log. The root has none."""

    paths: tuple[str, ...] = ()
    line: tuple[str, ...] = ()

    @property
    def path(self) -> str:
        return self.paths[-1]


async def tree_of_thoughts(run: Run, task: str) -> str:
    options = run.options(TreeOptions)
    problem, beam = options.problem(task), [Node()]
    for depth in range(1, problem.depth + 1):
        level = run.branch(f"level/{depth}").begin("level", f"Level {depth}")
        nodes = await grow(level, problem, beam, options)
        scores, out_of = await rate(level.changed(model=options.scorer_model), problem, nodes, options)
        keep = options.beam if depth < problem.depth else 1
        beam = sorted(nodes, key=lambda node: -scores[node])[:keep]
        by_path = {node.path: scores[node] for node in nodes}
        level.record(Pruning(scores=by_path, out_of=out_of, kept=[node.path for node in beam]))
        level.finish("")

    best = beam[0]
    answer = problem.exact_answer(best.line)
    run.record(Winner(ideas=list(best.paths)))
    if answer:
        return answer
    writing = run.branch("answer").begin("writing", "Writing the answer")
    brief = f"{task}\n\n{bullets('The best ideas:', best.line)}"
    return writing.finish(await react(writing.changed(options.prompts.writer), brief))


async def grow(level: Run, problem: Problem, beam: list[Node], options: TreeOptions) -> list[Node]:
    """Propose every child at the same time, then merge those that are equal."""
    proposals = {
        f"idea/{number}": partial(propose, problem, parent, sibling, options)
        for number, (parent, sibling) in enumerate(product(beam, range(options.breadth)), 1)
    }
    distinct: dict[object, Node] = {}
    for node in filter(None, await level.parallel(proposals)):
        first = distinct.setdefault(problem.identity(node.line), node)
        if first is not node:
            level.below(node.path).record(Merge(into=first.path))
    if not distinct:
        raise Ending("stuck", "None of the proposed ideas could be used.", "Choose a stronger model.", "model")
    return list(distinct.values())


async def propose(problem: Problem, parent: Node, sibling: int, options: TreeOptions, run: Run) -> Node | None:
    request = problem.request(options.prompts.proposer, parent.line, sibling, options.breadth)
    if request is None:
        return None
    path = run.path.rstrip("/")
    run.begin("proposal", f"Idea {_number_in(path)}")
    try:
        idea = problem.tidied((await run.consult(*request)).idea)
    except Ending as ending:
        if not ending.is_own_failure:
            raise
        run.finish(ending.why, "failed")
        return None  # The other proposals may be enough.
    run.finish(idea)
    run.record(Idea(text=idea, parent=parent.path if parent.paths else None))
    return Node((*parent.paths, path), (*parent.line, idea))


async def rate(level: Run, problem: Problem, nodes: list[Node], options: TreeOptions) -> tuple[dict[Node, int], int]:
    """Each node's score or votes, and the most that it could have had."""
    if options.evaluate == "vote" and len(nodes) > 1 and problem.exact_score(nodes[0].line) is None:
        voters = {f"vote/{n + 1}": partial(vote, problem, nodes, n, options) for n in range(options.voters)}
        return Counter(await level.parallel(voters)), options.voters
    scorers = {f"score/{n}": partial(score, problem, node, options) for n, node in enumerate(nodes, 1)}
    return dict(zip(nodes, await level.parallel(scorers), strict=True)), 10


async def score(problem: Problem, node: Node, options: TreeOptions, run: Run) -> int:
    if (exact := problem.exact_score(node.line)) is not None:
        return exact
    run.begin("rating", f"Scoring idea {_number_in(node.path)}")
    rated = await run.consult(Form("scorer", Rating, options.prompts.scorer), problem.describe(node.line))
    run.finish(f"{rated.score} out of 10")
    return rated.score


async def vote(problem: Problem, nodes: list[Node], voter: int, options: TreeOptions, run: Run) -> Node:
    first = voter % len(nodes)  # Models favour what comes first, so each voter sees another one there.
    shown = nodes[first:] + nodes[:first]

    def check(cast: Vote) -> None:
        if not 1 <= cast.best <= len(shown):
            raise UserError(f"There is no option {cast.best}. Choose from 1 to {len(shown)}.")

    listed = "\n".join(f"{number}. {' → '.join(node.line)}" for number, node in enumerate(shown, 1))
    form = Form("scorer", Vote, options.prompts.voter, check=check)
    cast = await run.begin("rating", f"Vote {voter + 1}").consult(form, f"{problem.describe(())}\n{listed}")
    chosen = shown[cast.best - 1]
    run.finish(chosen.line[-1])
    return chosen


def _number_in(path: str) -> str:
    return path.rpartition("/")[2]


def _steps(options: TreeOptions) -> tuple[int, int]:
    depth = 3 if options.puzzle == "game24" else options.depth
    widest = [min(options.beam, options.breadth**level) * options.breadth for level in range(depth)]
    rated = sum(options.voters if options.evaluate == "vote" else width for width in widest)
    return depth * options.breadth + depth, sum(widest) + rated + 12


_IDEAS = Box(
    "Ideas",
    "thought",
    copies=3,
    about="At each level, several next ideas grow from each one that was kept.",
    holds=("breadth", "depth", "puzzle", "prompts.proposer", "prompts.angles"),
    lit_by=("idea",),
)
_RATING = Box(
    "Rating",
    "observation",
    about="The ideas are rated, and only the best are kept.",
    holds=("beam", "evaluate", "voters", "scorer_model", "prompts.scorer", "prompts.voter"),
    lit_by=("score", "vote"),
)
_FINISH = Box(
    "Finish",
    "action",
    about="The agent finishes the task from the best line of ideas. Only here can it use tools.",
    holds=(INSTRUCTIONS, TOOLS, "prompts.writer"),
    lit_by=("answer",),
)

TREE_OF_THOUGHTS = Strategy(
    id="tree_of_thoughts",
    title="Tree of Thoughts",
    summary="Grow several ideas, rate them, and keep the best. For puzzles and open choices. Only the end uses tools.",
    cost="The most steps by far: about two for every idea.",
    loop=tree_of_thoughts,
    steps=_steps,
    shape="tree",
    options=TreeOptions,
    check_task=TreeOptions.problem,
    is_for_teaching=True,
    diagram=Diagram((_IDEAS, _RATING, _FINISH, ANSWER), back=("Rating", "Ideas")),
    lit_lines={"proposal": "grow(", "rating": "rate(", "pruning": "sorted(", "winner": "Winner(", "writing": "react("},
    smoke_test=SmokeTest({"breadth": 2, "depth": 1, "beam": 1}),
)
