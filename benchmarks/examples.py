"""Whether each example agent gets its own example task right on the local model.

python -m benchmarks.examples [--model local:smollm3-3b] [--only NAME ...]

A plan that waits for review is approved as it stands. An agent that needs the internet is left out.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.local_accuracy import holds, reusing_replies, show_steps
from engine.agents.examples import example_agents
from engine.events import Observation, Response
from engine.log import narration
from engine.spec import AgentSpec
from engine.values.task import Task
from engine.workspace import Workspace
from tool_library import TOOLS
from ui.widgets.input_fields import examples

EXPECTED = {
    "Stock analyst": ["9.3"],
    "Nobel researcher": ["93|94", "79|80"],
    "Maths helper": ["1763302"],
    "Office assistant": ["100.8"],
    "Planet planner": ["22448"],
    "Cafe order": ["2.35"],
    "Expense checker": ["190"],
    "Game of 24": ["24"],
    "Newsroom": ["1867|1903|radioactivity"],
    "Quick guesser": ["canberra"],
    "Mental arithmetic": ["31"],
    "Silent worker": ["1763302"],
    "Handbook helper": ["5"],
    "Data analyst": [],
    "File explorer": [],
    "Support desk": ["returns", "yes|true"],
    "Receipt reader": ["18.7", "2026-03-14"],
    "Weekly sales report": ["3432", "bikes"],
    "Ticket router": ["billing"],
}


def is_right(workspace: Workspace, agent: AgentSpec) -> bool:
    files = tuple(map(workspace.inventory.collections.pinned_one, agent.example_attachments))
    live = workspace.runs.start(agent, Task(text=agent.example_task, inputs=examples(agent.inputs), files=files))
    while not live.finished.done():
        for question in workspace.runs.questions(live.log.run_id):
            workspace.runs.respond(question.run, Response(path=question.path))
        time.sleep(0.2)
    end = live.finished.result()
    results = [event for event in live.log.events if isinstance(event, Observation)]
    has_result = EXPECTED[agent.name] or any(result.table or result.wrote for result in results)
    has_chart = all(use.use != "chart" for use in agent.tools) or any(result.chart for result in results)
    given = narration.result_fields(end) or end.answer
    right = bool(given and has_result and has_chart) and all(holds(given, wanted) for wanted in EXPECTED[agent.name])
    print(f"{'pass' if right else 'MISS'}  {end.elapsed:5.1f} s  {agent.name}  {end.output or ''}")
    show_steps(live.log.events)
    sys.stdout.flush()
    return right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local:smollm3-3b")
    parser.add_argument("--only", nargs="+", choices=EXPECTED, default=EXPECTED, metavar="NAME")
    parser.add_argument("--home", type=Path, help="keep the runs here, for a later call to reuse")
    options = parser.parse_args()
    agents = [one.model_copy(update={"model": options.model}) for one in example_agents() if one.name in options.only]
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(TOOLS, options.home or Path(scratch))
        with reusing_replies(workspace):
            results = [is_right(workspace, agent) for agent in agents]
    print(f"{sum(results)} of {len(results)} passed")


if __name__ == "__main__":
    main()
