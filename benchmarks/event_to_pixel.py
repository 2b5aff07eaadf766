"""How long after an event is logged the browser has drawn it, with many steps already on screen.

python -m benchmarks.event_to_pixel [--steps 1000]

A stand-in model races through the first steps, then streams 30 words a second. Each event of the next 40 steps is
timed from its `at` (stamped before it is saved) to the end of the first frame that shows it. The same is done on
the baseline commit, and on both the Build and the Watch tab, in turns.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.baseline import PROJECT, check_out_baseline
from benchmarks.counting_model import NO_LIMITS, counting_model, task
from benchmarks.measuring import RECORD_FRAMES, delays_to_pixel, spread
from engine.workspace import Workspace
from tests.support import chromium
from tests.support.app_server import AppServer
from tool_library import TOOLS

MEASURED_STEPS = 40


def delays(browser, tree, tab, on_screen):
    agent = {"name": "Long", "tools": ["calculator"], "limits": dict(NO_LIMITS)}
    agent["example_task"] = task(on_screen + MEASURED_STEPS, words_a_second=30, racing=on_screen)
    with tempfile.TemporaryDirectory() as home:
        os.environ["LOOPGLASS_HOME"] = home
        (file := Path(home) / "long.json").write_text(json.dumps(agent))
        subprocess.run([sys.executable, "-m", "cli", "import", file], cwd=tree, check=True, capture_output=True)
        app = AppServer(lambda port: [sys.executable, "-mcli", "--no-browser", "--port", port], cwd=tree)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        try:
            page.goto(f"{app.url}/?agent=Long")
            page.locator(".view").evaluate(RECORD_FRAMES)
            if tab:
                page.get_by_role("tab", name=tab).click()
            page.get_by_role("button", name="Run", exact=True).click()
            ending = page.locator(".ending").element_handle()  # Found once, since searching the page is slow.
            page.wait_for_function("ending => !ending.hidden", arg=ending, polling=1000, timeout=900_000)
            page.wait_for_timeout(200)
            frames = page.evaluate("frames_")
        finally:
            page.close()
            app.stop()
        workspace = Workspace(TOOLS)
        events = workspace.runs.events(workspace.history.newest(1)[0].id)
    first = next(event.seq for event in events if event.path == f"step/{on_screen + 1}")
    return delays_to_pixel(events[first - 1 :], frames)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--steps", type=int, default=1000)
    on_screen = parser.parse_args().steps
    with tempfile.TemporaryDirectory() as folder, counting_model(), sync_playwright() as playwright:
        browser, before = chromium.launch(playwright), check_out_baseline(folder)
        for tree, tab in ((before, None), (PROJECT, "Watch"), (PROJECT, "Build")):
            print(f"{tab or 'Baseline'}, after {on_screen} steps: {spread(delays(browser, tree, tab, on_screen))}")


if __name__ == "__main__":
    main()
