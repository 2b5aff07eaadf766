"""Search by keywords: BM25 over SQLite's FTS5. A query is too short to tell its language, so it is read in each."""

import heapq
import math
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.tool import Supplies
from tool_library.documents.stored import StoredDocument
from tool_library.search import languages
from tool_library.search.terms import VERSION, terms_of
from tool_library.search.words import script_of, words
from tool_library.support import derived

Place = tuple[int, int]
"""A document's number and a passage's."""
Forms = dict[str, float]
"""The terms that stand for one word of a query, each with its weight."""

_PER_DOCUMENT = 1 << 32
_MOST_MATCHES = 25_000  # Ranking takes time for each passage that holds any term, so the commonest terms are left out.
_STOP_WORD, _COMPOUND, _PART = 0.2, 0.7, 0.4
_SHORTEST_PART = 4
_MOST_COMPOUNDS = 100


@dataclass(frozen=True)
class Match:
    place: Place
    score: float
    keywords: set[frozenset[str]]
    """The forms of each of the query's words that it holds, be it only in its heading."""


class Keywords:
    def __init__(self, documents: Sequence[StoredDocument], supplies: Supplies) -> None:
        self._documents, self._supplies = documents, supplies
        with derived.reading(self._path()) as database:
            self._spoken = {language for (language,) in database.execute("SELECT language FROM languages")}

    def best(self, query: str, most: int) -> list[Match]:
        with derived.reading(self._path()) as database:
            [[passages]] = database.execute("SELECT passages FROM size")
            wanted = (_forms(database, word, self._spoken) for word in dict.fromkeys(words(query, is_query=True)))
            distinct = {frozenset(forms): forms for forms in wanted if forms}
            telling = _telling(database, list(distinct.values()))
            by_word = {frozenset(forms): _scores(database, forms, passages) for forms in telling}
        totals: dict[int, float] = {}
        for scores in by_word.values():
            sums = {id: totals[id] + scores[id] for id in totals.keys() & scores.keys()}
            totals |= scores
            totals |= sums
        least = min(heapq.nlargest(most, totals.values()), default=0)
        best = sorted((-score, id) for id, score in totals.items() if score >= least)[:most]
        return [
            Match(divmod(id, _PER_DOCUMENT), totals[id], {word for word, scores in by_word.items() if id in scores})
            for _, id in best
        ]

    def in_text(self, match: Match, text: str) -> set[frozenset[str]]:
        """Those of its keywords that the text itself holds."""
        terms = set(words(text))
        terms |= {stem for word in terms for name in _among(self._spoken, word) for stem in languages.stems(word, name)}
        return {forms for forms in match.keywords if forms & terms}

    def _path(self) -> Path:
        supplies = self._supplies
        return derived.of_set(supplies.derived, supplies.files, f"keywords{VERSION}", self._build) / "keywords.db"

    def _build(self, folder: Path) -> None:
        with derived.writing(folder / "keywords.db") as database:
            database.executescript("""
                CREATE VIRTUAL TABLE keywords USING fts5(terms, content='', tokenize='ascii');
                CREATE TABLE stems(language, term, PRIMARY KEY (language, term)) WITHOUT ROWID;
                CREATE TABLE size AS SELECT 0 AS passages;
            """)
            for number, document in enumerate(self._documents):
                database.execute("ATTACH ? AS document", [derived.read_only(terms_of(document, self._supplies))])
                self._supplies.progress("Building the index", number / len(self._documents))
                database.execute(
                    "INSERT INTO keywords(rowid, terms) SELECT ? + number, terms FROM passages",
                    [number * _PER_DOCUMENT],
                )
                database.executescript("""
                    INSERT OR IGNORE INTO stems SELECT language, term FROM vocabulary;
                    UPDATE size SET passages = passages + (SELECT count(*) FROM document.passages);
                    DETACH document;
                """)
            database.executescript("""
                INSERT INTO keywords(keywords) VALUES ('optimize');
                CREATE TABLE languages AS SELECT DISTINCT language FROM stems;
                CREATE VIRTUAL TABLE temp.counts USING fts5vocab(main, keywords, row);
                CREATE TABLE common(term PRIMARY KEY, passages);
                INSERT INTO common SELECT term, doc FROM counts WHERE doc > 200;
            """)


