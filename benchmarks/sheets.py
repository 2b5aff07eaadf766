"""A large sheet: python -m benchmarks.sheets

- Time: 1,000 rows, 32 at a time, with a budget. The stand-in model is another process, keeps its connections open and
  takes 500 ms a reply. The ideal is 1,000 / 32 replies in a row. The clock runs from the first row to the last.
- Memory: 10,000 rows against a stand-in that answers at once. It is this process's resident memory as each thousand
  rows are done, and after the results have been written as XLSX.
"""

import gc
import multiprocessing
import os
import tempfile
import time

import psutil

from engine.sheets.sheet import Matching
from engine.spec import AgentSpec
from engine.workspace import Workspace
from tests.support.stand_in import KEY, Say, StandIn
from tool_library import TOOLS
from ui.sheets import writing
from ui.sheets.reading import read_sheet

AT_ONCE, REPLY_SECONDS = 32, 0.5
AGENT = AgentSpec(name="Mine", tools=["calculator"])


def serve(addresses):
    model = StandIn(keep_alive=True)
    model.script(lambda body: Say("Yes.", delay=REPLY_SECONDS * ("Slow" in str(body["messages"]))))
    addresses.put(model.url)
    model.closing.wait()


def sheet_of(workspace, count, word):
    content = "\n".join(["id,task", *(f"{n},{word} ticket {n} {'with some words ' * 12}" for n in range(count))])
    file = read_sheet("rows.csv", content.encode(), AGENT)
    plan = workspace.sheets.plan((AGENT, None), file.heading, file.rows, Matching(task_column="task"), at_once=AT_ONCE)
    return workspace.sheets.create(plan, file.rows)


def timed(workspace):
    sheet, began = sheet_of(workspace, 1_000, "Slow"), time.perf_counter()
    workspace.sheets.run(sheet.id, 100, "new").finished.result()
    taken, ideal = time.perf_counter() - began, 1_000 / AT_ONCE * REPLY_SECONDS
    assert workspace.sheets.get(sheet.id).counts == {"answered": 1_000}
    print(f"1,000 rows: {taken:.1f} s, {taken / ideal:.2f} times the ideal")


def measured(workspace):
    sheet, sizes = sheet_of(workspace, 10_000, "Quick"), []
    runner = workspace.sheets.run(sheet.id, 1000, "new")
    while len(sizes) < 10:
        time.sleep(0.5)
        if workspace.sheets.get(sheet.id).done >= 1_000 * (len(sizes) + 1):
            sizes.append(psutil.Process().memory_info().rss / 1e6)
    runner.finished.result()
    with tempfile.TemporaryFile() as file:
        writing.write_xlsx(file, writing.with_results(sheet, workspace.sheets.rows(sheet)))
    print("MB at each 1,000 rows:", *map(round, sizes), f"The last is {sizes[-1] / sizes[0]:.2f} times the first.")
    print(f"After writing: {psutil.Process().memory_info().rss / 1e6:.0f} MB")


def main():
    addresses = multiprocessing.Queue()
    multiprocessing.Process(target=serve, args=[addresses], daemon=True).start()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(LOOPGLASS_HOME=home, ANTHROPIC_API_KEY=KEY, ANTHROPIC_BASE_URL=addresses.get())
        workspace = Workspace(TOOLS)
        workspace.runs.start(AGENT, "Load the SDK").finished.result()
        gc.freeze()  # As the server and `loopglass batch` do.
        timed(workspace)
        measured(workspace)


if __name__ == "__main__":
    main()
