"""How long a lesson takes to open, and the size of a saved run: python -m benchmarks.lessons

Each lesson is timed once, in a new home, from the click on Start until its words and its run are on screen.
The saved run has 20 steps, each a search with a real result, over the JSON protocol with its worked examples.
"""

import json
import os
import statistics
import tempfile
import time

from playwright.sync_api import sync_playwright

from engine.lessons.lessons import course_ids
from engine.spec import AgentSpec
from engine.workspace import Workspace
from tests.support import chromium
from tests.support.app_server import AppServer
from tests.support.stand_in import KEY, StandIn
from tool_library import TOOLS
from ui.sharing.page import run_page


def opening_times(workspace):
    app, times = AppServer(), []
    with sync_playwright() as playwright:
        try:
            page = chromium.launch(playwright).new_page(viewport={"width": 1440, "height": 900})
            page.goto(f"{app.url}/learn")
            for id in course_ids():
                start = page.wait_for_selector(f".st-key-start_{id} button")
                start.scroll_into_view_if_needed()
                page.wait_for_timeout(3000)
                began = time.perf_counter()
                start.dispatch_event("click")
                chromium.watch_for(
                    page, ".pinned:not(:empty)" if workspace.lessons.get(id).screens[0].run else ".prose"
                )
                times.append(time.perf_counter() - began)
                page.get_by_text("All lessons").click()
        finally:
            app.stop()
    return times


def saved_size(workspace):
    model = StandIn()
    os.environ.update(OPENAI_API_KEY=KEY, OPENAI_BASE_URL=model.url)
    searches = ({"tool": "search_docs", "args": {"query": f"diameter euros {n}"}} for n in range(19))
    model.script(*(json.dumps({"thought": "I need more.", "action": a}) for a in [*searches, {"answer": "Done."}]))
    settings = {"tools": ["calculator", "search_docs", "dates"], "limits": {"steps": 20, "tokens": 10**6}}
    live = workspace.runs.start(AgentSpec(name="Long", model="openai:gpt-4o-mini", protocol="json", **settings), "Go")
    assert live.finished.result().steps == 20
    return len(run_page(live.log.events).encode())


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["LOOPGLASS_HOME"] = home
        workspace = Workspace(TOOLS)
        times = opening_times(workspace)
        print(f"A lesson opens in {statistics.median(times):.2f} s (median), {max(times):.2f} s at worst")
        print(f"A saved run of 20 steps has {saved_size(workspace) / 1000:.0f} kB")


if __name__ == "__main__":
    main()
