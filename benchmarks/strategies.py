"""Whether subtasks really overlap, and whether summaries keep the packet small: python -m benchmarks.strategies

Both use a stand-in model behind the real Claude client.
"""

import itertools
import os
import statistics
import tempfile
from pathlib import Path

from engine.spec import AgentSpec
from engine.workspace import Workspace
from tests.support.roles import cast, plan
from tests.support.stand_in import KEY, Say, StandIn, call
from tool_library import TOOLS

LATENCY, TRIES = 0.5, 5
LIMITS = {"steps": 200, "tokens": 10**8, "cost_usd": 1000}
SUMMARY = " ".join(["The prices, dates and names that have been found so far are listed here."] * 9)[:700]
QUERIES = ["Marie Curie", "Hopfield Hinton", "Saturn moon", "AAPL", "annual leave", "carrot cake", "Mars year"]


def run(runs, **settings):
    live = runs.start(AgentSpec(name="Benchmark", limits=LIMITS, **settings), "Do the work.")
    assert live.finished.result().reason == "answered"
    return live.log.events


def time_for_subtasks(runs, model, number):
    """From the plan to the end of its last subtask."""
    model.script(cast(planner=plan(*(f"Part {n}" for n in range(number))), worker=Say("Done.", delay=LATENCY)))
    events = run(runs, strategy="plan_execute")
    planned = next(event for event in events if event.type == "plan")
    return max(event.elapsed for event in events if event.path.startswith("subtask")) - planned.elapsed


def packet_sizes(runs, model, memory):
    searches = (
        call("search_docs", "I need more.", query=f"{query} {n}") for n, query in enumerate(itertools.cycle(QUERIES))
    )
    model.script(cast(worker=[*itertools.islice(searches, 104), "Done."], summariser=SUMMARY))
    events = run(runs, tools=["search_docs", "calculator"], memory=memory)
    return [event.input_tokens for event in events if event.type == "reply" and event.path.startswith("step/")]


def main():
    model = StandIn()
    os.environ.update(ANTHROPIC_API_KEY=KEY, ANTHROPIC_BASE_URL=model.url)
    with tempfile.TemporaryDirectory() as home:
        runs = Workspace(TOOLS, Path(home)).runs
        one, eight = (statistics.median(time_for_subtasks(runs, model, n) for _ in range(TRIES)) for n in (1, 8))
        print(f"one subtask {one:.2f} s, eight {eight:.2f} s: {eight / one:.2f} times")
        for memory in ({"summarize_every": 5}, {}):
            sizes = packet_sizes(runs, model, memory)
            print(f"memory {memory}: step 10 {sizes[9]} tokens, step 100 {sizes[99]}: {sizes[99] / sizes[9]:.2f} times")


if __name__ == "__main__":
    main()
