"""A model's process that was paused for a click always goes on."""

import subprocess
import sys

import psutil
import pytest

from engine.models.local.pausing import Pauser
from tests.support.app_server import PROJECT, wait_until

PAUSES_FOR_GOOD = """
import sys
from engine.models.local import pausing
pausing._SECONDS = 600
pauser = pausing.Pauser(int(sys.argv[1]))
pauser.pause()
sys.stdin.read()
"""


@pytest.fixture
def model():
    with psutil.Popen([sys.executable, "-c", "print(input())"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as model:
        yield model
        if model.poll() is None:
            model.kill()


def test_it_goes_on_after_any_number_of_clicks_and_may_end_meanwhile(model):
    pauser = Pauser(model.pid)
    for _ in range(3):
        pauser.pause()
    assert model.communicate(b"awake", timeout=30)[0].strip() == b"awake"
    pauser.pause()
    pauser.close()


def test_it_goes_on_when_the_server_is_killed_during_the_pause(model):
    command = [sys.executable, "-c", PAUSES_FOR_GOOD, str(model.pid)]
    with subprocess.Popen(command, cwd=PROJECT, stdin=subprocess.PIPE) as server:
        try:
            wait_until(lambda: model.status() == psutil.STATUS_STOPPED)
        finally:
            server.kill()
    assert model.communicate(b"awake", timeout=30)[0].strip() == b"awake"
