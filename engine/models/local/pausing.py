"""Pausing the model's process for a moment. Even at low priority, it slows a click on a computer whose cores it fills.

A paused process cannot notice that its parent has gone. So this file also runs as a small program, which wakes it then.
"""

import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

_SECONDS = 0.4  # From the press of a button to the end of a slow redraw.


class Pauser:
    def __init__(self, pid: int) -> None:
        self._process, self._paused = psutil.Process(pid), threading.Lock()
        command = [sys.executable, "-P", __file__, str(pid)]
        self._waker = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)

    def pause(self) -> None:
        if self._paused.acquire(blocking=False):
            with suppress(psutil.Error):
                self._process.suspend()
            threading.Timer(_SECONDS, self._resume).start()

    def close(self) -> None:
        self._waker.communicate()

    def _resume(self) -> None:
        with suppress(psutil.Error):
            self._process.resume()
        self._paused.release()


def _wake_when_input_closes(pid: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on.
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        sys.stdin.read()
        process.resume()


if __name__ == "__main__":
    _wake_when_input_closes(int(sys.argv[1]))
