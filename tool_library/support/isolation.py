"""Reading files in a child process, so that one which crashes a parser or never ends cannot hurt the server."""

import faulthandler
import logging
import os
import pickle
import queue
import signal
import sqlite3
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar, cast

from engine.tool import Progress, ToolError, no_progress

T = TypeVar("T")
Message = tuple[str, Any]

MOST_MEMORY = 2_000_000_000
MOST_SECONDS = 15 * 60
MOST_SILENT_SECONDS = 90
_IDLE_SECONDS = 20  # Starting takes longer than reading most files, and files come in batches.
_IDLE_MEMORY = 300_000_000
_ROOT = Path(__file__).resolve().parents[2]
_CLOSED: Message = ("closed", None)
_NEXT_STEP = "Split it up, or open it and save a new copy, and add that."

logger = logging.getLogger(__name__)
_slots = threading.BoundedSemaphore(max(2, min(4, os.cpu_count() or 1)))
_idle: dict["_Child", threading.Timer] = {}
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_idle.clear)


def isolated(name: str, function: Callable[..., T], *arguments: Any, progress: Progress = no_progress) -> T:
    """Calls `function(*arguments, progress)`, a module-level function. `name` is the file's, for messages."""
    while not _slots.acquire(timeout=0.5):
        progress("Waiting for other files to be read", 0)
    try:
        child = _take_idle() or _Child()
        try:
            kind, value = child.call(name, function, arguments, progress)
        except BaseException:
            child.end()
            raise
        _keep_idle(child)
    finally:
        _slots.release()
    if kind == "error":
        raise value
    return cast(T, value)


class _Child:
    def __init__(self) -> None:
        import psutil

        start = f"import sys; sys.path.insert(0, sys.argv[1]); from {__name__} import serve; serve()"
        command = [sys.executable, "-P", "-c", start, str(_ROOT)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._watched = psutil.Process(self.process.pid)
        self._messages: queue.SimpleQueue[Message] = queue.SimpleQueue()
        threading.Thread(target=_relay, args=(self.process.stdout, self._messages.put), daemon=True).start()

    def call(self, name: str, function: Callable[..., Any], arguments: tuple[Any, ...], progress: Progress) -> Message:
        assert self.process.stdin
        with suppress(OSError):  # It has died, which its output tells.
            _send(self.process.stdin, ("call", (function, arguments)))
        began = heard = time.monotonic()
        while True:
            try:
                (kind, value), heard = self._messages.get(timeout=0.05), time.monotonic()
            except queue.Empty:
                kind, value = "silence", None
            if kind in ("result", "error"):
                return kind, value
            if kind == "memory" or self.memory() > MOST_MEMORY:
                raise ToolError(f"Reading “{name}” took over {MOST_MEMORY / 1e9:g} GB of memory. {_NEXT_STEP}")
            if kind in ("closed", "crash"):
                logger.warning("The reader of %r crashed. %s", name, value or "")
                raise ToolError(f"“{name}” made its reader crash, and may be damaged. {_NEXT_STEP}")
            if time.monotonic() > min(began + MOST_SECONDS, heard + MOST_SILENT_SECONDS):
                raise ToolError(f"Reading “{name}” took too long, and was stopped. {_NEXT_STEP}")
            if kind == "progress":
                progress(*value)

    def memory(self) -> int:
        import psutil

        try:
            # On Windows, a virtual environment's Python only starts the real one.
            family = [self._watched, *(self._watched.children() if sys.platform == "win32" else ())]
            return sum(process.memory_info().rss for process in family)
        except psutil.Error:
            return 0

    def end(self) -> None:
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()


def _take_idle() -> _Child | None:
    with suppress(KeyError):
        while True:
            child, timer = _idle.popitem()
            timer.cancel()
            if child.process.poll() is None:
                return child
            child.end()
    return None


def _keep_idle(child: _Child) -> None:
    def retire() -> None:
        if _idle.pop(child, None):
            child.end()

    _idle[child] = timer = threading.Timer(_IDLE_SECONDS if child.memory() < _IDLE_MEMORY else 0, retire)
    timer.daemon = True
    timer.start()


def _send(pipe: IO[bytes], message: Message) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _relay(pipe: IO[bytes], take: Callable[[Message], object]) -> None:
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            take(pickle.load(pipe))
    take(_CLOSED)


def serve() -> None:
    """The child's life, which ends when its input closes. That also happens when the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on.
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not mix with the messages.
    calls: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def take(message: Message) -> None:
        os._exit(0) if message is _CLOSED else calls.put(message[1])

    def tell(kind: str, value: Any) -> None:
        try:
            _send(output, (kind, value))
        except BrokenPipeError:  # The parent has gone, and `take` has yet to hear.
            os._exit(0)

    threading.Thread(target=_relay, args=(os.fdopen(os.dup(0), "rb"), take), daemon=True).start()
    while True:
        function, arguments = calls.get()
        # Should the parent be gone, this ends even a parser that never lets another thread run.
        faulthandler.dump_traceback_later(MOST_SECONDS + 60, exit=True)
        try:
            tell("result", function(*arguments, lambda *told: tell("progress", told)))
        except (ToolError, OSError, sqlite3.OperationalError) as error:
            tell("error", error)
        except MemoryError:
            tell("memory", None)
        except BaseException:  # A panic in a Rust library is no `Exception`.
            tell("crash", traceback.format_exc())
        faulthandler.cancel_dump_traceback_later()
