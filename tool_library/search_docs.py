"""Keyword search over the bundled sample documents, ranked by SQLite's FTS5."""

import hashlib
import re
import sqlite3
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import snowballstemmer
from pydantic import Field

from engine.tool import Arguments, Example, ExampleStep, Options, Result, Tool, ToolError, ToolKind

SAMPLES = Path(__file__).resolve().parent.parent / "content" / "samples"

_MOST_PASSAGES = 3
_CLOSE_TO_BEST = 0.8  # Weak matches cost tokens and lead small models astray.
_COMMON_WORDS = frozenset(
    "a an and are as at be by did do does for from has have how i in is it many much of on or s "  # noqa: SIM905
    "that the there to was were what when where which who with".split()
)


def _terms(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())
    stemmer = snowballstemmer.stemmer("english")
    return list(stemmer.stemWords([word for word in words if word not in _COMMON_WORDS]))


def _passages(document: str) -> Iterator[tuple[str, str]]:
    """Each paragraph, with the heading that it stands under. A quotation is a note about the file."""
    heading = ""
    for paragraph in re.split(r"\n\s*\n", document):
        text = " ".join(paragraph.split())
        if text.startswith("#"):
            heading = text.lstrip("# ")
        elif text and not text.startswith(">"):
            yield heading, text


class _Index:
    def __init__(self, names: tuple[str, ...]) -> None:
        self.hashes: dict[str, str] = {}
        self._titles: list[str] = []
        self._lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute("CREATE VIRTUAL TABLE passages USING fts5(terms, text UNINDEXED, file UNINDEXED)")
        for name in names:
            document = (SAMPLES / name).read_text(encoding="utf-8")
            self.hashes[name] = hashlib.sha256(document.encode()).hexdigest()
            self._titles.append(document.splitlines()[0].lstrip("# "))
            rows = [(" ".join(_terms(f"{heading} {text}")), text, name) for heading, text in _passages(document)]
            self._database.executemany("INSERT INTO passages VALUES (?, ?, ?)", rows)

    @property
    def topics(self) -> str:
        return "; ".join(self._titles)

    def search(self, query: str) -> Result:
        unmet = dict.fromkeys(_terms(query[:1000]))
        wanted = " OR ".join(f'"{term}"' for term in unmet) or '""'
        with self._lock:
            found = self._database.execute(
                "SELECT text, file, -rank FROM passages WHERE terms MATCH ? ORDER BY rank LIMIT ?",
                (wanted, _MOST_PASSAGES),
            ).fetchall()
        if not found:
            return Result(f"Nothing was found. The documents cover only: {self.topics}.")
        kept = []
        for text, file, score in found:  # A weaker match stays if it holds a keyword that the better ones lack.
            met = unmet.keys() & _terms(text)
            kept += [(text, file)] if met or score >= _CLOSE_TO_BEST * found[0][2] else []
            unmet = {term: None for term in unmet if term not in met}
        return Result("\n".join(text for text, _ in kept), sources=list(dict.fromkeys(file for _, file in kept)))


_index = lru_cache(maxsize=8)(_Index)


class Documents(Options):
    files: tuple[str, ...] = ()
    """Names of sample documents. All of them, if none is named."""


class Search(Arguments):
    query: str = Field(min_length=1, description="A few keywords.")


def _build(options: Documents) -> Tool:
    samples = tuple(sorted(path.name for path in SAMPLES.glob("*.md")))
    for name in options.files:
        if name not in samples:
            raise ToolError(f"there is no document called “{name}”. The sample documents are: {', '.join(samples)}.")
    index = _index(tuple(dict.fromkeys(options.files)) or samples)
    return Tool(
        description=f"Searches sample documents by keywords. They cover: {index.topics}.",
        arguments=Search,
        function=lambda call: index.search(call.query),
        files=index.hashes,
    )


SEARCH_DOCS = ToolKind(
    id="search_docs",
    title="Search documents",
    summary="Looks facts up in five sample documents: share prices, Nobel laureates, planets, a handbook and a menu.",
    build=_build,
    options=Documents,
    examples=[
        Example(
            "How much larger is Lake Orl than Lake Esk?",
            [
                ExampleStep("I need to look up both lakes.", "search_docs", "Orl Esk area", "Esk: 18 ha.\nOrl: 61 ha."),
                ExampleStep("I found 61 and 18. I need to calculate 61 - 18.", "calculator", "61 - 18", "43"),
            ],
            "The result is 43, so I can answer.",
            "It is 43 ha larger.",
        ),
        Example(
            "What would 4 weeks at a mooring cost?",
            [
                ExampleStep("I need to look up moorings.", "search_docs", "mooring", "A mooring is 85 euros a week."),
                ExampleStep("I found 85. I need to calculate 4 * 85.", "calculator", "4 * 85", "340"),
            ],
            "The result is 340, so I can answer.",
            "They would cost 340 euros.",
        ),
        Example(
            "Where was Jan Varn born?",
            [
                ExampleStep(
                    "I need to look up Jan Varn.",
                    "search_docs",
                    "Jan Varn born",
                    "Jan Varn was born on 1762-08-30 in Tessel and died on 1820-01-05.",
                )
            ],
            "I found the place, Tessel, so I can answer.",
            "In Tessel.",
        ),
        Example(
            "How much does a ferry ticket cost?",
            [
                ExampleStep(
                    "I need to look up the ferry.", "search_docs", "ferry ticket", "It is 7.20 and lasts 2 days."
                )
            ],
            "I found the cost, 7.20, so I can answer.",
            "A ferry ticket costs 7.20.",
        ),
        Example(
            "By what percent did the toll change over the last year?",
            [
                ExampleStep(
                    "I need to look up the toll.", "search_docs", "toll", "It is 92 today and was 81 a year ago."
                ),
                ExampleStep(
                    "I found 92 and 81. I need to calculate the percent change.",
                    "calculator",
                    "(92 - 81) / 81 * 100",
                    "13.58024691",
                ),
            ],
            "The result is 13.58024691, so I can answer.",
            "The toll rose by 13.6%.",
        ),
    ],
)
