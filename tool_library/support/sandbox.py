"""Python from a person or a model, run by Monty: another process, with no files, network or environment.

Monty's async API hands results back from threads of its own, which cannot be joined. One that is still inside Python
when the interpreter ends aborts the process. So each call uses the blocking API, on a thread that exit waits for.
"""

import asyncio
import atexit
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any

from pydantic import Field

from engine.tool import Options, ToolError

MODULES = "math, statistics, decimal, random, datetime, re, json, csv, collections, itertools, functools"
_MOST_PRINTED = 1_000_000
_SECONDS_TO_END = 5


class SandboxLimits(Options):
    seconds: int = Field(default=5, ge=1, le=120, title="Seconds for a call, at most")
    memory_mb: int = Field(default=128, ge=8, le=2_000, title="Memory for a call, in MB")


async def run_code(code: str, limits: SandboxLimits, then: str, inputs: dict[str, Any]) -> tuple[str, str]:
    """What `code` printed, and the text that `then` gives. `then` sees `inputs`, and the code's last value as `_last`.

    The text is made inside, since a small value can have an endless one.
    """
    call = _Call(code, limits, then, inputs)
    _calls.start(call)
    try:
        return await asyncio.wrap_future(call.outcome)
    except asyncio.CancelledError:
        call.stop()
        raise


class _Call(threading.Thread):
    def __init__(self, code: str, limits: SandboxLimits, then: str, inputs: dict[str, Any]) -> None:
        super().__init__(name="sandbox", daemon=True)  # Python would wait for any other before `atexit` could stop it.
        self._code, self._limits, self._then, self._inputs = code, limits, then, inputs
        self._stopping, self._lock = threading.Event(), threading.Lock()
        self._worker: int | None = None
        self._slept = 0.0
        self.outcome: Future[tuple[str, str]] = Future()
        self.outcome.set_running_or_notify_cancel()

    def run(self) -> None:
        """A stopped call has no outcome, so a run that exit cuts short logs no failure, and can be resumed."""
        try:
            result = self._result()
            if not self._stopping.is_set():
                self.outcome.set_result(result)
        except Exception as error:
            if not self._stopping.is_set():
                self.outcome.set_exception(error)

    def stop(self) -> None:
        with self._lock, suppress(OSError):
            self._stopping.set()
            if self._worker:
                os.kill(self._worker, getattr(signal, "SIGKILL", signal.SIGTERM))

    def _result(self) -> tuple[str, str]:
        import pydantic_monty as monty

        limits, printed = self._limits, monty.CollectString(_MOST_PRINTED)
        bounds = monty.ResourceLimits(max_feed_duration_secs=limits.seconds, max_memory=limits.memory_mb << 20)
        try:
            with (
                monty.Monty(min_processes=0, request_timeout=limits.seconds + 1) as pool,
                # A sleep in the pool could not be cut short by Stop.
                pool.checkout(limits=bounds, os_policy={"sleep": "call_host"}) as session,
                self._stoppable(session.worker_pid),
            ):
                last = session.feed_run(self._code, print_callback=printed, os=self._sleep)
                inputs = {"_last": last, **self._inputs}
                text = session.feed_run(self._then, inputs=inputs, print_callback=printed, os=self._sleep)
        except monty.MontyError as error:
            before = f"\nBefore that it printed:\n{printed.output[:2000]}" if printed.output else ""
            raise ToolError(_explained(error, limits) + before) from None
        return printed.output, str(text)

    @contextmanager
    def _stoppable(self, worker: int | None) -> Iterator[None]:
        with self._lock:
            self._worker = worker
        try:
            if self._stopping.is_set():
                self.stop()
            yield
        finally:
            with self._lock:
                self._worker = None

    def _sleep(self, *, name: str, args: tuple[Any, ...], **_: Any) -> Any:
        """The one request to the host that is answered."""
        from pydantic_monty import NOT_HANDLED

        if name not in ("time.sleep", "asyncio.sleep"):
            return NOT_HANDLED
        self._slept += max(0.0, args[0])
        if self._slept > self._limits.seconds or self._stopping.wait(args[0]):
            raise TimeoutError
        return None


class _Calls:
    """Those under way in this process."""

    def __init__(self) -> None:
        self._threads: list[_Call] = []
        self._lock, self._is_closed = threading.Lock(), False

    def start(self, call: _Call) -> None:
        with self._lock:
            if not self._is_closed:
                self._threads = [*filter(_Call.is_alive, self._threads), call]
                call.start()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        self.stop()

    def stop(self) -> None:
        with self._lock:
            calls = list(filter(_Call.is_alive, self._threads))
        for call in calls:
            call.stop()
        for call in calls:
            call.join(_SECONDS_TO_END)


_calls = _Calls()
atexit.register(_calls.close)


def stop_sandboxes() -> None:
    """For a server's last moment: one that a signal ends never reaches `atexit`."""
    _calls.stop()


def _explained(error: Any, limits: SandboxLimits) -> str:
    cause = error.exception()
    if getattr(error, "timed_out", False) or isinstance(cause, TimeoutError):
        return f"The code was stopped at its time limit of {limits.seconds} s. Check for an endless loop."
    if isinstance(cause, MemoryError):
        return f"The code was stopped: it needed over {limits.memory_mb} MB, or printed over 1 MB."
    if not hasattr(error, "traceback"):
        return f"The sandbox could not run that: {error}"
    frames = [frame for frame in error.traceback() if frame.filename in ("main.py", "<python-input-0>")]
    where = f"Line {frames[-1].line}: " if frames else ""
    hint = f" The modules here include {MODULES}." if isinstance(cause, ImportError) else ""
    return f"{where}{error.display('type-msg')[:2000]}{hint}"
