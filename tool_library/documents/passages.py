"""A document as numbered passages, each on a page and under a heading."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from tool_library.documents.blocks import Document
from tool_library.documents.writer import pieces

PAGE_LENGTH = 3_000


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


def listed_pages(pages: Iterable[int]) -> str:
    """As in "pages 2, 5-9". Empty if there are none."""
    numbers = sorted(set(pages))
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:8])
    return listed and f"page{'s' * (len(numbers) > 1)} {listed}{' and others' * (len(runs) > 8)}"


def passages_of(document: Document) -> Iterator[Passage]:
    heading, page, on_page = "", 1, 0
    for number, piece in enumerate(pieces(document.blocks, document.is_slides), 1):
        heading = piece.text if piece.level else heading
        if piece.page is None and on_page >= PAGE_LENGTH:
            page, on_page = page + 1, 0
        on_page += len(piece.text)
        yield Passage(number, piece.page or page, piece.level, heading, piece.text)
