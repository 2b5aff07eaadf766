"""`loopglass batch`: an agent on each row of a sheet."""

import gc
import os
import sys
import time
from argparse import Namespace
from concurrent.futures import wait
from pathlib import Path

from cli.arguments import changed, find_agent, typed
from cli.download import with_download
from cli.trace import printable
from engine.errors import UserError
from engine.sheets.runner import SheetRunner
from engine.sheets.sheet import Matching, Sheet, file_names
from engine.spec import AgentSpec, PinnedFile
from engine.support.disk_errors import cannot_write
from engine.support.text import count, key_of, money
from engine.workspace import Workspace
from tool_library import TOOLS
from ui.sheets import writing
from ui.sheets.reading import SheetFile, read_sheet

_FAILURES_NAMED = 10


def batch(options: Namespace) -> int:
    """The same command carries on a sheet that is unfinished, and runs its failed rows again."""
    source, out = Path(options.sheet), Path(options.out)
    _check(options, source, out)
    space = Workspace(TOOLS, where="queue" if options.queue else "here")
    spec, saved = find_agent(space, options.agent)
    spec, sheets = changed(spec, options.model, None), space.sheets
    try:
        file = read_sheet(typed(source.name), source.read_bytes(), spec, [typed(options.task_column or "task")])
    except OSError as error:
        raise UserError(f"{typed(options.sheet)} cannot be read ({error.strerror}). Check the path.") from error
    _say(*file.notes)
    matching = _matching(spec, file, options)
    settings = {"at_once": options.concurrency, "calls": "approve" if options.yes else "deny"}
    settings["files"] = _files_beside(source, file, matching, space)
    plan = with_download(lambda: sheets.plan((spec, saved), file.heading, file.rows, matching, **settings), options.yes)
    if sheet := sheets.unfinished_like(plan):
        _say(f"Carrying on: {count(sheet.counts['answered'], 'row')} of this sheet had an answer already.")
    sheet = sheet or sheets.create(plan, file.rows)
    gc.freeze()  # What is loaded by now stays for good, so later collections need not walk it.
    runner = sheets.run(sheet.id, options.budget, "new", "failed")
    while True:
        try:
            wait([runner.finished], 1) if isinstance(runner, SheetRunner) else time.sleep(1)
            if runner.finished.done() if isinstance(runner, SheetRunner) else not sheets.is_going(sheet.id):
                return _finish(space, sheets.get(sheet.id), out)
            if sys.stderr.isatty():
                print(f"{sheets.get(sheet.id).done:,} of {sheet.size:,}\r", end="", file=sys.stderr, flush=True)
        except KeyboardInterrupt:
            sheets.stop(sheet.id)


def _check(options: Namespace, source: Path, out: Path) -> None:
    if options.budget is not None and not 0 <= options.budget < 1e9:
        raise UserError("--budget should be a number of dollars, from 0 up.")
    if out.suffix.lower() not in (".xlsx", ".csv"):
        raise UserError("--out should be a file whose name ends in .xlsx or .csv.")
    if out.exists() and source.exists() and out.samefile(source):
        raise UserError("--out is the sheet itself. Name another file, so that the original is kept.")
    if out.is_dir() or not os.access(out.absolute().parent, os.W_OK):
        raise UserError(f"{typed(options.out)} cannot be written. Check that its folder is there.")


def _matching(spec: AgentSpec, file: SheetFile, options: Namespace) -> Matching:
    columns = file.heading.columns
    matching = Matching.guessed(spec, columns)
    if wanted := typed(options.task_column or ""):
        alike = (name for name in columns if key_of(name) == key_of(wanted))
        matching.task_column = wanted if wanted in columns else next(alike, wanted)
    if not matching.columns:
        raise UserError(f"The sheet has no column “task”. Name one with --task-column. It has: {', '.join(columns)}.")
    return matching


def _files_beside(source: Path, file: SheetFile, matching: Matching, space: Workspace) -> dict[str, PinnedFile]:
    """Only in the sheet's own folder or below, since a cell may have been written by anyone."""
    if not matching.attachment_column:
        return {}
    place, folder, found = file.heading.columns.index(matching.attachment_column), source.resolve().parent, {}
    for name in {name for row in file.rows for name in file_names(row[place])}:
        if os.path.isfile(path := folder / name) and path.resolve().is_relative_to(folder):  # noqa: PTH113
            with path.open("rb") as content:
                found[name] = space.inventory.collections.pin_outside(path.name, content)
    return found


def _finish(space: Workspace, sheet: Sheet, out: Path) -> int:
    heading, rows = sheet.plan.heading, writing.with_results(sheet, space.sheets.rows(sheet))
    part = out.with_name(f"{out.name}.part")
    try:
        with part.open("wb") as file:
            is_csv = out.suffix.lower() == ".csv"
            writing.write_csv(file, rows, heading.separator) if is_csv else writing.write_xlsx(
                file, rows, len(heading.top) - 1
            )
        part.replace(out)
    except OSError as error:
        raise UserError(f"{cannot_write(out, error)} The results are kept: the agent's Use tab has them.") from error
    for _, row in zip(range(_FAILURES_NAMED), space.sheets.rows(sheet, "failed"), strict=False):
        _say(f"Row {row.number}: {row.result and row.result.note}")
    answered, spent = sheet.counts["answered"], money(space.spending.in_batch(sheet.id))
    print(printable(f"{answered:,} of {count(sheet.size, 'row')} answered, for {spent}. Wrote {typed(str(out))}."))
    if answered < sheet.size:
        _say(f"{sheet.halted or ''} Run the same command again for the other {sheet.size - answered:,}.".strip())
    return int(answered < sheet.size)


def _say(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)