def _among(spoken: set[str], word: str) -> set[str]:
    """The languages that are written in the word's script."""
    return spoken.intersection(languages.LANGUAGES.get(script_of(word), {}).values())


def _forms(database: sqlite3.Connection, word: str, spoken: set[str]) -> Forms:
    if script_of(word) not in languages.LANGUAGES:
        return {word: 1}
    forms: Forms = {}
    for language in _among(spoken, word):
        for term, weight in _forms_in(database, word, language):
            forms[term] = max(weight, forms.get(term, 0))
    return forms


def _forms_in(database: sqlite3.Connection, word: str, language: str) -> Iterator[tuple[str, float]]:
    def known(condition: str, *values: str) -> list[str]:
        query = f"SELECT term FROM stems WHERE language = ? AND {condition} ORDER BY length(term) LIMIT ?"
        return [term for (term,) in database.execute(query, (language, *values, _MOST_COMPOUNDS))]

    if languages.is_left_out(word, language):
        return
    weight = _STOP_WORD if languages.is_stop_word(word, language) else 1
    for stem in languages.query_stems(word, language):
        yield from ((term, weight) for term in known("term = ?", stem))
    if language not in languages.COMPOUNDING or (weight < 1 and len(word) < _SHORTEST_PART):
        return
    for stem in (stem for stem in languages.stems(word, language) if len(stem) >= _SHORTEST_PART - 1):
        # Three letters turn up inside any word, so they count only at its start or its end.
        shapes = [f"*{stem}*"] if len(stem) >= _SHORTEST_PART else [f"{stem}????*", f"*????{stem}"]
        yield from ((term, weight * _COMPOUND) for shape in shapes for term in known("term GLOB ?", shape))
        parts = [part for size in range(_SHORTEST_PART, len(stem) - 2) for part in (stem[:size], stem[-size:])]
        found = known(f"term IN ({', '.join('?' * len(parts))})", *parts)
        yield from ((term, _PART) for term in found if weight == 1 and not languages.is_stop_word(term, language))


def _telling(database: sqlite3.Connection, wanted: Sequence[Forms]) -> Iterator[Forms]:
    """The rarest words, as many as can be ranked quickly."""

    def commonness(forms: Forms) -> int:
        query = f"SELECT total(passages) FROM common WHERE term IN ({', '.join('?' * len(forms))})"
        return int(database.execute(query, list(forms)).fetchone()[0])

    matches = 0
    for passages, forms in sorted(((commonness(forms), forms) for forms in wanted), key=lambda pair: pair[0]):
        matches += passages
        if matches <= _MOST_MATCHES or matches == passages:
            yield forms


def _scores(database: sqlite3.Connection, forms: Forms, passages: int) -> dict[int, float]:
    """A word counts once, and is as rare as all its forms together. So a rare compound does not outrank the word."""
    found = {term: database.execute("SELECT rowid, -rank FROM keywords(?)", [f'"{term}"']).fetchall() for term in forms}
    if list(forms.values()) == [1]:  # The usual case, which needs no second pass.
        return dict(*found.values())
    own = {id for term, rows in found.items() if forms[term] != _PART for id, _ in rows}
    scores: dict[int, float] = {}
    for term, rows in found.items():
        scale = forms[term] * _idf(max(len(own), len(rows)), passages) / _idf(len(rows), passages)
        scores |= {id: scale * score for id, score in rows if scale * score > scores.get(id, 0)}
    return scores


def _idf(matches: int, passages: int) -> float:
    """As FTS5 has it in a rank."""
    return max(1e-6, math.log((passages - matches + 0.5) / (matches + 0.5)))
