"""How a server grows with a long run, and whether it shrinks again after many runs and tabs.

python -m benchmarks.growth

- Length: a new server, warmed by one short run, runs 100 to 1,000 steps while a bare tab follows. Stored bytes are
  the growth of the database, and memory is the growth of the server's resident size.
- Wear: a server is warmed by five tabs. Then 200 tabs, four at a time, each make ten runs of three steps and close.
  The last figure is taken after three minutes of rest.
"""

import asyncio
import os
import sqlite3
import sys
import tempfile
import time
from contextlib import closing, contextmanager

from benchmarks.bare_tab import bare_tab
from benchmarks.counting_model import NO_LIMITS, counting_model, task
from benchmarks.measuring import megabytes
from engine.spec import AgentSpec
from engine.workspace import Workspace
from tests.support.app_server import AppServer
from tool_library import TOOLS

LENGTHS, TABS, RUNS_A_TAB, AT_ONCE, RESTING_SECONDS = (100, 250, 500, 1000), 200, 10, 4, 190


@contextmanager
def warmed_server():
    with tempfile.TemporaryDirectory() as home:
        os.environ["LOOPGLASS_HOME"] = home
        workspace, server = Workspace(TOOLS), AppServer()
        for steps in (3, *LENGTHS):
            counter = {"example_task": task(steps - 1), "tools": ["calculator"], "limits": NO_LIMITS}
            workspace.agents.save(AgentSpec(name=f"To{steps}", **counter))
        try:
            for _ in range(5):
                asyncio.run(visit(server, 3))
            time.sleep(3)
            yield server, workspace
        finally:
            server.stop()


async def visit(server, steps, runs=1):
    async with bare_tab(server.url, f"agent=To{steps}") as tab:
        for _ in range(runs):
            await tab.load(press="Run")
            assert len(await tab.follow()) == 5 * steps - 1


def stored(workspace):
    with closing(sqlite3.connect(workspace.home / "loopglass.db")) as database:
        return database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]


def by_length():
    for steps in LENGTHS:
        with warmed_server() as (server, workspace):
            disk, memory = stored(workspace), megabytes(server.process.pid)
            asyncio.run(visit(server, steps))
            disk, memory = stored(workspace) - disk, megabytes(server.process.pid) - memory
            print(f"{steps} steps: {disk / steps:.0f} bytes stored and {memory * 1000 / steps:.0f} kB of memory a step")


def by_wear():
    async def one_after_another(server):
        for _ in range(TABS // AT_ONCE):
            await visit(server, 3, RUNS_A_TAB)

    async def all_tabs(server):
        await asyncio.gather(*(one_after_another(server) for _ in range(AT_ONCE)))

    with warmed_server() as (server, _):
        before = megabytes(server.process.pid)
        asyncio.run(all_tabs(server))
        at_once = megabytes(server.process.pid)
        time.sleep(RESTING_SECONDS)
        after = megabytes(server.process.pid)
    print(f"{before:.0f} MB before, {at_once:.0f} MB at the end, {after:.0f} MB at rest ({after / before - 1:+.0%})")


def main():
    with counting_model():
        for name, measure in {"length": by_length, "wear": by_wear}.items():
            if name in sys.argv or len(sys.argv) == 1:
                measure()


if __name__ == "__main__":
    main()
