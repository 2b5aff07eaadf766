"""How long the Studio takes to answer a click: python -m benchmarks.clicks [--local]

Each click is timed in the browser, from the button's release to the end of two frames. The first is the first to show
an answer, such as a ticked tool or a new button. The other shows the full outcome: it follows the server's last message
and the page's last change. A run is going throughout: on a stand-in that takes a step every two seconds or, with
--local, on SmolLM2 1.7B. There are three goes, each with a new server and browser, and their clicks count together.
"""

import json
import os
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

from benchmarks.bare_browser import bare_browser
from benchmarks.counting_model import NO_LIMITS, counting_model, task
from benchmarks.measuring import spread
from engine.spec import AgentSpec
from engine.workspace import Workspace
from tests.support.app_server import AppServer
from tool_library import TOOLS

GOES, ROUNDS = 3, 10
IN_THE_VIEW = "a tab of the view"


class Clicks:
    def __init__(self, tab, workspace):
        self.tab, self.workspace, self.times = tab, workspace, defaultdict(list)

    def going(self):
        return [run for run in self.workspace.history.newest(1) if run.status == "running"]

    def keep_running(self):
        """The local model answers when it sees fit."""
        if not self.going():
            self.press(".st-key-run button")
            self.tab.wait_for("locate('.draft', '')")

    def press(self, selector, words="", in_page=False):
        place = self.tab.wait_for(f"locate({selector!r}, {words!r})")
        self.tab.mouse("Moved", *place)
        time.sleep(0.4)
        self.tab.evaluate(f"void (press = {json.dumps({'inPage': in_page})})")
        for action, pause in (("Pressed", 0.06), ("Released", 0.5)):
            self.tab.mouse(action, *place)
            time.sleep(pause)

    def time(self, name, selector, words=""):
        self.press(selector, words, in_page=name == IN_THE_VIEW)
        self.times[name].append(self.tab.wait_for("outcome()"))

    def click(self, name, selector, words=""):
        self.keep_running()
        self.time(name, selector, words)

    def choose(self, name, label, option):
        self.keep_running()
        self.press(f'[role="combobox"][aria-label*="{label}"]')
        self.time(name, '[role="option"]', option)


def one_round(clicks):
    for name in ("Run", "Pause", "Continue", "Stop", "Run"):
        clicks.time(name, f".st-key-{name.lower()} button")
    clicks.click("a tool", "button", "Dates and times")
    clicks.click("a limit", '.limit-field [aria-label="Lower"]')
    for strategy in ("Reflexion", "ReAct"):
        clicks.choose("a strategy", "Loop strategy", strategy)
    for fold in ("More settings", "Advanced"):
        clicks.click("a fold", "summary", fold)
    clicks.click("a setting", "label", "how many steps it has left")
    for fold in ("Advanced", "More settings"):
        clicks.click("a fold", "summary", fold)
    clicks.click("Save", "button", "Save")
    for tab in ("Loop", "Graph", "Raw", "What the model sees"):
        clicks.click(IN_THE_VIEW, '[role="tab"]', tab)
    for name in ("Breakpoints", "Share"):
        clicks.click(name, "button", name)
        clicks.tab.escape()
        time.sleep(1)
    for agent in ("Stock analyst", "Mine"):
        clicks.choose("another agent", "Agent", agent)
    for run in clicks.going():
        clicks.workspace.runs.stop(run.id)


def one_go(is_local):
    model = nullcontext() if is_local else counting_model()
    with tempfile.TemporaryDirectory() as home, model, bare_browser() as tab:
        os.environ["LOOPGLASS_HOME"] = home
        workspace = Workspace(TOOLS)
        agent = {"tools": ["calculator", "search_docs"], "example_task": task(1000, words_a_second=10)}
        model_name = "local:smollm2-1.7b" if is_local else None
        workspace.agents.save(AgentSpec(name="Mine", model=model_name, limits=NO_LIMITS, **agent))
        app, clicks = AppServer(), Clicks(tab, workspace)
        try:
            tab.open(f"{app.url}/?agent=Mine", Path(__file__).with_suffix(".js").read_text(encoding="utf-8"))
            tab.wait_for("window.locate?.('button', 'Save')")
            for _ in range(ROUNDS):
                one_round(clicks)
        finally:
            app.stop()
    return clicks.times


def report(name, clicks):
    first, full = (spread([click[frame] for click in clicks]) for frame in ("first", "full"))
    print(f"{name}\n  first answer: {first}\n  full outcome: {full}", flush=True)


def main():
    times = defaultdict(list)
    for go in range(1, GOES + 1):
        taken = one_go(is_local="--local" in sys.argv)
        report(f"Go {go}", list(chain(*taken.values())))
        for name, each in taken.items():
            times[name] += each
    for name, each in {**times, "All": list(chain(*times.values()))}.items():
        report(name, each)


if __name__ == "__main__":
    main()
