"""How long the Studio takes to answer a click: python -m benchmarks.clicks [--local]

Each click is timed in the browser, from the button's release to the end of the frame that shows its full outcome. For a
click that goes to the server, that is the frame after its last message and the page's last change. A run is going
throughout: on a stand-in that writes 30 words a second or, with --local, on SmolLM2 1.7B.
"""

import os
import sys
import tempfile
from collections import defaultdict
from contextlib import nullcontext

from playwright.sync_api import sync_playwright

from benchmarks.counting_model import NO_LIMITS, counting_model, task
from benchmarks.measuring import spread
from engine.spec import AgentSpec
from engine.workspace import Workspace
from tests.support import chromium
from tests.support.app_server import AppServer
from tests.support.studio import Studio
from tool_library import TOOLS

ROUNDS = int(os.environ.get("R", 10))
TIMER = """{
  const afterFrame = () => requestAnimationFrame(() => setTimeout(() => (window.took = performance.now() - pressed)));
  let waiting = null;
  const changed = () => {
    window.changedAt = performance.now();
    if (window.pressed && !window.inPage) waiting ??= setTimeout(() => { waiting = null; afterFrame(); });
  };
  WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", () => { window.heard = true; changed(); });
    }
  };
  addEventListener("pointerup", (up) => { window.pressed ||= up.timeStamp; window.inPage && afterFrame(); }, true);
  new MutationObserver(changed).observe(document, {
    subtree: true, childList: true, characterData: true, attributeFilter: ["data-test-script-state"],
  });
}"""
SETTLED = """(inPage || heard && performance.now() - changedAt > 300)
  && document.querySelector('[data-test-script-state="notRunning"]') && took"""


class Clicks:
    def __init__(self, page):
        self.page, self.times = page, defaultdict(list)

    def time(self, name, target, in_page=False):
        target.evaluate("target => target.scrollIntoView({ block: 'center' })")  # Clear of the form's footer.
        target.hover()
        self.page.wait_for_timeout(400)
        self.page.evaluate("inPage => void Object.assign(window, { inPage, took: 0, heard: 0, pressed: 0 })", in_page)
        self.page.mouse.down()
        self.page.wait_for_timeout(60)
        self.page.mouse.up()
        self.page.wait_for_timeout(500)
        self.times[name, in_page].append(self.page.wait_for_function(SETTLED, polling=200).json_value())

    def choose(self, name, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.time(name, self.page.get_by_role("option", name=option, exact=True))


def one_round(clicks, studio, workspace):
    page = clicks.page
    form, view = page.get_by_test_id("stSidebar"), page.locator(".view")
    clicks.time("a tool", form.get_by_role("button", name="Dates and times"))
    clicks.time("a limit", form.get_by_test_id("stNumberInputStepDown").first)
    for strategy in ("Reflexion", "ReAct"):
        clicks.choose("a strategy", "Loop strategy", strategy)
    for fold in ("More settings", "Advanced"):
        clicks.time("a fold", form.locator("summary", has_text=fold))
    clicks.time("a setting", form.get_by_text("how many steps it has left"))
    for fold in ("Advanced", "More settings"):
        clicks.time("a fold", form.locator("summary", has_text=fold))
    clicks.time("Save", studio.button("Save"))
    for tab in ("Loop", "Graph", "Raw", "What the model sees"):
        clicks.time("a tab of the view", view.get_by_role("tab", name=tab), in_page=True)
    for name in ("Breakpoints", "Share"):
        clicks.time(name, page.get_by_role("button", name=name).locator("visible=true"))
        page.keyboard.press("Escape")
        studio.settle()
    for name, key in (("Pause", "pause"), ("Continue", "continue"), ("Stop", "stop"), ("Run", "run")):
        clicks.time(name, page.locator(f".st-key-{key} button:visible"))
    for agent in ("Stock analyst (example)", "Mine"):
        clicks.choose("another agent", "Agent", agent)
    workspace.runs.stop(workspace.history.newest(1)[0].id)
    clicks.time("Run", studio.button("Run"))


def main():
    is_local = "--local" in sys.argv
    model = nullcontext() if is_local else counting_model()
    with tempfile.TemporaryDirectory() as home, model, sync_playwright() as playwright:
        os.environ["LOOPGLASS_HOME"] = home
        workspace = Workspace(TOOLS)
        agent = {"tools": ["calculator", "search_docs"], "example_task": task(1000, words_a_second=30)}
        model_name = "local:smollm2-1.7b" if is_local else None
        workspace.agents.save(AgentSpec(name="Mine", model=model_name, limits=NO_LIMITS, **agent))
        app = AppServer()
        try:
            studio = Studio(page := chromium.launch(playwright).new_page(viewport={"width": 1440, "height": 900}))
            page.add_init_script(TIMER)
            page.goto(f"{app.url}/?agent=Mine")
            studio.press("Run")
            page.locator(".draft").first.wait_for()
            clicks = Clicks(page)
            for _ in range(ROUNDS):
                one_round(clicks, studio, workspace)
        finally:
            app.stop()
    for (name, _), each in clicks.times.items():
        print(f"{name}: {spread(each)}")
    to_server = [one for (_, in_page), each in clicks.times.items() if not in_page for one in each]
    print(f"Those that go to the server: {spread(to_server)}")
    print(f"All: {spread([one for each in clicks.times.values() for one in each])}")


if __name__ == "__main__":
    main()
