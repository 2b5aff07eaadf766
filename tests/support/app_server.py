"""Loopglass in a process of its own, as a person starts it."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support import forked

PROJECT = Path(__file__).resolve().parents[2]
LOOPGLASS = [sys.executable, "-m", "cli"]


class Printed:
    """A file that a process prints to."""

    def __init__(self):
        self.file = tempfile.NamedTemporaryFile("ab")  # noqa: SIM115

    def __str__(self):
        return Path(self.file.name).read_text(encoding="utf-8", errors="replace")


def loopglass_after(setup=""):
    """The command in a new interpreter, which runs `setup` first. Like a forked one, it lets a tab settle."""
    program = f"import tests.support.settling\n{setup}\nfrom cli.main import main\nraise SystemExit(main())"
    return [sys.executable, "-c", program]


def spawn(command, cwd, environment, output, errors):
    """Only a test forks. A benchmark, or a test that changes how Python starts, gets a new interpreter."""
    is_plain = command[:3] == LOOPGLASS and not any(name.startswith(("PYTHON", "LC_")) for name in environment)
    environment = {**os.environ, **environment}
    if is_plain and forked.IS_POSSIBLE and "PYTEST_CURRENT_TEST" in environment:
        return forked.Forked(command[3:], cwd, environment, output.file.name, errors.file.name)
    if is_plain and "--port" in command:
        command = [*loopglass_after(), *command[3:]]
    streams = {"stdin": subprocess.DEVNULL, "stdout": output.file, "stderr": errors.file}
    return subprocess.Popen(command, cwd=cwd, env=environment, **streams)


def loopglass(*arguments, **environment):
    command, output, errors = [*LOOPGLASS, *map(str, arguments)], Printed(), Printed()
    code = spawn(command, PROJECT, environment, output, errors).wait(90)
    return subprocess.CompletedProcess(command, code, str(output), str(errors))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


class AppServer:
    def __init__(self, command=None, cwd=PROJECT, **environment):
        """`command` is a function from a port to a command line."""
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = command or (lambda port: [*LOOPGLASS, "--no-browser", "--port", port])
        self._cwd, self._environment = cwd, environment
        self._output = Printed()
        self.start()

    def start(self):
        self.process = spawn(self._command(str(self.port)), self._cwd, self._environment, self._output, self._output)
        wait_until(self._listening, 60)

    def stop(self, kill=False):
        self.process.kill() if kill else self.process.terminate()
        self.process.wait(15)

    @property
    def output(self):
        return str(self._output)

    def _listening(self):
        assert self.process.poll() is None, self.output
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def altered_server(setup):
    return AppServer(lambda port: [*loopglass_after(setup), "--no-browser", "--port", port])


def shared_server(*arguments, **environment):
    command = [*LOOPGLASS, "--shared", "--host", "127.0.0.1", "--no-browser", *arguments, "--port"]
    server = AppServer(lambda port: [*command, port], **environment)
    wait_until(lambda: "Press Ctrl+C" in server.output)
    return server


class Worker:
    def __init__(self, *arguments, **environment):
        self._output = Printed()
        self.process = spawn([*LOOPGLASS, "worker", *arguments], PROJECT, environment, self._output, self._output)

    output, stop = AppServer.output, AppServer.stop
