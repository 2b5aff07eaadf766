"""The embedding model behind search by meaning. It has a llama.cpp process of its own, beside the chat model's."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from engine.errors import UserError
from engine.models.errors import Endpoint
from engine.models.local import runtime
from engine.models.local.process import ServerProcess
from engine.models.local.weights import Original, Weights
from engine.tool import ToolError

if TYPE_CHECKING:
    from engine.models.local.install import Installation

WEIGHTS = Weights(
    id="granite-embedding-97m-multilingual-r2",
    title="Granite Embedding 97M",
    licence="Apache-2.0",
    convert=Original(repo="ibm-granite/granite-embedding-97m-multilingual-r2", quantization="Q8_0"),
    embeds=True,
)
DOWNLOAD_SIZE = 220_000_000
"""Known beforehand, so that the hub is not asked anything until the person agrees."""
IDLE_SECONDS = 120.0
_LONGEST_TEXT = 4_000  # In bytes, of which a token has at least one.
_WINDOW = 4_096
_WHERE = "in the Library, under Your files"

logger = logging.getLogger(__name__)


class Embedder:
    """Starts the model when it is needed, and gives its memory back when it has been idle for a while."""

    def __init__(self) -> None:
        self.installation: Installation | None = None
        self._changing, self._callers = threading.RLock(), 0
        self._running: tuple[ServerProcess, Endpoint] | None = None
        self._idle_timer: threading.Timer | None = None

    def download(self) -> "Installation":
        """Goes on in the background. A model that would not load is replaced."""
        from engine.models.local import hub, install

        if self.installation and self.installation.state == "working":
            return self.installation
        try:
            offer = install.offer(WEIGHTS)
        except hub.Unreachable as error:
            raise UserError("The model hub cannot be reached. Check your internet connection and try again.") from error
        except hub.NotServed as error:
            raise UserError(
                f"The model hub will not serve {WEIGHTS.title}. If a firewall or a mirror stands between, "
                "ask for it to be let through. Otherwise try again later."
            ) from error
        if WEIGHTS.failed_to_load:
            self.unload()
            with suppress(OSError):  # The installation says what is wrong with the folder.
                WEIGHTS.remove()
        self.installation = install.Installation(offer)
        return self.installation

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Raises `ToolError` if the model cannot do it. One that has crashed is started again, once."""
        import httpx2

        if not WEIGHTS.installed and self.installation and self.installation.state == "working":
            raise ToolError("The model for search by meaning is still being downloaded.")
        cut = [text.encode(errors="ignore")[:_LONGEST_TEXT].decode(errors="ignore") or " " for text in texts]
        for _ in range(2):
            with self._serving() as (process, service):
                try:
                    with httpx2.Client(trust_env=False, verify=False, timeout=120) as client:  # Plain loopback.
                        headers = {"Authorization": f"Bearer {service.key}"}
                        response = client.post(f"{service.url}/embeddings", json={"input": cut}, headers=headers)
                    return [
                        list(map(float, entry["embedding"])) for entry in response.raise_for_status().json()["data"]
                    ]
                except (httpx2.HTTPError, TypeError) as error:  # Damaged weights give nulls.
                    logger.warning("The embedding model failed: %r", error)
                    self._end(process)
        WEIGHTS.record_load(succeeded=False)
        raise ToolError(f"The model for search by meaning keeps failing. Download it again {_WHERE}.")

    def unload(self) -> None:
        with self._changing:
            if self._running:
                self._running[0].end()
                self._running = None

    @contextmanager
    def _serving(self) -> Iterator[tuple[ServerProcess, Endpoint]]:
        with self._changing:
            if not self._running or not WEIGHTS.installed:
                self.unload()
                self._running = _start()
            running, self._callers = self._running, self._callers + 1
        try:
            yield running
        finally:
            with self._changing:
                self._callers -= 1
                if self._idle_timer:
                    self._idle_timer.cancel()
                self._idle_timer = threading.Timer(IDLE_SECONDS, self._unload_if_idle)
                self._idle_timer.daemon = True
                self._idle_timer.start()

    def _end(self, process: ServerProcess) -> None:
        with self._changing:
            if self._running and self._running[0] is process:  # Another caller may have replaced it already.
                self.unload()

    def _unload_if_idle(self) -> None:
        with self._changing:
            if not self._callers:
                self.unload()


def _start() -> tuple[ServerProcess, Endpoint]:
    if not WEIGHTS.installed:
        raise ToolError(f"Search by meaning lacks its model. Download that {_WHERE}.")
    process, service = None, None
    try:
        process = ServerProcess(WEIGHTS, _WINDOW)
        service = process.load()
    except OSError as error:
        logger.warning("llama.cpp could not be started: %s", error)
    if process and service is None and (problem := runtime.problem()):
        process.end()
        raise ToolError(" ".join(problem))
    WEIGHTS.record_load(succeeded=service is not None)
    if process and service:
        return process, service
    if process:
        logger.warning("llama.cpp could not load %s:\n%s", WEIGHTS.path, process.last_words())
        process.end()
    raise ToolError(f"The model for search by meaning would not load, and may be damaged. Download it again {_WHERE}.")


EMBEDDER = Embedder()
