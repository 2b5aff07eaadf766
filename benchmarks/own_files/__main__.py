"""How often an ordinary agent is right on a small firm's own PDF, Word and Excel files.

python -m benchmarks.own_files tuning|held_out [--model local:smollm3-3b] [--no-guidance]
python -m benchmarks.own_files tuning|held_out --check

The firms and their customers are fiction, and a language model wrote both sets. Tune on the first. Score the second
once, at the end.

Each answer is right, wrong, given up (no answer, or "not known" where the files do say) or unclear (the graders cannot
tell, so read it). Only the first counts as right. A question that the files do not answer is right when the answer
says so, and gives no figure for it.
"""

import argparse
import importlib
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.local_accuracy import reusing_replies, show_steps
from benchmarks.own_files.check import check
from benchmarks.own_files.grading import OUTCOMES, RIGHT, WRONG, grade, written
from benchmarks.own_files.questions import KINDS, LOOK_UP, Question
from engine.errors import UserError
from engine.spec import AgentSpec
from engine.support.folders import CONTENT
from engine.workspace import Workspace
from tests.support.bench import Bench
from tool_library import TOOLS


class Scored(NamedTuple):
    kind: str
    outcome: str
    steps: int
    seconds: float
    is_marked: bool


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", choices=["tuning", "held_out"])
    parser.add_argument("--model", default="local:smollm3-3b")
    parser.add_argument("--no-guidance", action="store_true", help="the bare model")
    parser.add_argument("--searched", action="store_true", help="add the samples, so that it is too long to give whole")
    parser.add_argument("--protocol", default="auto")
    parser.add_argument("--kind", nargs="+", choices=KINDS, default=KINDS, help="ask only questions of these kinds")
    parser.add_argument(
        "--only", type=int, nargs="+", metavar="NUMBER", help="ask only the questions with these numbers"
    )
    parser.add_argument("--home", type=Path, help="keep the runs and caches here, and reuse the same requests' replies")
    parser.add_argument("--steps", action="store_true", help="show the steps of right answers, too")
    parser.add_argument("--check", action="store_true", help="use no model: check that the tools reach each answer")
    return parser.parse_args()


def agent_for(firm: str, collection: str, options: argparse.Namespace) -> AgentSpec:
    readers = [{"use": tool, "collections": [collection]} for tool in ("search_docs", "run_sql")]
    return AgentSpec(
        name="Benchmark",
        instructions=f"Answer questions from the staff of {firm}, using the firm's files.",
        model=options.model,
        protocol=options.protocol,
        guidance=False if options.no_guidance else "auto",
        limits={"seconds": 3600},  # So that a slow or busy computer gets the same answers.
        tools=["calculator", "dates", *readers],
    )


def score(workspace: Workspace, agent: AgentSpec, number: int, question: Question, show_all: bool) -> Scored:
    began = time.perf_counter()  # The person's wait, which includes loading the model.
    live = workspace.runs.start(agent, question.text)
    end = live.finished.result()
    seconds = time.perf_counter() - began
    outcome, why = grade(question, end.answer)
    print(f"{number:2} {outcome:7} {question.kind:9} {end.steps:2} steps {seconds:5.1f} s  {question.text}")
    if outcome != RIGHT:
        print(f"      Expected {written(question)}. {why}")
    show_steps(live.log.events if show_all or outcome != RIGHT else [end])
    sys.stdout.flush()
    return Scored(question.kind, outcome, end.steps, seconds, bool(end.unsourced))


def share(results: list[Scored], outcome: str) -> str:
    count = sum(result.outcome == outcome for result in results)
    return f"{count} of {len(results)} ({count / len(results):.0%})"


def summarise(results: list[Scored]) -> None:
    print(f"\nRight: {share(results, RIGHT)}")
    for kind in KINDS:
        if of_kind := [result for result in results if result.kind == kind]:
            print(f"  {kind}: {share(of_kind, RIGHT)}")
    for outcome in OUTCOMES[1:]:
        print(f"{outcome.capitalize()}: {share(results, outcome)}")
    unmarked = sum(result.outcome == WRONG and not result.is_marked for result in results)
    print(f"Wrong without a mark: {unmarked} of {len(results)} ({unmarked / len(results):.0%})")
    if steps := [result.steps for result in results if result.kind == LOOK_UP]:
        print(f"Median steps for a look-up: {statistics.median(steps):g}")
    median = statistics.median(result.seconds for result in results)
    print(f"Median task: {median:.1f} s. First task: {results[0].seconds:.1f} s.")


def main() -> None:
    options = arguments()
    firm = importlib.import_module(f"benchmarks.own_files.{options.set}.questions").FIRM
    chosen = {
        number: question
        for number, question in enumerate(firm.questions, 1)
        if question.kind in options.kind and (not options.only or number in options.only)
    }
    if not chosen:
        sys.exit(f"No question fits. Choose another kind, or numbers from 1 to {len(firm.questions)}.")
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(TOOLS, options.home or Path(scratch))
        bench = Bench(workspace)
        for name, content in firm.files().items():
            bench.upload(name, content)
        for sample in sorted((CONTENT / "samples").glob("*.md")) if options.searched else ():
            bench.upload(sample.name.removeprefix("sample-"), sample.read_bytes())
        if options.check:
            sys.exit(0 if check(bench, list(chosen.values())) else 1)
        agent = agent_for(firm.name, bench.collection.name, options)
        with reusing_replies(workspace):
            summarise([score(workspace, agent, *numbered, options.steps) for numbered in chosen.items()])


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        sys.exit(str(error))
