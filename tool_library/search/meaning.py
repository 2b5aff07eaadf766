"""Search by meaning: the passages whose vectors are nearest to the query's."""

import time
from collections.abc import Sequence

from engine.tool import Supplies, count
from tool_library.documents.stored import StoredDocument
from tool_library.search import vectors
from tool_library.search.keywords import Place

SECONDS_WAITED = 20
"""For vectors to be made. After that, a document is searched by keywords until its vectors are there."""
_UNRELATED = 0.3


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

    def nearest(self, query: str, most: int) -> dict[Place, float]:
        [wanted], found = vectors.vectors_of(self._embed, [query]), []
        for document, rows in enumerate(map(vectors.kept, self._paths)):
            if rows is not None:
                likeness = rows["vector"] @ wanted
                found += [(likeness[row], (document, int(rows["number"][row]))) for row in likeness.argsort()[-most:]]
        return {place: float(score) for score, place in sorted(found, reverse=True)[:most] if score > _UNRELATED}
