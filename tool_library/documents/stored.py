"""One document's passages, read once and kept."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

from engine.tool import Json, Progress, Source, StoredFile, Supplies
from tool_library.documents.blocks import holds_unread
from tool_library.documents.passages import Passage, listed_pages, passages_of
from tool_library.documents.read import read_document
from tool_library.support import derived
from tool_library.support.isolation import isolated

VERSION = 2
"""Raised whenever a file would give other passages."""


def searchable_in(path: Path) -> list[Passage]:
    return _passages(path, "is_searchable")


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

    @property
    def notes(self) -> list[str]:
        """All that the person is told."""
        return [note for kind in ("gaps", "doubts", "pictures", "notes") for note in self.facts[kind]]

    def cautions(self, *kinds: str) -> list[str]:
        """For the model: any of "gaps", "doubts" and "pictures"."""
        return [f"[{self.file.name}: {note}]" for kind in kinds for note in self.facts[kind]]

    def headings(self) -> list[Passage]:
        return _passages(self.path, "level > 0")

    def numbered(self, first: int, last: int) -> list[Passage]:
        return _passages(self.path, "number BETWEEN ? AND ?", first, last)

    def on_pages(self, first: int, last: int) -> list[Passage]:
        return _passages(self.path, "page BETWEEN ? AND ?", first, last)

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
            settings=dict(self.file.settings),
        )

    def _build(self, folder: Path) -> None:
        isolated(self.file.name, _store, self.file, folder, progress=self._supplies.progress)


def _passages(path: Path, condition: str, *values: Any) -> list[Passage]:
    query = f"SELECT number, page, level, heading, text FROM passages WHERE {condition} ORDER BY number"
    with derived.reading(path) as database:
        return [Passage(*row) for row in database.execute(query, values)]


def _store(file: StoredFile, folder: Path, progress: Progress) -> None:
    document, passages = read_document(file, progress), list[Passage]()
    for passage in passages_of(document):
        passages.append(passage)
        if passage.number % 5_000 == 0:
            progress(f"Cutting {file.name} into passages", passage.number / max(passage.number, len(document.blocks)))
    # A heading is found through the text under it.
    has_own_text = [*(not following.level for following in passages[1:]), False]
    rows = (
        (*vars(p).values(), not (p.level and has_text)) for p, has_text in zip(passages, has_own_text, strict=False)
    )
    with derived.writing(folder / "passages.db") as database:
        database.execute("CREATE TABLE passages(number INTEGER PRIMARY KEY, page, level, heading, text, is_searchable)")
        database.execute("BEGIN")
        database.executemany("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)", rows)
        database.execute("CREATE INDEX by_page ON passages(page)")
        database.execute("COMMIT")
    pictured = listed_pages(p.page for p in passages if holds_unread(p.text) and not p.text.startswith("[Page "))
    what = "pictures or charts" if any("[A chart, not read" in p.text for p in passages) else "pictures"
    facts = {
        "title": passages[0].text if passages and passages[0].level else "",
        "pages": document.pages or max((passage.page for passage in passages), default=1),
        "has_pages": any(block.page for block in document.blocks),
        "passages": len(passages),
        "headings": sum(bool(passage.level) for passage in passages),
        "gaps": document.gaps,
        "doubts": document.doubts,
        "pictures": [f"The {what} on {pictured} were not read."] * bool(pictured),
        "notes": document.notes,
    }
    (folder / "facts.json").write_text(json.dumps(facts), encoding="ascii")
