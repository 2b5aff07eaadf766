"""Carrying out the runs and tests that wait in the queue, and taking over those of workers that have gone."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any

import procrastinate
from procrastinate.exceptions import ProcrastinateException
from procrastinate.jobs import Status

from engine.cluster.leases import LEASE_SECONDS
from engine.errors import CapReached, TakenOver, UserError
from engine.runs.live_run import LiveRun
from engine.runs.runs import Runs
from engine.workspace import Workspace

_BEAT_SECONDS = 2
_PARK_AFTER_SECONDS = 5

logger = logging.getLogger(__name__)


class Worker:
    def __init__(self, workspace: Workspace, at_once: int) -> None:
        self._workspace, self._at_once = workspace, at_once

    async def serve(self) -> None:
        """Until it is cancelled. Its runs then go back in the queue, as they do if the database goes away."""
        asyncio.get_running_loop().set_exception_handler(_quietly)
        while True:
            try:
                await self._serve_while_connected()
            except (ProcrastinateException, OSError):
                logger.warning("The database is not answering. Trying again.")
            await asyncio.sleep(1)

    async def _serve_while_connected(self) -> None:
        address = self._workspace.process_state.database.address
        app = procrastinate.App(connector=procrastinate.PsycopgConnector(conninfo=address, min_size=1, max_size=3))
        for name, work in (("run", self._run), ("test", self._test), ("sheet", self._sheet)):
            app.task(name=name, retry=procrastinate.RetryStrategy(wait=1))(work)
        async with app.open_async():
            sweeping = asyncio.create_task(_sweep(app))
            try:
                await app.run_worker_async(
                    concurrency=self._at_once,
                    fetch_job_polling_interval=1,
                    update_heartbeat_interval=_BEAT_SECONDS,
                    stalled_worker_timeout=LEASE_SECONDS,
                    shutdown_graceful_timeout=0.1,
                    delete_jobs="always",
                    install_signal_handlers=False,
                )
            finally:
                sweeping.cancel()

    async def _run(self, id: str, member: str) -> None:
        runs = self._workspace.of(member).runs
        with suppress(TakenOver, CapReached):  # Under a spent cap, it stays to be resumed.
            while live := await asyncio.to_thread(runs.take_up, id):
                logger.info("Run %s: working on it.", id)
                try:
                    await _until_over_or_waiting(live, runs)
                finally:
                    await asyncio.to_thread(live.let_go)
                if await asyncio.to_thread(runs.questions, id):  # An answer puts it back in the queue.
                    return

    async def _test(self, id: str, member: str) -> None:
        tests = self._workspace.of(member).tests
        if runner := await asyncio.to_thread(tests.take_up, id):
            logger.info("Test %s: working on it.", id)
            await asyncio.shield(asyncio.wrap_future(runner.finished))

    async def _sheet(self, id: str, member: str) -> None:
        if runner := await asyncio.to_thread(self._workspace.of(member).sheets.take_up, id):
            logger.info("Sheet %s: working on it.", id)
            await asyncio.shield(asyncio.wrap_future(runner.finished))


async def _until_over_or_waiting(live: LiveRun, runs: Runs) -> None:
    """A run that only waits for a person gives its place up."""
    busy_at = time.monotonic()
    while not live.finished.done():
        await asyncio.sleep(0.05)
        if live.log.clock.ticking:
            busy_at = time.monotonic()
        elif time.monotonic() - busy_at > _PARK_AFTER_SECONDS:
            if await asyncio.to_thread(runs.questions, live.id):
                return
            busy_at = time.monotonic()
    live.finished.result()


async def _sweep(app: procrastinate.App) -> None:
    """A stalled job is replaced, not retried, so that its worker cannot finish it on waking."""
    while True:
        await asyncio.sleep(_BEAT_SECONDS)
        with suppress(ProcrastinateException):  # Another worker may be doing the same.
            for job in await app.job_manager.get_stalled_jobs(seconds_since_heartbeat=LEASE_SECONDS):
                again = app.configure_task(job.task_name, lock=job.lock, priority=job.priority + 1)
                await again.defer_async(**job.task_kwargs)
                await app.job_manager.finish_job(job, Status.FAILED, delete_job=True)
                logger.info("The worker that had %s has gone, so it is back in the queue.", job.lock)


def _quietly(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A job's outcome cannot be recorded once it was replaced, or while the database is away."""
    if not isinstance(context.get("exception"), ProcrastinateException | UserError):
        loop.default_exception_handler(context)
