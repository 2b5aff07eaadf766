"""Every command about one agent, one run, the course or the backups."""

import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from cli.arguments import changed, find_agent, model_named, task_from, typed
from cli.download import with_download
from cli.edits import edit_from_text
from cli.following import follow, printer_for
from cli.trace import printable
from engine.errors import UserError
from engine.log import unsourced
from engine.runs.runs import Begun, Runs
from engine.spec import AgentSpec
from engine.support.text import one_line
from engine.support.validation import checked
from engine.workspace import Workspace
from tool_library import TOOLS


def run(options: Namespace) -> int:
    workspace = Workspace(TOOLS, where="queue" if options.queue else "here")
    spec, saved = find_agent(workspace, options.agent)
    spec, runs = changed(spec, options.model, options.strategy), workspace.runs
    task = task_from(workspace, options.task, options.input, options.attach)
    return _launch(runs, partial(runs.start, spec, task, saved, options.after, _progress), options)


def fork(options: Namespace) -> int:
    runs = Workspace(TOOLS).runs
    model = checked(AgentSpec, {"name": "-", "model": model_named(options.model) or None}, "No fork was made").model
    text = None if options.text is None else typed(options.text)
    edit = edit_from_text(runs.events(runs.summary(options.run).id), options.at, text, model)
    return _launch(runs, partial(runs.fork, options.run, edit), options)


def show(options: Namespace) -> int:
    runs, printer = Workspace(TOOLS).runs, printer_for(options)
    status = runs.summary(options.run).status
    for event in unsourced.marked(runs.events(options.run)):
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
    return follow(runs, runs.resume(options.run), options)


def export(options: Namespace) -> int:
    workspace, as_zip = Workspace(TOOLS), options.form == "zip"
    spec, saved = find_agent(workspace, options.agent, take_files=options.form != "yaml", to_run=False)
    if options.form == "python":
        from python_export.script import Script

        script = Script(workspace, spec, saved)
        sys.stdout.write(script.text())
        print(printable("".join(f"Not included: {note}\n" for note in script.not_included)), end="", file=sys.stderr)
    elif not as_zip:
        sys.stdout.write(workspace.transfer.exported(spec, saved))
    elif sys.stdout.isatty():
        raise UserError("A ZIP cannot be shown in a terminal. Send it to a file by adding: > agent.zip")
    else:
        workspace.transfer.export_with_files(sys.stdout.buffer, spec, saved)
    return 0


def course(options: Namespace) -> int:
    from ui.sharing.course_page import course_page

    lessons = Workspace(TOOLS).lessons
    known = lessons.course() | lessons.own()
    names = {str(number): id for number, id in enumerate(lessons.course(), 1)}
    names |= {name.casefold(): id for id, lesson in known.items() for name in (id, lesson.title)}
    for name in (name for name in map(typed, options.lesson) if name.casefold() not in names):
        raise UserError(f"There is no lesson “{one_line(name, 80)}”. Give its number in the course, or its title.")
    ids = [names[typed(name).casefold()] for name in options.lesson] or lessons.course()
    if sys.stdout.isatty():
        raise UserError("A web page cannot be shown in a terminal. Send it to a file by adding: > course.html")
    sys.stdout.buffer.write(course_page({id: known[id] for id in ids}).encode())
    return 0


def import_(options: Namespace) -> int:
    from cli.importing import import_file

    try:
        with Path(options.file).open("rb") as content:
            told = import_file(Workspace(TOOLS), content, options.yes, _progress)
    except OSError as error:
        raise UserError(f"{typed(options.file)} cannot be read ({error.strerror}). Check the path.") from error
    print(printable("\n".join(told)))
    return 0


def backup(options: Namespace) -> int:
    print(Workspace(TOOLS).backups.make(Path(options.file) if options.file else None))
    print("It holds no keys or secrets. Those stay in secrets.json.", file=sys.stderr)
    return 0


def restore(options: Namespace) -> int:
    print(f"Restored. What was here before is in {Workspace(TOOLS).backups.restore(Path(options.file))}")
    return 0


def _launch(runs: Runs, begin: Callable[[], Begun], options: Namespace) -> int:
    return follow(runs, with_download(begin, agreed=options.yes), options)


def _progress(text: str, share: float) -> None:
    if sys.stderr.isatty():
        print(f"\r{printable(one_line(text, 60))} {share:.0%}\x1b[K\r", end="", file=sys.stderr, flush=True)
