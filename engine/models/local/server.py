"""The chat model's llama.cpp child process, and the line of calls that wait for it."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

from engine.log.endings import Ending
from engine.models.errors import Endpoint
from engine.models.local import runtime
from engine.models.local.process import ServerProcess
from engine.models.local.prompt_caches import PromptCaches
from engine.models.local.slot import Slot
from engine.models.local.weights import Weights

WINDOW = 8192
_IDLE_SECONDS = 15 * 60

logger = logging.getLogger(__name__)


class _Child(ServerProcess):
    slot: Slot

    def __init__(self, weights: Weights, caches: PromptCaches | None) -> None:
        super().__init__(weights, WINDOW, caches.folder if caches else None)
        self.caches, self.began = caches, time.monotonic()
        # Loading outlives a caller that is stopped, so the next run finds the model ready.
        self.ready = asyncio.create_task(asyncio.to_thread(self.load))

    def load(self) -> Endpoint | None:
        stamp = ""
        with suppress(OSError):  # Loading says what is wrong with the file.
            about = self.weights.path.stat()
            stamp = f"{about.st_size} {about.st_mtime_ns}"
        service = super().load()
        if service:
            build = f"{self.build} {stamp}"
            self.slot = Slot(service, self.weights, build, self.parking_room, self.caches)
            if self.caches:
                self.caches.drop(self.weights, except_build=build)
        return service


class LocalServer:
    """Holds one model at a time, and gives its memory back when it has been idle for a while."""

    def __init__(self) -> None:
        self._line = asyncio.Lock()
        self._child: _Child | None = None
        self._idle_timer: asyncio.TimerHandle | None = None
        self._status, self._watchers = "", list[Callable[[str], None]]()

    @property
    def busy(self) -> bool:
        return self._line.locked()

    @property
    def slot(self) -> Slot:
        """Once the model has loaded."""
        assert self._child
        return self._child.slot

    @contextmanager
    def watched_by(self, watcher: Callable[[str], None]) -> Iterator[None]:
        """It is told how loading and first reading are going, whichever call they are for."""
        self._watchers.append(watcher)
        try:
            if self._status:
                watcher(self._status)
            yield
        finally:
            self._watchers.remove(watcher)

    def report(self, status: str) -> None:
        if status != self._status:
            self._status = status
            for watcher in self._watchers:
                watcher(status)

    @asynccontextmanager
    async def serving(self, weights: Weights, caches: PromptCaches | None = None) -> AsyncIterator[None]:
        async with self._line:
            if self._idle_timer:
                self._idle_timer.cancel()
            try:
                if self._child and caches and self._child.caches != caches:
                    self.unload()
                await self.service(weights, caches)
                yield
            finally:
                self._idle_timer = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self.unload)

    async def service(self, weights: Weights, caches: PromptCaches | None = None) -> Endpoint:
        """Where the model answers, after starting it, or starting it again if it has died."""
        if not self._child or self._child.weights != weights or self._child.process.poll() is not None:
            self.unload()
            self._child = _Child(weights, caches)
        service = await self._loaded(self._child)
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

    async def _loaded(self, child: _Child) -> Endpoint | None:
        """llama.cpp does not say how far it has got, so the seconds are counted."""
        try:
            while not child.ready.done():
                seconds = int(time.monotonic() - child.began)
                self.report(f"Loading {child.weights.title}…" + (f" {seconds} s" if seconds else ""))
                await asyncio.wait([child.ready], timeout=1)
        finally:
            self.report("")
        return child.ready.result()

    def unload(self) -> None:
        if self._child:
            self._child.end()
            self._child = None


SERVER = LocalServer()
