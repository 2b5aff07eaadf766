"""Which paragraphs are headings: those that the bookmarks name, or else those in larger or bolder type."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as pdfium

from tool_library.documents.blocks import Block, Heading, ListItem, Paragraph, Table
from tool_library.documents.inline import without_raised
from tool_library.documents.pdf.lines import BULLET
from tool_library.documents.plain import CHAPTER

_LARGER = 1.15
_LONGEST = 120
_MOST_BOOKMARKS = 20_000
_NUMBER = re.compile(r"^\W*(?:(?:\w+ )?(?:\d+(?:\.\d+)*|[IVX]+|[A-Z](?:\.\d+)*)\b[.):]?\s*)?")


@dataclass(frozen=True)
class Printed:
    """A paragraph with how it looks, and nothing else of its page, which can then be forgotten."""

    text: str
    marker: str
    size: float
    is_bold: bool
    top: float
    page: int

    @property
    def whole(self) -> str:
        return f"{self.marker} {self.text}".strip()


@dataclass(frozen=True)
class Bookmark:
    title: str
    level: int
    top: float | None


Pages = Sequence[Sequence[Printed | Paragraph | Table]]


def bookmarks_in(document: Any) -> dict[int, list[Bookmark]]:
    """By page, from 1."""
    found = defaultdict(list)
    for mark, _ in zip(document.get_toc(), range(_MOST_BOOKMARKS), strict=False):
        if (target := mark.get_dest()) and (index := target.get_index()) is not None and mark.get_title().strip():
            mode, view = target.get_view()
            top = (
                view[1]
                if mode == pdfium.PDFDEST_VIEW_XYZ and len(view) > 1
                else view[0]
                if mode == pdfium.PDFDEST_VIEW_FITH and view
                else 0
            )
            found[index + 1].append(Bookmark(mark.get_title(), mark.level + 1, -top if top else None))
    return dict(found)


def with_headings(pages: Pages, bookmarks: dict[int, list[Bookmark]], body: float) -> Iterator[Block]:
    """`body` is the usual size of type."""
    printed = [[part for part in page if isinstance(part, Printed)] for page in pages]
    larger = sorted({text.size for page in printed for text in page if text.size > _LARGER * body}, reverse=True)
    edges = Counter(key for page in printed for key in {_running(text) for text in (*page[:1], *page[-1:])})
    deepest = max((mark.level for marks in bookmarks.values() for mark in marks), default=0)

    def level_of(text: Printed, following: object) -> int:
        is_running = edges[_running(text)] > max(2, len(pages) / 2) and not CHAPTER.fullmatch(text.whole)
        if len(text.whole) > _LONGEST or is_running or not re.search(r"[^\W\d]{2}", text.text) or " | " in text.text:
            return 0
        if text.size in larger and not (text.text.endswith(".") and text.text.count(" ") > 4):
            return deepest + min(larger.index(text.size) + 1, 4)
        leads_text = following and not (isinstance(following, Printed) and following.is_bold)
        if text.is_bold and text.size >= body and leads_text and not re.search(r"[.,;\n]$|\n|\d[.,]\d\d", text.text):
            return deepest + min(len(larger), 4) + 1
        return int(not (bookmarks or larger) and bool(CHAPTER.fullmatch(text.whole)))

    for number, page in enumerate(pages, 1):
        named, before = _placed(bookmarks.get(number, []), page)
        for at, part in enumerate([*page, None]):
            yield from (Heading(mark.title, mark.level, number) for mark in before.get(at, ()))
            if not isinstance(part, Printed):
                yield from [part] if part else []
            elif level := named.get(at) or level_of(part, page[at + 1 : at + 2] and page[at + 1]):
                yield Heading(part.whole, level, number)
            elif part.marker:
                yield ListItem(part.text, "-" if BULLET.fullmatch(part.marker) else part.marker, page=number)
            else:
                yield Paragraph(part.text, number)


def _placed(marks: Sequence[Bookmark], page: Sequence[object]) -> tuple[dict[int, int], dict[int, list[Bookmark]]]:
    """The level of each paragraph that a bookmark names, and where the bookmarks go that name none."""
    texts = {at: part for at, part in enumerate(page) if isinstance(part, Printed)} if marks else {}
    keys = {at: _keys(text.whole) for at, text in texts.items() if len(text.whole) < 2 * _LONGEST}
    named, before, last = dict[int, int](), defaultdict(list), -1
    for mark in marks:
        wanted = _keys(mark.title)
        alike = [at for at in keys if at not in named and keys[at] & wanted]
        if alike:
            last = min(
                alike, key=lambda at: (at < last, -texts[at].size, abs(texts[at].top - mark.top) if mark.top else at)
            )
            named[last] = mark.level
            continue
        title, later = _squeezed(_NUMBER.sub("", mark.title)), [at for at in texts if at > last]
        opening = (at for at in later if title and _squeezed(_NUMBER.sub("", texts[at].whole[:300])).startswith(title))
        below = (at for at in later if mark.top and texts[at].top > mark.top - texts[at].size)
        before[next(opening, next(below, last + 1))].append(mark)
    return named, before


def _keys(text: str) -> set[str]:
    """A heading is often printed with a number that its bookmark lacks."""
    text = without_raised(text)
    return {_squeezed(text), _squeezed(_NUMBER.sub("", text))} - {""}


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _running(text: Printed) -> str:
    """The same on every page, for a running head or foot."""
    return re.sub(r"\d+", "", text.text[:_LONGEST])
