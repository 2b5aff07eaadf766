"""How many short tasks the local model gets right, with all three tools on offer.

python -m benchmarks.local_accuracy benchmarks/tasks/tuning.jsonl [--model local:smollm3-3b] [--strategy react ...]

A task passes when the run is answered, the answer holds every expected value, and each tool that the
task needs gave a result. A right answer from the model's own head is a miss.

Strategies share many requests, and the model runs at temperature 0. So a request that an earlier strategy made, byte
for byte, gets the reply that it got then. Its tokens count in full, but only the first strategy's times mean anything.
"""

import argparse
import json
import re
import statistics
import tempfile
from pathlib import Path
from unittest import mock

from engine.events import Action, End, Notice, Observation, Reply, Request, Section, SectionEnd, Thought, Verdict
from engine.log import narration
from engine.runtime import attempt
from engine.spec import AgentSpec
from engine.support.text import one_line
from engine.workspace import Workspace
from tool_library import TOOLS


def holds(answer, expected):
    """`expected` may list spellings with "|". Numbers ignore thousands commas and trailing zeros."""
    plain = re.sub(r"(?<=\d),(?=\d{3})", "", answer.lower())
    numbers = [float(number) for number in re.findall(r"\d+(?:\.\d+)?", plain)]
    for spelling in expected.lower().split("|"):
        if re.fullmatch(r"\d+(\.\d+)?", spelling):
            places = len(spelling.partition(".")[2])
            if float(spelling) in [round(number, places) if places else number for number in numbers]:
                return True
        elif re.search(rf"\b{re.escape(spelling)}\b", plain):
            return True
    return False


def passed(case, events):
    tools = {event.id: event.tool for event in events if isinstance(event, Action)}
    used = {tools[event.id] for event in events if isinstance(event, Observation) and event.ok}
    answer = events[-1].answer or ""
    return set(case["tools"]) <= used and all(holds(answer, expected) for expected in case["expected"])


def show_steps(events):
    for event in events:
        match event:
            case Thought() | Observation() | SectionEnd() | Notice():
                print(f"      {event.type}: {one_line(event.text, 500)}")
            case Section():
                print(f"    {event.title}: {event.text}")
            case Verdict():
                print(f"      {narration.verdict_title(event)}: {event.feedback}")
            case Action():
                print(f"      action: {event.tool}[{narration.arguments(event)}]")
            case End():
                print(f"      {event.reason}: {event.answer or event.why}")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--model", default="local:smollm3-3b")
    parser.add_argument("--no-guidance", action="store_true", help="the bare model")
    parser.add_argument("--protocol", default="auto")
    parser.add_argument("--strategy", nargs="+", default=["react"])
    parser.add_argument("--home", type=Path, help="keep the runs here, for a later call to reuse")
    parser.add_argument("--only", type=int, nargs="+", metavar="LINE", help="run only the tasks on these lines")
    parser.add_argument("--steps", action="store_true", help="show the steps of the tasks that pass, too")
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.tasks.read_text(encoding="utf-8").splitlines()]
    if options.only:
        cases = [cases[line - 1] for line in options.only]
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(TOOLS, options.home or Path(scratch))
        runs = workspace.runs
        for strategy in options.strategy:
            agent = AgentSpec(
                name="Benchmark",
                instructions="Look facts up in the documents. Use a tool for every sum and every date.",
                model=options.model,
                protocol=options.protocol,
                guidance=False if options.no_guidance else "auto",
                strategy=strategy,
                limits={"seconds": 3600},  # So that a slow or busy computer gets the same answers.
                tools=["calculator", "search_docs", "dates"],
            )
            with reusing_replies(workspace):
                score(runs, agent, cases, options.steps)


def reusing_replies(workspace):
    runs, known, send = workspace.runs, {}, attempt.ModelCall.send
    for run in workspace.history.newest(10_000):
        events = runs.events(run.id)
        hashes = {event.path: _key(event) for event in events if isinstance(event, Request)}
        known |= {hashes[event.path]: event for event in events if isinstance(event, Reply)}

    async def send_unless_known(call, body):
        if _key(request := call.request) in known:
            return known[_key(request)].model_copy(update={"path": request.path, "step": request.step})
        return await send(call, body)

    return mock.patch.object(attempt.ModelCall, "send", send_unless_known)


def _key(request):
    return request.model, request.hash, json.dumps(request.response_format)


def score(runs, agent, cases, show_all):
    results = []
    for case in cases:
        live = runs.start(agent, case["task"])
        end = live.finished.result()
        results.append((passed(case, live.log.events), end))
        print(f"{'pass' if results[-1][0] else 'MISS'}  {end.elapsed:5.1f} s  {case['task']}", flush=True)
        if show_all or not results[-1][0]:
            show_steps(live.log.events)
    per_step = statistics.median(end.elapsed / end.steps for _, end in results)
    print(
        f"{agent.strategy.use}: {sum(ok for ok, _ in results)} of {len(cases)} passed; median {per_step:.1f} s a step"
    )
    steps, tokens = sum(end.steps for _, end in results), sum(end.tokens for _, end in results)
    print(f"{steps} steps and {tokens:,} tokens in all", flush=True)


if __name__ == "__main__":
    main()
