"""One document's passages, read once and kept."""

import json
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from engine.tool import Json, Source, StoredFile, Supplies
from tool_library.documents.passages import Passage, passages_of
from tool_library.documents.read import read_document
from tool_library.documents.terms import terms
from tool_library.support import derived

VERSION = 1
"""Raised whenever a file would give other passages."""


def searchable_in(path: Path) -> list[Passage]:
    query = "SELECT number, page, level, heading, text FROM passages WHERE terms NOT NULL ORDER BY number"
    with derived.reading(path) as database:
        return [Passage(*row) for row in database.execute(query)]


class StoredDocument:
    def __init__(self, file: StoredFile, supplies: Supplies) -> None:
        self.file, self._supplies = file, supplies

    @property
    def path(self) -> Path:
        return derived.of_file(self._supplies.derived, self.file, f"passages{VERSION}", self._build) / "passages.db"

    @cached_property
    def facts(self) -> Json:
        return dict(json.loads(self.path.with_name("facts.json").read_bytes()))

    @property
    def pages(self) -> int:
        return int(self.facts["pages"])

    def headings(self) -> list[Passage]:
        return self._passages("level > 0")

    def numbered(self, first: int, last: int) -> list[Passage]:
        return self._passages("number BETWEEN ? AND ?", first, last)

    def on_pages(self, first: int, last: int) -> list[Passage]:
        return self._passages("page BETWEEN ? AND ?", first, last)

    def searchable(self) -> list[Passage]:
        return searchable_in(self.path)

    def source(self, first: Passage, last: Passage) -> Source:
        pages = f"page {first.page}" if first.page == last.page else f"pages {first.page}-{last.page}"
        return Source(
            title=f"{self.file.name}, {pages}" if self.pages > 1 or self.facts["has_pages"] else self.file.name,
            file=self.file.name,
            sha256=self.file.sha256,
            page=first.page,
            passages=(first.number, last.number),
        )

    def _passages(self, condition: str, *values: Any) -> list[Passage]:
        query = f"SELECT number, page, level, heading, text FROM passages WHERE {condition} ORDER BY number"
        with derived.reading(self.path) as database:
            return [Passage(*row) for row in database.execute(query, values)]

    def _build(self, folder: Path) -> None:
        document = read_document(self.file, self._supplies.progress)
        passages = list(passages_of(document))
        with derived.writing(folder / "passages.db") as database:
            database.execute("CREATE TABLE passages(number INTEGER PRIMARY KEY, page, level, heading, text, terms)")
            database.execute("BEGIN")
            for passage, following in pairwise([*passages, None]):
                assert passage
                if passage.number % 500 == 0:
                    self._supplies.progress(f"Indexing {self.file.name}", passage.number / len(passages))
                words = passage.text if passage.level else f"{passage.heading} {passage.text}"
                has_own_text = passage.level and following and not following.level  # It is found through that.
                indexed = None if has_own_text else " ".join(terms(words))
                database.execute("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)", (*vars(passage).values(), indexed))
            database.execute("CREATE INDEX by_page ON passages(page)")
            database.execute("COMMIT")
        facts = {
            "title": passages[0].text if passages and passages[0].level else "",
            "pages": max((passage.page for passage in passages), default=1),
            "has_pages": any(block.page for block in document.blocks),
            "passages": len(passages),
            "headings": sum(bool(passage.level) for passage in passages),
            "notes": document.notes,
        }
        (folder / "facts.json").write_text(json.dumps(facts), encoding="ascii")
