"""From the command to a usable Studio, and the memory that it then holds while idle.

python -m benchmarks.start_up

The browser is already open. "Usable" is the Run button, the agent form and the ways in all being on screen.
Every start has a new home, so each also creates its database.
"""

import os
import statistics
import sys
import tempfile
import time

from playwright.sync_api import sync_playwright

from benchmarks.measuring import megabytes
from tests.support import chromium
from tests.support.app_server import PROJECT, AppServer
from tests.support.stand_in import KEY, StandIn
from tests.support.studio import Studio

STARTS = 5
IDLE_SECONDS = 6
USABLE = """[...document.querySelectorAll(".st-key-editor *")].some(
  host => host.shadowRoot?.querySelector(".editor.ready"))"""


def one_start(browser, **environment):
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        script = [sys.executable, PROJECT / "scripts" / "start.py", "--no-browser", "--port"]
        app = AppServer(lambda port: [*script, port], LOOPGLASS_HOME=home, **environment)
        try:
            page.goto(app.url, wait_until="commit")
            page.wait_for_function(USABLE)  # Polled every frame; Playwright's own waiting backs off to half a second.
            seconds = time.perf_counter() - began
            Studio(page).press("Watch one")
            page.wait_for_timeout(IDLE_SECONDS * 1000)
            memory = megabytes(app.process.pid)
        finally:
            page.close()
            app.stop()
    return seconds, memory


def main():
    for name in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    cases = {"no key": {}, "Claude key": {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": StandIn().url}}
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        for name, environment in cases.items():
            seconds, memory = zip(*(one_start(browser, **environment) for _ in range(STARTS)), strict=True)
            print(
                f"{name}: usable in {statistics.median(seconds):.2f} s (slowest {max(seconds):.2f} s), "
                f"{statistics.median(memory):.0f} MB idle"
            )


if __name__ == "__main__":
    main()
