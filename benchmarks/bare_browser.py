"""Chromium with nothing listening in. Playwright is told of every message to the page, which slows each redraw."""

import itertools
import json
import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx2
import psutil
from websockets.sync.client import connect

from tests.support import chromium
from tests.support.app_server import wait_until


@contextmanager
def bare_browser():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = ["--headless", "--remote-debugging-port=0", f"--user-data-dir={profile}", "--window-size=1440,900"]
        flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        command = [chromium.installed(), *flags, *chromium.QUIET, "about:blank"]
        # In a session of its own, like anyone's browser. Linux shares the cores out by session.
        browser = psutil.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True)
        try:
            note = Path(profile, "DevToolsActivePort")
            port = wait_until(lambda: note.exists() and note.read_text()).split()[0]
            tabs = wait_until(lambda: httpx2.get(f"http://127.0.0.1:{port}/json", trust_env=False).json())
            page = next(tab for tab in tabs if tab["type"] == "page")
            with connect(page["webSocketDebuggerUrl"], proxy=None) as socket:
                yield Tab(socket)
        finally:
            for process in [*browser.children(), browser]:
                process.terminate()
            browser.wait()


class Tab:
    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count()

    def open(self, url, first_script):
        self._call("Page.enable")
        self._call("Page.addScriptToEvaluateOnNewDocument", source=first_script)
        self._call("Page.navigate", url=url)

    def evaluate(self, script):
        return self._call("Runtime.evaluate", expression=script, returnByValue=True)["result"].get("value")

    def wait_for(self, script, seconds=30):
        deadline = time.monotonic() + seconds
        while not (value := self.evaluate(script)):
            assert time.monotonic() < deadline, f"gave up waiting for {script}"
            time.sleep(0.2)
        return value

    def mouse(self, action, x, y):
        held = {"button": "left", "clickCount": 1} if action != "Moved" else {}
        self._call("Input.dispatchMouseEvent", type=f"mouse{action}", x=x, y=y, **held)

    def escape(self):
        for action in ("keyDown", "keyUp"):
            self._call("Input.dispatchKeyEvent", type=action, key="Escape", windowsVirtualKeyCode=27)

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": (id := next(self._ids)), "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(30))).get("id") != id:
            pass
        return reply["result"]
