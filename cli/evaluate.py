"""`loopglass eval`: a test set for CI."""

import gc
import itertools
import json
import sys
import time
from argparse import Namespace
from concurrent.futures import wait
from dataclasses import replace
from pathlib import Path

from cli.arguments import changed, find_agent, model_named, typed
from cli.download import with_download
from cli.trace import printable
from engine.errors import UserError
from engine.log import narration
from engine.records import SavedAgent
from engine.runs.launcher import Queued
from engine.spec import AgentSpec
from engine.support.text import money, one_line
from engine.support.validation import checked
from engine.test_sets.batch import Batch, BatchPlan, Cell
from engine.test_sets.cases import Case, CaseSet, Columns, cases_in
from engine.test_sets.runner import CaseRunner
from engine.test_sets.scores import scores
from engine.test_sets.sets import CaseSets
from engine.workspace import Workspace
from tool_library import TOOLS
from ui.test_sets.case_files import read_cases


def evaluate(options: Namespace) -> int:
    check_budget(options.budget)
    workspace = Workspace(TOOLS, where="queue" if options.queue else "here")
    spec, saved = find_agent(workspace, options.agent)
    tests, plan = workspace.tests, _plan(workspace, cases := cases_of(options, spec), spec, saved, options)
    set_id = filed(tests, cases)
    gc.freeze()  # What is loaded by now stays for good, so later collections need not walk it.
    runner, shown = tests.start(set_id, plan, options.budget), set[int]()
    while True:
        try:
            is_over = _is_over(tests, runner)
            _show_new(batch := tests.batch(runner.id), shown, options.json)
            if is_over:
                return _totals(batch, workspace.spending.in_batch(batch.id), options.json)
        except KeyboardInterrupt:
            tests.stop(runner.id)


def check_budget(dollars: float | None) -> None:
    if dollars is not None and not 0 <= dollars < 1e9:
        raise UserError("--budget should be a number of dollars, from 0 up.")


def filed(tests: CaseSets, cases: CaseSet) -> str:
    """Under a test set, so that the Test tab has the results too."""
    if not tests.get(set_id := tests.named(cases.name)).cases:
        tests.add(set_id, cases.cases)
        tests.set_grading(set_id, cases.grading)
    return set_id


def _is_over(tests: CaseSets, runner: CaseRunner | Queued) -> bool:
    """Waits a second for it."""
    if isinstance(runner, CaseRunner):
        return bool(wait([runner.finished], 1).done)
    time.sleep(1)
    return not tests.is_going(runner.id)


def cases_of(options: Namespace, agent: AgentSpec) -> CaseSet:
    path = Path(options.cases)
    try:
        records = read_cases(typed(path.name), path.read_bytes(), agent)
    except OSError as error:
        raise UserError(f"{typed(options.cases)} cannot be read ({error.strerror}). Check the path.") from error
    for note in records.notes:
        print(printable(note), file=sys.stderr)
    columns = Columns.among(records.columns, agent)
    for name, is_found in (("task", columns.has_task), ("expected", columns.has_expected)):
        if column := typed(getattr(options, f"{name}_column") or name * (not is_found)):
            if column not in records.columns:
                listed = one_line(", ".join(records.columns), 300)
                raise UserError(f"The file has no column “{column}”. Name one with --{name}-column. It has: {listed}.")
            columns = replace(columns, task=column) if name == "task" else replace(columns, expected=column)
    cases = cases_in(records.columns, records.rows, columns)
    method = options.grade or ("contains" if any(case.expected for case in cases) else "fields")
    grading = {"method": method, "tolerance": options.tolerance, "judge": model_named(options.judge)}
    given = {"name": typed(path.name)[-80:], "cases": cases, "grading": grading}
    return checked(CaseSet, given, "The test cannot be run")


def _plan(
    workspace: Workspace, cases: CaseSet, spec: AgentSpec, saved: SavedAgent | None, options: Namespace
) -> BatchPlan:
    variants = itertools.product(options.strategy or [None], options.model or [None])
    agents = [(changed(spec, model, strategy), saved) for strategy, model in variants]
    settings = {"repeats": options.repeats, "at_once": options.concurrency, "approves_calls": options.yes}
    return with_download(lambda: workspace.tests.plan(cases, agents, **settings), agreed=options.yes)


def _show_new(batch: Batch, shown: set[int], as_json: bool) -> None:
    for number, cell in batch.cells.items():
        if not cell.is_over or number in shown:
            continue
        shown.add(number)
        place, variant = batch.plan.place(number)
        case = batch.plan.cases[place]
        if as_json:
            about = {
                "case": place + 1,
                "agent": batch.plan.variants[variant].name,
                **case.model_dump(include={"task", "expected"}),
                "run": cell.run_id,
            }
            print(json.dumps(about | cell.model_dump(exclude={"run_id"})), flush=True)
        else:
            print(printable(_in_words(place + 1, case, cell)), flush=True)


def _in_words(number: int, case: Case, cell: Cell) -> str:
    task = f"{number}. {one_line(case.asked, 70)}"
    caution = f"\n      {narration.no_source(cell.unsourced)}" if cell.unsourced else ""
    if cell.passed:
        return f"pass  {task}{caution}"
    expected, answer = one_line(case.wanted, 60), one_line(cell.answer, 80)
    label = "NOT GRADED" if cell.is_not_graded else "FAIL"
    return f"{label}  {task}\n      Expected “{expected}”, got “{answer}”. {cell.why}{caution}"


def _totals(batch: Batch, dollars: float, as_json: bool) -> int:
    passed, total = sum(bool(cell.passed) for cell in batch.cells.values()), batch.plan.size
    not_run = total - batch.graded - batch.not_graded
    if left := len(batch.left_to_do):
        unfinished = f"{left:,} of {total:,} are left to do. {batch.halted} The Test tab in the Studio can resume it."
        print(printable(unfinished), file=sys.stderr)
    if as_json:
        totals = {"total": total, "passed": passed, "cost_usd": dollars, "grade": batch.plan.grading.method}
        rates = [
            {"agent": s.variant.name, "rate": s.rate, "interval": s.interval, "not_graded": s.not_graded}
            | ({"fields": s.by_field} if s.by_field else {})
            for s in scores(batch)
        ]
        print(json.dumps({**totals, "not_graded": batch.not_graded, "not_run": not_run, "rates": rates}))
    else:
        for score in scores(batch):
            low, high = score.interval
            rate = f"{score.rate:.0%} (95% interval {low:.0%} to {high:.0%})"
            doubt = f", with {score.not_graded:,} not graded" * bool(score.not_graded)
            print(printable(f"\n{score.variant.name}: {rate}{doubt}"))
            for name, share in score.by_field.items():
                print(printable(f"  {name}: {share:.0%}"))
        how = ", as judged by a model" if batch.plan.judge else ""
        rest = f" {batch.not_graded:,} not graded, and counted as not passed." * bool(batch.not_graded)
        rest += f" {not_run:,} not run, and left out of the percentages." * bool(not_run)
        print(f"{passed:,} of {total:,} passed{how}.{rest} It cost {money(dollars)}.")
    return int(passed < total)
