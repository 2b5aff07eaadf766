"""Search by meaning: the passages whose vectors are nearest to the query's."""

import math
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from functools import lru_cache
from typing import Any

from engine.tool import Supplies, ToolError, count
from tool_library.documents.stored import StoredDocument
from tool_library.search import vectors
from tool_library.search.keywords import Place

SECONDS_WAITED = 20
"""For vectors to be made. After that, a document is searched by keywords until its vectors are there."""
SECONDS_FOR_QUERY = 20
_GIBBERISH = (
    *("xkcd vrmp", "lkjhg", "qzvwp", "hjdks wpeoq", "brzzt fnord", "mnbvc ouiyt", "snorfle grunk", "plimbo zarg"),
    *("uwhef kjsdn", "jjxx qqpz", "ghrtl", "йцукен щшгн"),
)


class Meanings:
    def __init__(self, embed: vectors.Embed, documents: Sequence[StoredDocument], supplies: Supplies) -> None:
        self._embed, self._paths = embed, [document.path for document in documents]
        self._jobs = [
            (document.file.name, vectors.ask_for(path, supplies.connections))
            for document, path in zip(documents, self._paths, strict=True)
            if vectors.kept(path) is None
        ]
        # Counted from the oldest job, so that one long document is waited for only once.
        deadline = min((job.asked_at for job in vectors.backlog()), default=0) + SECONDS_WAITED
        for name, job in self._jobs:
            while time.monotonic() < deadline and not job.ended.wait(0.1):
                supplies.progress(f"Preparing {name} for search by meaning", job.share)

    def gap(self) -> str:
        """Why some documents cannot be searched by meaning, if any cannot."""
        if waiting := [name for name, job in self._jobs if not job.ended.is_set()]:
            names = waiting[0] if len(waiting) == 1 else count(len(waiting), "document")
            return f"Search by meaning is still preparing {names}."
        return next((job.problem for _, job in self._jobs if job.problem), "")

    def nearest(self, query: str, most: int) -> list[Place]:
        (wanted, like_gibberish), found, passages = self._read(query), [], 0
        for document, rows in enumerate(map(vectors.kept, self._paths)):
            if rows is not None:
                likeness, passages = rows["vector"] @ wanted, passages + len(rows)
                found += [(likeness[row], (document, int(rows["number"][row]))) for row in likeness.argsort()[-most:]]
        # The more passages there are, the closer one of them comes by chance.
        unrelated = max(0.25 + 0.015 * math.log(passages or 1), like_gibberish + 0.1)
        return [place for score, place in sorted(found, reverse=True)[:most] if score > unrelated]

    def _read(self, query: str) -> tuple[Any, float]:
        """Its vector, and its likeness to gibberish. On a thread, so that a model that hangs cannot fail the call."""
        answer: Future[tuple[Any, float]] = Future()

        def work() -> None:
            try:
                [vector] = vectors.vectors_of(self._embed, [query])
                answer.set_result((vector, float(vector @ _gibberish(self._embed))))
            except Exception as error:
                answer.set_exception(error)

        threading.Thread(target=work, name="query vector", daemon=True).start()
        try:
            return answer.result(SECONDS_FOR_QUERY)
        except TimeoutError:
            raise ToolError("Search by meaning was too slow, perhaps as the computer is busy. Search again.") from None


@lru_cache(maxsize=1)
def _gibberish(embed: vectors.Embed) -> Any:
    total = vectors.vectors_of(embed, _GIBBERISH).sum(axis=0)
    return total / math.hypot(*total)
