"""The commands for whoever runs a server: `worker`, `owner-link` and `copy-home`."""

import asyncio
import logging
import signal
import sys
from argparse import Namespace
from contextlib import suppress

from engine.errors import UserError
from engine.support.folders import home_folder
from engine.support.text import count
from engine.workspace import Workspace
from tool_library import TOOLS


def worker(options: Namespace) -> int:
    workspace = Workspace(TOOLS)
    if workspace.teaching.workers() is None:
        raise UserError("A worker needs PostgreSQL. Set LOOPGLASS_DATABASE_URL to the database that the server uses.")
    if not 1 <= options.concurrency <= 1_000:
        raise UserError("--concurrency should be from 1 to 1,000.")
    from cli.worker import Worker

    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("cli.worker").setLevel(logging.INFO)
    for chatty in ("procrastinate", "psycopg"):  # They print a traceback for each try while the database is away.
        logging.getLogger(chatty).setLevel(logging.CRITICAL)
    print(f"This worker takes {count(options.concurrency, 'run')} at a time. Press Ctrl+C to close it.", flush=True)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    # PostgreSQL's client cannot use the kind of loop that Windows would choose.
    with suppress(KeyboardInterrupt), asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(Worker(workspace, options.concurrency).serve())
    return 0


def owner_link(options: Namespace) -> int:
    print(f"{options.url or 'http://localhost:8501'}/enter/{Workspace(TOOLS).door.owner_link()}")
    print("It works once, within a day. If the server has another address, give that with --url.", file=sys.stderr)
    return 0


def copy_home(options: Namespace) -> int:
    from engine.export import sqlite_to_postgres

    copied = sqlite_to_postgres.copy_home(home_folder())
    kinds = {"agents": "agent", "runs": "run", "files": "file", "members": "member"}
    print(f"Copied {', '.join(count(copied[table], word) for table, word in kinds.items())}, and the settings.")
    print("The home is as it was. Keys and secrets stay in its secrets.json.")
    return 0
