"""Reads the command line. Each command imports what it needs, so that none pays for another."""

import argparse
import io
import os
import re
import sys

from engine.errors import UserError
from engine.support.disk_errors import explained

BAD_INPUT = 2


def main(arguments: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Files and pipes get UTF-8 whatever the locale; a terminal keeps its own encoding.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.isatty():
        sys.stdin.reconfigure(encoding="utf-8", errors="replace")
    options = _parser().parse_args(arguments)
    try:
        status = _carry_out(options)
        sys.stdout.flush()  # At exit, it would be too late to say that the disk is full.
        return status
    except UserError as error:
        return _refuse(error)
    except KeyboardInterrupt:
        return 1
    except BrokenPipeError:  # As when the output goes to `head`.
        _drop_output()
        return 1
    except OSError as error:
        if (fault := explained(error)) is None:
            raise
        try:
            sys.stdout.flush()
        except OSError:
            _drop_output()
        return _refuse(fault)
    finally:
        if tracing := sys.modules.get("engine.runs.opentelemetry_export"):
            tracing.wait_a_little()


def _carry_out(options: argparse.Namespace) -> int:
    if options.command is None:
        from cli.serve import serve

        return serve(options)
    if options.command == "eval":
        from cli.evaluate import evaluate

        return evaluate(options)
    if options.command == "batch":
        from cli.batch import batch

        return batch(options)
    if options.command in ("draft", "improve"):
        from cli import assisting

        return int(getattr(assisting, options.command)(options))
    if options.command == "mcp":
        from cli import mcp_stdio

        return mcp_stdio.serve(options)
    if options.command in ("worker", "owner-link", "copy-home"):
        from cli import hosting

        return int(getattr(hosting, options.command.replace("-", "_"))(options))
    if options.command == "check":
        from cli.check import check

        return check(options)
    from cli import commands

    return int(getattr(commands, options.command.replace("import", "import_"))(options))


def _refuse(error: UserError) -> int:
    from cli.trace import printable

    print(f"loopglass: {printable(str(error))}", file=sys.stderr)
    return BAD_INPUT


def _drop_output() -> None:
    """Or Python would try to write what is left of it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="loopglass",
        description="Build an agent and watch it think. With no command, opens the Studio in your browser.",
        epilog="Exit status: 0 answered, 1 ended without an answer, 2 bad input.",
        allow_abbrev=False,
    )
    parser.add_argument("--port", type=_port, metavar="N", help="the port to serve on (default: 8501 or the next free)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--shared", action="store_true", help="host a class: members sign in, over the network")
    parser.add_argument("--host", metavar="ADDRESS", help="with --shared, where to listen (default: everywhere)")
    parser.add_argument("--url", type=_url, help="with --shared, the address that members use, as behind a proxy")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    run = command("run", "run an agent on a task")
    show = command("show", "print a stored run")
    resume = command("resume", "carry on a run that was interrupted")
    fork = command("fork", "change one event of a run, and run on from there as a new run")
    export = command("export", "print an agent as a file")
    test = command("eval", "run an agent on a file of test cases, and exit with 1 if any fails")
    sheet = command("batch", "run an agent on each row of a sheet, and write the sheet with its results")
    improve = command("improve", "look for a better agent on a file of test cases, and print it if there is one")
    for with_agent in (run, export, test, sheet, improve):
        with_agent.add_argument("agent", metavar="AGENT", help="an agent file, or a saved or example agent's name")
    run.add_argument(
        "task", metavar="TASK", nargs="?", default="", help="it may be left out if there are inputs or files"
    )
    run.add_argument("--input", action="append", default=[], metavar="NAME=VALUE", help="one of the agent's inputs")
    run.add_argument("--attach", action="append", default=[], metavar="FILE", help="a file for this task alone")
    run.add_argument("--model", metavar="M", help="local[:NAME or PATH], anthropic:ID, CONNECTION:ID or human")
    run.add_argument("--strategy", metavar="S", help="the loop to use instead of the agent's own")
    run.add_argument("--after", metavar="RUN", help="ask this as a follow-up to that run's answer")
    for asking in (run, resume, fork):
        asking.add_argument("--yes", action="store_true", help="approve plans, calls and the model download")
    for with_run in (show, resume, fork):
        with_run.add_argument("run", metavar="RUN", help="the run's id")
    for with_log in (run, show, resume, fork):
        with_log.add_argument("--json", action="store_true", help="print the whole log, one event a line")
    fork.add_argument("--at", type=int, required=True, metavar="SEQ", help="the event's seq, from show --json")
    text = "an observation's text, an action's arguments, a plan as JSON, or at a request the instructions"
    fork.add_argument("--text", metavar="TEXT", help=text)
    fork.add_argument("--model", metavar="M", help="at a request, the model from that step on")
    forms = "zip includes its files, and python is a script that needs no Loopglass"
    export.add_argument("--as", dest="form", choices=["yaml", "zip", "python"], default="yaml", help=forms)
    _case_options(test)
    _test_options(test)
    _case_options(improve)
    _assistant_options(command("draft", "print an agent file, drafted from one sentence"), improve)
    _sheet_options(sheet)
    served = command("mcp", "serve agents as MCP tools, on standard input and output")
    served.add_argument("agents", metavar="AGENT", nargs="+", help="agent files, or saved or example agents' names")
    for queued in (run, test, sheet):
        queued.add_argument("--queue", action="store_true", help="have a worker do it, and follow it from here")
    worker = command("worker", "carry out the runs and tests that wait in PostgreSQL's queue")
    worker.add_argument("--concurrency", type=int, default=16, metavar="N", help="how many at a time (default: 16)")
    link = command("owner-link", "print a new one-time link that signs the owner in to a shared server")
    link.add_argument("--url", type=_url, help="the server's address")
    command("copy-home", "copy the SQLite home into the PostgreSQL database of LOOPGLASS_DATABASE_URL")
    _check_options(command("check", "try each strategy on a real model, for a few cents, and say what fails"))
    which = "a number in the course, or any lesson's title; can be given several times (default: the whole course)"
    command("course", "print the lessons, the talk and the glossary as one web page").add_argument(
        "--lesson", action="append", default=[], metavar="L", help=which
    )
    backup = command("backup", "save the database, files and settings as one ZIP")
    backup.add_argument("file", metavar="FILE", nargs="?", help="where to (default: backups/ in the home folder)")
    command("restore", "go back to a backup, after backing up what is here").add_argument("file", metavar="FILE")
    take_in = command("import", "save an exported agent, lesson or run here")
    take_in.add_argument("file", metavar="FILE", help="a YAML, JSON or ZIP file")
    take_in.add_argument("--yes", action="store_true", help="grant it all that it asks for, such as secrets and files")
    return parser


def _assistant_options(draft: argparse.ArgumentParser, improve: argparse.ArgumentParser) -> None:
    draft.add_argument("sentence", metavar="SENTENCE", help="what the agent should do")
    draft.add_argument("files", metavar="FILE", nargs="*", help="documents or tables for it to answer from")
    improve.add_argument("--json", action="store_true", help="print all that was tried, and the verdict")
    improve.add_argument("--budget", type=float, default=5, metavar="DOLLARS", help="for all its runs (default: 5)")
    improve.add_argument("--tries", type=int, default=6, metavar="N", help="how many changes to try (default: 6)")
    for either in (draft, improve):
        either.add_argument("--model", metavar="M", help="the agent's model, which also does the writing")
        either.add_argument("--yes", action="store_true", help="approve the model download")


def _case_options(test: argparse.ArgumentParser) -> None:
    test.add_argument("cases", metavar="TASKS_FILE", help="CSV, Excel, ODS or JSONL, with task and expected")
    test.add_argument(
        "--grade",
        choices=["contains", "exact", "number", "fields", "tools", "judge"],
        help="default: contains, or fields if only result fields are expected",
    )
    test.add_argument("--tolerance", type=float, default=0, metavar="X", help="how far off a number may be")
    test.add_argument("--judge", metavar="M", help="the model that judges")
    for name in ("task", "expected"):
        test.add_argument(f"--{name}-column", metavar="NAME", help=f"if it is not called {name}")


def _test_options(test: argparse.ArgumentParser) -> None:
    test.add_argument("--json", action="store_true", help="print a line for each run, and the totals last")
    test.add_argument("--model", action="append", metavar="M", help="can be given several times")
    test.add_argument("--strategy", action="append", metavar="S", help="can be given several times")
    test.add_argument("--repeats", type=int, default=1, metavar="N")
    test.add_argument("--concurrency", type=int, default=4, metavar="N")
    test.add_argument("--budget", type=float, metavar="DOLLARS", help="the most that all runs may cost together")
    test.add_argument("--yes", action="store_true", help="approve calls and the model download")


def _sheet_options(sheet: argparse.ArgumentParser) -> None:
    sheet.add_argument("sheet", metavar="SHEET", help="CSV, Excel, ODS or JSONL. Columns named like inputs fill them")
    sheet.add_argument("--out", required=True, metavar="FILE", help="an .xlsx or .csv file to write")
    sheet.add_argument("--task-column", metavar="NAME", help="if it is not called task")
    sheet.add_argument("--model", metavar="M", help="local[:NAME or PATH], anthropic:ID or CONNECTION:ID")
    sheet.add_argument("--concurrency", type=int, default=4, metavar="N")
    sheet.add_argument("--budget", type=float, metavar="DOLLARS", help="the most that all rows may cost together")
    sheet.add_argument("--yes", action="store_true", help="approve calls and the model download")


def _check_options(check: argparse.ArgumentParser) -> None:
    check.add_argument("--model", metavar="M", help="local[:NAME or PATH], anthropic:ID, openai:ID or CONNECTION:ID")
    check.add_argument("--strategy", action="append", metavar="S", help="can be given several times (default: all)")
    check.add_argument("--budget", type=float, default=0.25, metavar="DOLLARS", help="for all runs (default: 0.25)")
    check.add_argument("--json", action="store_true", help="print a line for each strategy, and the totals last")
    check.add_argument("--yes", action="store_true", help="approve the model download")


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port; use a number from 1 to 65535")
    return int(text)


def _url(text: str) -> str:
    if not re.fullmatch(r"https?://[\w.:\[\]-]+/?", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a site's address; write one like https://agents.example.org")
    return text.rstrip("/")
