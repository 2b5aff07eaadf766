"""A llama.cpp server in a child process, from the parent's side."""

import json
import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from engine.models.errors import Endpoint
from engine.models.local.weights import Weights

_BRIEF_WAITS = {"GOMP_SPINCOUNT": "1000"}
"""By default a thread that waits for another keeps its core for milliseconds, which that other may need."""


class ServerProcess:
    def __init__(self, weights: Weights, window: int, caches: Path | None = None) -> None:
        self.weights, self._window, self._caches_folder = weights, window, caches
        self.build, self.parking_room = "", 0
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115  It lives as long as the process.
        command = [sys.executable, "-P", str(Path(__file__).with_name("child.py"))]
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env={**_BRIEF_WAITS, **os.environ},
            start_new_session=True,
        )

    def load(self) -> Endpoint | None:
        """Waits until the model answers, and says where. None if it would not load."""
        assert self.process.stdin and self.process.stdout
        key = secrets.token_urlsafe(24)
        settings = {"path": str(self.weights.path), "key": key, "window": self._window, "embeds": self.weights.embeds}
        settings["caches"] = str(self._caches_folder or "")
        with suppress(OSError):  # It has died already, and its last words say why.
            self.process.stdin.write(json.dumps(settings).encode() + b"\n")
            self.process.stdin.flush()
        for line in self.process.stdout:
            if line.startswith(b'{"address"'):
                said = json.loads(line)
                self.build, self.parking_room = said["build"], said["parking_room"]
                return Endpoint("The local model", f"{said['address']}/v1", key)
        return None

    def last_words(self) -> str:
        self._errors.seek(0)
        lines = self._errors.read().decode(errors="replace").partition("Traceback")
        return (lines[0] or lines[2])[-2000:]  # llama.cpp's own words say more than Python's.

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        self._errors.close()
