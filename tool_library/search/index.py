"""Finding passages in a set of documents: by keywords, and if it is on, by meaning too."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from engine.tool import Supplies, ToolError
from tool_library.documents.passages import Passage
from tool_library.documents.stored import StoredDocument
from tool_library.search.keywords import Keywords, Match, Place

_LONGEST_QUERY = 1_000
_CANDIDATES = 30
_FUSION = 10  # In reciprocal rank fusion, how little the very first ranks stand out.


@dataclass(frozen=True)
class Hit:
    document: StoredDocument
    passage: Passage


class Index:
    def __init__(self, supplies: Supplies) -> None:
        self.documents = [StoredDocument(file, supplies) for file in supplies.files]
        self.note = ""
        """For the result of the last search, if search by meaning is on and could not do its part. Else empty."""
        self._keywords, self._meanings = Keywords(self.documents, supplies), None
        if embed := supplies.connections.embed:
            from tool_library.search.meaning import Meanings

            self._meanings = Meanings(embed, self.documents, supplies)

    def search(self, query: str, most: int, close_to_best: float) -> list[Hit]:
        """A match under `close_to_best` times the best score stays only if it has a keyword that the others lack."""
        matches = self._keywords.best(query[:_LONGEST_QUERY], _CANDIDATES)
        nearest = self._nearest(query[:_LONGEST_QUERY])
        if nearest:
            return list(map(self._hit, _fused(matches, nearest)[:most]))
        return self._without_weak(matches[:most], close_to_best * matches[0].score) if matches else []

    def _without_weak(self, matches: Sequence[Match], strong: float) -> list[Hit]:
        hits, met = [], set[frozenset[str]]()
        for match in matches:
            hit = self._hit(match.place)
            held = self._keywords.in_text(match, hit.passage.text) if matches[-1].score < strong else set()
            hits += [hit] if held - met or match.score >= strong else []
            met |= held
        return hits

    def _hit(self, place: Place) -> Hit:
        document = self.documents[place[0]]
        return Hit(document, document.numbered(place[1], place[1])[0])

    def _nearest(self, query: str) -> list[Place]:
        if not self._meanings:
            return []
        try:
            gap, nearest = self._meanings.gap(), self._meanings.nearest(query, _CANDIDATES)
        except ToolError as error:
            gap, nearest = str(error), []
        self.note = gap and f"{gap} This search went by keywords, and may have missed other words for the same thing."
        return nearest


def _fused(matches: Sequence[Match], nearest: Sequence[Place]) -> list[Place]:
    fused: Counter[Place] = Counter()
    for ranking in ([match.place for match in matches], nearest):
        fused.update({place: 1 / (_FUSION + rank) for rank, place in enumerate(ranking, 1)})
    return [place for place, _ in fused.most_common()]
