"""`loopglass draft` and `loopglass improve`."""

import json
import sys
from argparse import Namespace
from concurrent.futures import wait
from pathlib import Path
from typing import Any

from cli.arguments import changed, find_agent, typed
from cli.download import with_download
from cli.evaluate import cases_of, check_budget, filed
from cli.paths import with_files
from cli.trace import printable
from engine.agents.yaml_file import write_agent
from engine.assistants import report
from engine.assistants.assistants import Standing
from engine.assistants.job import Job
from engine.errors import UserError
from engine.spec import AgentSpec
from engine.support.text import money
from engine.support.validation import checked
from engine.workspace import Workspace
from tool_library import TOOLS


def draft(options: Namespace) -> int:
    workspace, files = Workspace(TOOLS), dict[str, list[str]]()
    for path in map(Path, options.files):
        files.setdefault(workspace.inventory.collections.kind_for(path.name).id, []).append(str(path.absolute()))
    given = {"name": "My agent", "tools": [{"use": kind, "files": paths} for kind, paths in files.items()]}
    blank = changed(checked(AgentSpec, given, "Nothing was drafted"), options.model, None)
    agent = with_files(blank, Path.cwd(), workspace.inventory)
    job = with_download(lambda: workspace.assistants.describe(typed(options.sentence), agent), agreed=options.yes)
    _wait_for(job)
    if not (found := job.result):
        raise UserError(job.problem)
    sys.stdout.write(write_agent(found.drafted.applied_to(blank)))
    cases = [f"  {one.task} → {one.expected} ({one.source})" for one in found.cases]
    heading = [f"Model-written test cases, in the test set “{found.set_name}”:"] * bool(cases)
    _say(
        *found.drafted.notes,
        *heading,
        *cases,
        job.problem,
        f"It cost {money(job.spent)}. Its first run is {job.run_ids[0]}.",
    )
    return 0


def improve(options: Namespace) -> int:
    """The better agent goes to standard output, and nothing is saved."""
    check_budget(options.budget)
    if not 1 <= options.tries <= 25:
        raise UserError("--tries should be from 1 to 25.")
    workspace = Workspace(TOOLS)
    spec, saved = find_agent(workspace, options.agent)
    assistants, spec = workspace.assistants, changed(spec, options.model, None)
    set_id = filed(workspace.tests, cases := cases_of(options, spec))
    earlier = map(assistants.standing, list(assistants.improvements(set_id))[:1])
    unfinished = (
        one.id for one in earlier if not one.state.verdict and (one.state.first, one.state.cases) == (spec, cases)
    )
    id = next(unfinished, None) or with_download(
        lambda: assistants.improve(set_id, cases, (spec, saved), options.tries), agreed=options.yes
    )
    _wait_for(job := assistants.resume(id, options.budget))
    now = assistants.standing(id)
    if options.json:
        print(json.dumps(_as_json(now)))
    elif now.state.offered:
        sys.stdout.write(write_agent(now.state.offered))
    _say(*(" | ".join(row) for row in [report.COLUMNS, *report.rows(now.state)]), f"It cost {money(now.spent)}.")
    _say(report.conclusion(now.state) if now.state.verdict else f"{job.problem} The same command carries on from here.")
    return int(not now.state.offered)


def _as_json(now: Standing) -> dict[str, Any]:
    state = now.state

    def score(number: int, places: list[int]) -> dict[str, Any] | None:
        if not (found := state.score(number, places)):
            return None
        return {
            "passed": found.passed,
            "total": len(places),
            "interval": found.interval,
            "cost_usd": found.cost_usd,
        }

    tried = [
        {
            "change": one.change,
            "what": one.what,
            "training": score(n, state.training),
            "held_out": score(n, state.held_out),
        }
        for n, one in enumerate(state.candidates)
    ]
    agent = state.offered and state.offered.written()
    return {"verdict": state.verdict, "best": state.best, "agent": agent, "cost_usd": now.spent, "tried": tried}


def _wait_for(job: Job[Any]) -> None:
    while not job.finished.done():
        try:
            wait([job.finished], 0.5)
        except KeyboardInterrupt:
            job.stop()


def _say(*lines: str) -> None:
    print(printable("\n".join(filter(None, lines))), file=sys.stderr)
