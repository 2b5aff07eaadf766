"""A program that has used the sandbox ends cleanly, and leaves no worker behind."""

import subprocess
import sys

import psutil
import pytest

from tests.support.app_server import PROJECT

START = """
import asyncio, time, psutil
from engine.support import background
from engine.tools.toolbox import call_tool
from tool_library.python import PYTHON, Program

def call(code):
    return call_tool(PYTHON.build(PYTHON.options(seconds=120), None), Program(code=code))
"""
UNDER_WAY = """
calls = [background.submit(call(code)) for code in ("while True: pass", "import time; time.sleep(119)")]
for one in calls:
    one.add_done_callback(lambda _: print("A call that exit cut short got a result."))
while len(workers := psutil.Process().children()) < 2:
    time.sleep(0.01)
background.submit(call("1")).result()
print(*(worker.pid for worker in workers))
"""


def printed_by(script):
    ended = subprocess.run(
        [sys.executable, "-c", START + script], cwd=PROJECT, capture_output=True, text=True, timeout=90
    )
    assert (ended.returncode, ended.stderr) == (0, "")
    return ended.stdout


@pytest.mark.parametrize("wait", ["asyncio.run({})", "background.submit({}).result()"], ids=["script", "engine"])
def test_exit_straight_after_a_call(wait):
    script = f"print({wait.format('call(str(42))')}.text)"

    assert [printed_by(script) for _ in range(3)] == ["42\n"] * 3  # It is a race, so once would prove little.


def test_exit_during_calls_ends_their_workers_and_gives_them_no_result():
    workers = [int(pid) for pid in printed_by(UNDER_WAY).split()]

    assert len(workers) == 2
    assert not [pid for pid in workers if psutil.pid_exists(pid) and psutil.Process(pid).status() != "zombie"]
