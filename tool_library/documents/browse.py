"""Reading a document in order: its headings, and a range of pages or a chapter."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from engine.tool import Result, ToolError, count, one_line
from tool_library.documents.passages import Passage
from tool_library.documents.stored import StoredDocument
from tool_library.documents.writer import as_markdown

_LONGEST_READING = 18_000
_MOST_HEADINGS = 200
_RANGE = re.compile(r"(?:pages?|pp?\.?)?\s*(\d{1,9})(?:\s*(?:-|–|—|to|\.\.)\s*(\d{1,9}))?", re.IGNORECASE)


def headings(documents: Sequence[StoredDocument], name: str) -> Result:
    if not name and len(documents) > 1:
        listed = (f"{document.file.name} ({count(document.pages, 'page')})" for document in documents)
        return Result("Name one of these documents:\n" + "\n".join(listed))
    document = _named(documents, name)
    found = document.headings()
    while len(found) > _MOST_HEADINGS and len(levels := {heading.level for heading in found}) > 1:
        found = [heading for heading in found if heading.level < max(levels)]
    lines = [f"{'  ' * (heading.level - 1)}{heading.text} (from page {heading.page})" for heading in found]
    about = f"{document.file.name} has {count(document.pages, 'page')}"
    return Result("\n".join([f"{about}.", *lines]) if lines else f"{about} and no headings.")


def read(documents: Sequence[StoredDocument], name: str, wanted: str) -> Result:
    document = _named(documents, name)
    passages = _pages(document, wanted) if _RANGE.fullmatch(wanted) else _section(document, wanted)
    if not passages:
        return Result("There is no text there.", is_empty=True)
    lines, length, last = document.cautions("gaps", "doubts"), 0, passages[0]
    for passage in passages:
        if length > _LONGEST_READING:
            lines.append(f"[There is more. Read on from page {passage.page}.]")
            break
        if not length or passage.page != last.page:
            lines.append(f"[{document.file.name}, page {passage.page}]")
        lines.append(as_markdown(passage.text, passage.level))
        length, last = length + len(passage.text), passage
    return Result("\n".join(lines), [document.source(passages[0], last)])


def _named(documents: Sequence[StoredDocument], name: str) -> StoredDocument:
    def names(document: StoredDocument) -> list[str]:
        return [document.file.name, PurePosixPath(document.file.name).stem, document.facts["title"]]

    exact = [d for d in documents if name and name.casefold() in map(str.casefold, names(d))]
    meant = exact[:1] or [d for d in documents if name.casefold() in d.file.name.casefold()]
    if len(meant) != 1:
        listed = one_line(", ".join(document.file.name for document in documents), 1000)
        raise ToolError(f"Name one of the documents: {listed}")
    return meant[0]


def _pages(document: StoredDocument, wanted: str) -> list[Passage]:
    numbers = [int(number) for number in re.findall(r"\d+", wanted)]
    if not 1 <= min(numbers) <= document.pages:
        raise ToolError(f"{document.file.name} has pages 1 to {document.pages}. A heading's words work here too.")
    return document.on_pages(min(numbers), min(max(numbers), min(numbers) + 200))


def _section(document: StoredDocument, wanted: str) -> list[Passage]:
    found = document.headings()
    words = re.escape(" ".join(wanted.split()))
    tests = [f"^{words}$", rf"^[\d.]+ {words}$", rf"(?<!\d){words}(?!\d)"]
    if chapter := re.fullmatch(r"\w+ (\d[\d.]*)", wanted):  # "Chapter 3" may be headed "3. Leave" or "Глава 3".
        tests.append(rf"^(\w+ |第)?{re.escape(chapter[1])}(?!\.?\d)")
    for test in tests:
        if matching := [heading for heading in found if re.search(test, heading.text, re.IGNORECASE)]:
            start = min(matching, key=lambda heading: heading.level)
            ends = (
                heading.number for heading in found if heading.number > start.number and heading.level <= start.level
            )
            return document.numbered(start.number, next(ends, start.number + 2_000) - 1)
    listed = one_line("; ".join(heading.text for heading in found), 1000) or "It has none."
    raise ToolError(f"No heading matches that. Give pages, as in 3-5, or one of the headings: {listed}")
