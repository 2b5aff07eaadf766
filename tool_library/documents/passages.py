"""A document as its readers see it, and as passages of a size to search and to quote."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

LONGEST_PASSAGE = 1_200
PAGE_LENGTH = 3_000
_LONGEST_HEADING = 200
_BREAKS = (r"\n", r"(?<=[.!?…])\s|(?<=[。！？；])", r"\s")
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\0-\x08\x0b-\x1f\xad\u200b\ufeff\ud800-\udfff]")


@dataclass(frozen=True)
class Block:
    text: str
    level: int = 0
    """1 for a top heading, 2 for the next, and 0 for text."""
    page: int | None = None
    """None where the format has no pages."""
    in_list: bool = False


@dataclass(frozen=True)
class Document:
    blocks: list[Block]
    notes: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n\n".join(as_markdown(block.text, block.level) for block in _joined(self.blocks))


@dataclass(frozen=True)
class Passage:
    number: int
    page: int
    level: int
    heading: str
    """The one that it stands under."""
    text: str

    @property
    def words(self) -> str:
        """What it is to be found by."""
        return self.text if self.level or not self.heading else f"{self.heading}\n{self.text}"


def as_markdown(text: str, level: int) -> str:
    return f"{'#' * level} {text}" if level else text


def table_blocks(rows: Sequence[Sequence[str]], page: int | None = None) -> Iterator[Block]:
    """Each row names its columns, so that it makes sense when it is found alone."""
    names = rows[0] if len(rows) > 1 and len(rows[0]) > 2 and max(map(len, rows[0])) < 60 else []
    for row in rows[1:] if names else rows:
        labels = names if len(row) == len(names) else [""] * len(row)
        cells = (f"{label}: {cell}" if label else cell for label, cell in zip(labels, row, strict=True) if cell)
        yield Block(" | ".join(cells), page=page, in_list=True)


def passages_of(document: Document) -> Iterator[Passage]:
    number, heading, page, on_page = 0, "", 1, 0
    for block in _joined(document.blocks):
        heading = block.text if block.level else heading
        for text in _pieces(block.text):
            if block.page is None and on_page >= PAGE_LENGTH:
                page, on_page = page + 1, 0
            number, on_page = number + 1, on_page + len(text)
            yield Passage(number, block.page or page, block.level, heading, text)


def _joined(blocks: Iterable[Block]) -> Iterator[Block]:
    """A list stays together with what leads into it, and a question with its answer."""
    held: Block | None = None
    for block in filter(lambda block: block.text, map(_tidied, blocks)):
        belongs = held and (held.text.endswith((":", "?", "：", "？")) or (held.in_list and block.in_list))
        fits = held and held.page == block.page and len(held.text) + len(block.text) < LONGEST_PASSAGE
        if held and belongs and fits and not (held.level or block.level):
            held = replace(block, text=f"{held.text}\n{block.text}")
        else:
            yield from [held] if held else []
            held = block
    yield from [held] if held else []


def _tidied(block: Block) -> Block:
    text = _UNSEEN.sub("", block.text).strip()
    is_heading = block.level and len(text) <= _LONGEST_HEADING
    return Block(" ".join(text.split()) if is_heading else text, is_heading and block.level, block.page, block.in_list)


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > LONGEST_PASSAGE:
        earliest = start + LONGEST_PASSAGE // 2
        window = text[earliest : start + LONGEST_PASSAGE]
        cuts = next(filter(None, ([found.end() for found in re.finditer(kind, window)] for kind in _BREAKS)), None)
        end = earliest + (cuts[-1] if cuts else len(window))
        yield text[start:end].strip()
        start = end
    yield text[start:].strip()
