"""`run`, `show`, `resume` and `export`."""

import os
import sys
import threading
from argparse import Namespace
from pathlib import Path

from cli.download import download_model
from cli.person import Person
from cli.trace import JsonLines, Printer, Trace
from engine.agent_file import MAX_BYTES, read_agent
from engine.errors import UserError
from engine.models.directory import NeedsDownload
from engine.records import SavedAgent
from engine.references import with_models
from engine.runner import LiveRun
from engine.runs import Runs
from engine.spec import AgentSpec
from engine.validation import checked
from engine.workspace import Workspace
from tool_library import TOOLS


def run(options: Namespace) -> int:
    workspace = Workspace(TOOLS)
    spec, saved = _find_agent(workspace, _typed(options.agent), file=Path(options.agent))
    changes = {"model": options.model and _with_full_path(options.model, Path.cwd())}
    if options.strategy != spec.strategy.use:  # Naming the agent's own strategy keeps its options.
        changes["strategy"] = options.strategy
    spec = _changed(spec, **changes)
    while True:
        try:
            live = workspace.runs.start(spec, _typed(options.task), saved, options.after)
            return _follow(workspace.runs, live, options)
        except NeedsDownload as needed:
            download_model(needed.weights, agreed=options.yes)


def show(options: Namespace) -> int:
    runs, printer = Workspace(TOOLS).runs, _printer(options)
    status = runs.summary(options.run).status
    for event in runs.events(options.run):
        printer.print(event)
    if status == "interrupted":
        print(f"This run was interrupted. Carry it on with: loopglass resume {options.run}", file=sys.stderr)
    elif status == "waiting":
        print(
            f"This run is waiting for you. Answer in the Studio, or with: loopglass resume {options.run}",
            file=sys.stderr,
        )
    elif status == "running":
        print("This run is still going.", file=sys.stderr)
    return 0 if status == "answered" else 1


def resume(options: Namespace) -> int:
    runs = Workspace(TOOLS).runs
    if runs.summary(options.run).status not in ("running", "waiting", "interrupted"):
        print("This run has already ended, so it is only shown.", file=sys.stderr)
        return show(options)
    return _follow(runs, runs.resume(options.run), options)


def export(options: Namespace) -> int:
    workspace = Workspace(TOOLS)
    sys.stdout.write(workspace.agents.exported(*_find_agent(workspace, _typed(options.agent), Path(options.agent))))
    return 0


def _printer(options: Namespace) -> Printer:
    return JsonLines() if options.json else Trace()


def _follow(runs: Runs, live: LiveRun, options: Namespace) -> int:
    """Print events as they are logged. Ctrl+C stops the run, which then ends as any other does."""
    printer, changed, printed = _printer(options), threading.Event(), 0
    person = Person(runs, live, agreed=options.yes)
    live.finished.add_done_callback(lambda _: changed.set())
    with live.log.watched_by(changed.set):
        while True:
            try:
                changed.clear()
                finished = live.finished.done()
                for event in live.log.events[printed:]:
                    printed += 1
                    printer.print(event)
                if finished:
                    return 0 if live.finished.result().reason == "answered" else 1
                person.attend(live.log.events[:printed])
                printer.show_drafts(list(live.log.drafts.values()))
                changed.wait(0.5)
            except KeyboardInterrupt:
                live.stop()


def _find_agent(workspace: Workspace, name: str, file: Path) -> tuple[AgentSpec, SavedAgent | None]:
    if not os.path.exists(file) or file.is_dir():  # noqa: PTH110  Unlike Path.exists, it takes any text.
        try:
            return workspace.agents.find(name)
        except UserError:
            if file.suffix.lower() in (".yaml", ".yml", ".json"):
                raise UserError(f"There is no file at {name}. Check the path.") from None
            raise
    try:
        with file.open("rb") as opened:
            spec = read_agent(opened.read(MAX_BYTES + 1))
    except OSError as error:
        raise UserError(f"{name} cannot be read ({error.strerror}). Check its permissions.") from error
    return with_models(spec, lambda model: _with_full_path(model, file.parent)), None


def _changed(spec: AgentSpec, **changes: str | None) -> AgentSpec:
    given = {key: value for key, value in changes.items() if value}
    return checked(AgentSpec, {**spec.written(), **given}, "The agent cannot be run")


def _with_full_path(model: str, folder: Path) -> str:
    """Only the command line resolves relative paths. A file that exists wins over a hub name."""
    provider, _, name = model.partition(":")
    path = folder / Path(name).expanduser()
    is_file = path.is_file() or (name.endswith(".gguf") and (name.count("/") < 2 or name.startswith(".")))
    return f"local:{path.resolve()}" if provider == "local" and is_file else model


def _typed(argument: str) -> str:
    """Under a locale that is not UTF-8, Python hands UTF-8 arguments over as escapes."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
