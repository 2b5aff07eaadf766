"""The chat model's llama.cpp child process, and the line of calls that wait for it."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from engine.log.endings import Ending
from engine.models.errors import Endpoint
from engine.models.local import runtime
from engine.models.local.pausing import Pauser
from engine.models.local.process import ServerProcess
from engine.models.local.weights import Weights

WINDOW = 8192
_IDLE_SECONDS = 15 * 60

logger = logging.getLogger(__name__)


class _Child(ServerProcess):
    def __init__(self, weights: Weights) -> None:
        super().__init__(weights, WINDOW)
        self.pauser: Pauser | None = None
        # Loading outlives a caller that is stopped, so the next run finds the model ready.
        self.ready = asyncio.create_task(asyncio.to_thread(self.load))

    def load(self) -> Endpoint | None:
        service = super().load()
        if self.fills_cores:
            self.pauser = Pauser(self.process.pid)
        return service

    def end(self) -> None:
        super().end()
        if self.pauser:
            self.pauser.close()


class LocalServer:
    """Holds one model at a time, and gives its memory back when it has been idle for a while."""

    def __init__(self) -> None:
        self._line = asyncio.Lock()
        self._child: _Child | None = None
        self._idle_timer: asyncio.TimerHandle | None = None

    @property
    def busy(self) -> bool:
        return self._line.locked()

    def make_way(self) -> None:
        """Free the cores for a moment, so that a click is answered quickly."""
        if self.busy and (child := self._child) and child.pauser:
            child.pauser.pause()

    @asynccontextmanager
    async def serving(self, weights: Weights) -> AsyncIterator[None]:
        async with self._line:
            if self._idle_timer:
                self._idle_timer.cancel()
            try:
                await self.service(weights)
                yield
            finally:
                self._idle_timer = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self.unload)

    async def service(self, weights: Weights) -> Endpoint:
        """Where the model answers, after starting it, or starting it again if it has died."""
        if not self._child or self._child.weights != weights or self._child.process.poll() is not None:
            self.unload()
            self._child = _Child(weights)
        service = await asyncio.shield(self._child.ready)
        if service is None and (problem := await asyncio.to_thread(runtime.problem)):
            self.unload()
            raise Ending("error", problem[0], f"{problem[1]} {runtime.USE_A_SERVER}", "model")
        weights.record_load(succeeded=service is not None)
        if service is None:
            logger.warning("llama.cpp could not load %s:\n%s", weights.path, self._child.last_words())
            self.unload()
            raise Ending(
                "error",
                f"{weights.title} would not load. The file may be damaged, or too large for this computer.",
                "Choose “On this computer” and run it again to be offered another model, or pick one in Settings.",
                "model",
            )
        return service

    def unload(self) -> None:
        if self._child:
            self._child.end()
            self._child = None


SERVER = LocalServer()
