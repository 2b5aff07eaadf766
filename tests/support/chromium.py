"""Finding, or failing that installing, a Chromium for Playwright to drive."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

# The headless shell is the same engine without a window, and takes about half the processor time.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def installed():
    return os.environ.get("LOOPGLASS_TEST_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright):
    """A browser, or None if there is none to be had."""
    found = installed()
    if not found and not Path(playwright.chromium.executable_path).exists():
        install = subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], capture_output=True)
        if install.returncode:
            return None
    return playwright.chromium.launch(executable_path=found, args=QUIET)


def watch_for(page, selector):
    """For timing. Playwright's own wait soon looks only twice a second."""
    while not page.query_selector(selector):
        page.wait_for_timeout(10)
