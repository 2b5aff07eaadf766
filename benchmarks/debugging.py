"""The slider on a long run, a late fork, and four live lanes: python -m benchmarks.debugging

- Slider: 60 seeded moves on a run of 1,000 steps, half of them short drags and half jumps to anywhere. Each is timed
  from its input event to the end of the next frame.
- Fork: the Observation of step 300 is edited. The time runs until the stand-in model has the first new request.
- Lanes: four runs of 40 steps stream 30 words a second. Events are timed as in `event_to_pixel`.
"""

import os
import random
import statistics
import tempfile
import time
from datetime import datetime
from pathlib import Path

from playwright.sync_api import sync_playwright

from engine.runs.forks import Edit
from engine.spec import AgentSpec
from engine.workspace import Workspace
from tests.support import chromium
from tests.support.app_server import AppServer
from tests.support.stand_in import KEY, Say, StandIn
from tests.support.studio import Studio
from tool_library import TOOLS

THOUGHT = "I have the last result, so now I will work out the next sum."
LIMITS = {"steps": 10_000, "tokens": 10**9, "cost_usd": 10_000, "seconds": 3600}
AGENT = AgentSpec(name="Long", example_task="Count", tools=["calculator"], limits=LIMITS)
MOVE = """(slider, position) => new Promise((drawn) => {
  const began = performance.now();
  slider.value = position;
  slider.dispatchEvent(new Event("input"));
  requestAnimationFrame(() => setTimeout(() => drawn(performance.now() - began)));
})"""
RECORD_FRAMES = """lanes => {
  window.frames_ = lanes.map(() => []);
  lanes.forEach((lane, place) => new MutationObserver(() => {
    const seq = Number(lane.dataset.seq);
    requestAnimationFrame(() => setTimeout(() => frames_[place].push([seq, Date.now()])));
  }).observe(lane, { attributeFilter: ["data-seq"] }));
}"""


def counting_to(last, delay=lambda step: 0):
    def reply(body):
        step = len(body["messages"]) // 2 + 1
        return Say(THOUGHT, [("calculator", {"expression": f"{step} + 1"})] * (step < last), delay=delay(step))

    return reply


def spread(times):
    p95 = statistics.quantiles(times, n=20)[-1]
    return f"median {statistics.median(times):.0f} ms, p95 {p95:.0f} ms, worst {max(times):.0f} ms"


def slider(tab, app, log):
    tab.page.goto(f"{app.url}/?run={log.run_id}")
    tab.page.wait_for_selector(".ending")
    tab.page.wait_for_timeout(3000)
    control = tab.page.query_selector(".player input")  # Found once: searching so large a page disturbs the timing.
    draws, times = random.Random(1), {"drags": [], "jumps": []}
    for _ in range(30):
        position = draws.randint(50, len(log.events))
        times["jumps"].append(control.evaluate(MOVE, position))
        tab.page.wait_for_timeout(200)
        times["drags"].append(control.evaluate(MOVE, position - draws.randint(1, 49)))
        tab.page.wait_for_timeout(200)
    print(*(f"Slider, {name}: {spread(taken)}" for name, taken in times.items()), sep="\n")


def fork(workspace, model, log):
    at = next(event.seq for event in log.events if (event.type, event.path) == ("observation", "step/300/call/1"))
    heard, times = [], []
    model.script(lambda body: heard.append(time.perf_counter()) or Say("Done."))
    for _ in range(5):
        began = time.perf_counter()
        workspace.runs.fork(log.run_id, Edit(at, text="7")).finished.result()
        times.append(1000 * (heard[-1] - began))
    print(f"Fork at step 300: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


def lanes(tab, app, workspace, model):
    model.script(counting_to(41, delay=lambda step: 0.3 if step == 1 else 1 / 30))  # Step 1 lets the page open.
    tab.page.goto(f"{app.url}/?agent=Long")
    tab.go("Compare")
    for button in ("With and without summaries", "Add a lane", "Add a lane"):
        tab.press(button)
        tab.settle()
    for place in (1, 2, 3):  # Off again, so that all four lanes do the same.
        tab.page.get_by_text("Summaries", exact=True).nth(place).click()
        tab.settle()
    tab.press("Run them all")
    tab.page.locator(".lane").nth(3).wait_for()
    tab.page.locator(".lane").evaluate_all(RECORD_FRAMES)
    while any(run.status == "running" for run in workspace.history.newest(4)):
        tab.page.wait_for_timeout(2000)
    tab.page.wait_for_timeout(1000)
    run_ids = tab.page.url.partition("runs=")[2].split("%2C")
    times = [
        next(drawn for seq, drawn in frames if seq >= event.seq) - datetime.fromisoformat(event.at).timestamp() * 1000
        for run_id, frames in zip(run_ids, tab.page.evaluate("frames_"), strict=True)
        for event in workspace.runs.events(run_id)[6:]
    ]
    print(f"Four lanes, {len(times)} events: {spread(times)}")


def main():
    model = StandIn()
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        os.environ.update(LOOPGLASS_HOME=home, ANTHROPIC_API_KEY=KEY, ANTHROPIC_BASE_URL=model.url)
        workspace = Workspace(TOOLS, Path(home))
        workspace.agents.save(AGENT)
        model.script(counting_to(1000))
        long = workspace.runs.start(AGENT, "Count")
        long.finished.result()
        model.requests.clear()
        fork(workspace, model, long.log)
        app = AppServer()
        try:
            tab = Studio(chromium.launch(playwright).new_page(viewport={"width": 1440, "height": 900}))
            slider(tab, app, long.log)
            lanes(tab, app, workspace, model)
        finally:
            app.stop()


if __name__ == "__main__":
    main()
