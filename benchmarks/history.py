"""The Runs page over 100,000 runs, and a large test set: python -m benchmarks.history

- Runs: one real run's row is copied 100,000 times, with seeded tasks and answers of 30 words each, 20 agents and 200
  days. Each action is timed five times in Chromium, from the click or key until its result is on the page.
- Test set: 1,000 cases, 32 at a time, with a budget. The stand-in model is another process, keeps its
  connections open and takes 500 ms a reply. The ideal is 1,000 / 32 replies in a row.
  The clock runs from the start of the batch to its last verdict.
"""

import gc
import multiprocessing
import os
import random
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta

from playwright.sync_api import sync_playwright

from engine.spec import AgentSpec
from engine.test_sets.cases import Case, CaseSet
from engine.workspace import Workspace
from tests.support import chromium
from tests.support.app_server import AppServer
from tests.support.stand_in import KEY, Say, StandIn
from tool_library import TOOLS

RUNS, CASES, AT_ONCE, REPLY_SECONDS = 100_000, 1_000, 32, 0.5


def serve(addresses):
    model = StandIn(keep_alive=True)
    model.script(Say("Yes.", delay=REPLY_SECONDS))
    addresses.put(model.url)
    model.closing.wait()


def large_test(workspace):
    cases = CaseSet(name="Large", cases=[Case(task=f"Task {n}", expected="yes") for n in range(CASES)])
    tests, agent = workspace.tests, AgentSpec(name="Mine", tools=["calculator"])
    gc.freeze()  # As the server and `loopglass eval` do.
    workspace.runs.start(agent, "Load the SDK").finished.result()
    began = time.perf_counter()
    runner = tests.start(tests.named("Large"), tests.plan(cases, [(agent, None)], at_once=AT_ONCE), 100)
    runner.finished.result()
    taken, ideal = time.perf_counter() - began, CASES / AT_ONCE * REPLY_SECONDS
    assert all(cell.passed for cell in tests.batch(runner.id).cells.values())
    print(f"{CASES:,} cases: {taken:.1f} s, {taken / ideal:.2f} times the ideal")


def fill(workspace):
    agents = [workspace.agents.save(AgentSpec(name=f"Agent {n}")) for n in range(20)]
    draws = random.Random(1)
    words = ["".join(draws.choices("abcdefghijklmnop", k=6)) for _ in range(5_000)]
    with closing(sqlite3.connect(workspace.home / "loopglass.db")) as database, database:
        database.row_factory = sqlite3.Row
        row = dict(database.execute("SELECT * FROM runs ORDER BY started_at").fetchone())

        def copy(number):
            task, answer = (" ".join(draws.choices(words, k=30)) for _ in range(2))
            task += f" needle{number}" * (number < 5)
            at, agent = datetime.now(UTC) - timedelta(days=200 * (1 - number / RUNS)), draws.choice(agents)
            texts = {"task": task, "answer": answer, "words": f"{task} {answer}", "agent_name": agent.spec.name}
            return row | texts | {"id": f"{number:012}", "agent_id": agent.id, "started_at": f"{at:%Y-%m-%d %H:%M:%S}"}

        insert = f"INSERT INTO runs ({', '.join(row)}) VALUES ({', '.join(f':{name}' for name in row)})"
        database.executemany(insert, map(copy, range(RUNS)))


def runs_page():
    app, times = AppServer(), {"Opening Runs": [], "A search for the oldest run": [], "Charts of all": []}

    def timed(name, act, shown):
        page.wait_for_timeout(1000)
        began = time.perf_counter()
        act()
        chromium.watch_for(page, shown)
        times[name].append(1000 * (time.perf_counter() - began))

    def search(text):
        page.get_by_label("Search").fill(text)
        return page.query_selector("input[aria-label=Search]")

    with sync_playwright() as playwright:
        try:
            page = chromium.launch(playwright).new_page(viewport={"width": 1440, "height": 900})
            page.goto(f"{app.url}/ask")
            page.wait_for_timeout(5000)
            for number in range(5):
                link = page.wait_for_selector("a:has-text('Runs')")
                timed("Opening Runs", lambda link=link: link.dispatch_event("click"), ".clickable li")
                field = search(f"needle{number}")
                timed(
                    "A search for the oldest run", lambda field=field: field.press("Enter"), ".clickable li:only-child"
                )
                search("").press("Enter")
                charts = page.get_by_role("tab", name="Charts").element_handle()
                timed("Charts of all", charts.click, ".stacks")
                page.get_by_role("tab", name="List").click()
                page.wait_for_selector(".clickable li")
                page.click("a:has-text('Ask')")
        finally:
            app.stop()
    for name, taken in times.items():
        print(f"{name}: median {statistics.median(taken):.0f} ms, worst {max(taken):.0f} ms")


def main():
    addresses = multiprocessing.Queue()
    multiprocessing.Process(target=serve, args=[addresses], daemon=True).start()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(LOOPGLASS_HOME=home, ANTHROPIC_API_KEY=KEY, ANTHROPIC_BASE_URL=addresses.get())
        workspace = Workspace(TOOLS)
        large_test(workspace)
        fill(workspace)
        runs_page()


if __name__ == "__main__":
    main()
