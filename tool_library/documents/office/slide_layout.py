"""A slide's boxes in reading order. Only their places say which label goes with which figure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from tool_library.documents.blocks import Block, ListItem, Paragraph, holds_unread
from tool_library.documents.grid import Cell, flattened, table_blocks
from tool_library.documents.pdf.geometry import Box, around, flipped

_LONGEST_LABEL = 60
_MOST_BOXES = 300
_SLACK = 0.2  # A box is larger than its text, and often laps over the next.
_WIDER_GAP = 140_000  # Four millimetres.


@dataclass(eq=False, slots=True)
class Placed(Box):
    blocks: list[Block]

    @property
    def kind(self) -> str:
        texts = [block.text for block in self.blocks if isinstance(block, Paragraph | ListItem)]
        if len(texts) < len(self.blocks) or any(map(holds_unread, texts)):
            return "graphic"
        if len(texts) > 1 or len(texts[0]) > _LONGEST_LABEL or isinstance(self.blocks[0], ListItem):
            return "body"
        return "figure" if any(map(str.isdigit, texts[0])) else "label"

    @property
    def is_short(self) -> bool:
        return self.kind in ("figure", "label")


Boxes = list[Placed]


def arranged(boxes: Boxes, page: int) -> Iterator[Block]:
    if not 1 < len(boxes) <= _MOST_BOXES:
        yield from (block for box in sorted(boxes, key=lambda box: (box.top, box.left)) for block in box.blocks)
        return
    rows, columns = _rows(boxes), _columns(boxes)
    if len(rows) > 1:
        for band in _bands(rows):
            yield from _grid(band, page) if len(band) > 1 else arranged(band[0], page)
    elif len(columns) == len(boxes) and all(box.is_short for box in boxes):
        yield Paragraph(" | ".join(flattened(box.blocks) for [box] in columns), page)
    elif len(columns) > 1:
        yield from (block for column in columns for block in _stack(column, page))
    else:  # One lies behind the others.
        behind = max(boxes, key=lambda box: (box.width * box.height, -box.top))
        yield from behind.blocks
        yield from arranged([box for box in boxes if box is not behind], page)


def _rows(boxes: Boxes) -> list[Boxes]:
    return _parted({box: flipped(box) for box in boxes})


def _columns(boxes: Boxes) -> list[Boxes]:
    return _parted({box: box for box in boxes})


def _parted(places: dict[Placed, Box]) -> list[Boxes]:
    """From left to right, wherever a gap runs right through."""
    parts, reach = list[Boxes](), 0.0
    for box, place in sorted(places.items(), key=lambda pair: pair[1].left + _SLACK * pair[1].width):
        if not parts or place.left + _SLACK * place.width > reach:
            parts, reach = [*parts, []], place.left
        parts[-1].append(box)
        reach = max(reach, place.right - _SLACK * place.width)
    return parts


def _bands(rows: list[Boxes]) -> Iterator[list[Boxes]]:
    """Rows that share their columns, and that no wider gap parts."""
    bands = [rows[:1]]
    for row in rows[1:]:
        above = [box for own in bands[-1] for box in own]
        is_shared = len(_columns([*above, *row])) >= max(2, len(_columns(above)), len(_columns(row)))
        bands += [] if is_shared else [[]]
        bands[-1].append(row)
    for band in bands:
        gaps = [around(lower).top - around(upper).bottom for upper, lower in pairwise(band)]
        parts = [band[:1]]
        for gap, row in zip(gaps, band[1:], strict=True):
            parts += [[]] if gap > min(gaps) + abs(min(gaps)) / 2 + _WIDER_GAP else []
            parts[-1].append(row)
        # A row that would be left alone names the others, or sums them up.
        yield from parts if all(len(part) > 1 or len(part[0]) == 1 for part in parts) else [band]


def _grid(rows: list[Boxes], page: int) -> Iterator[Block]:
    """Like things side by side are cards, and are read downwards. Otherwise a table keeps both directions."""
    columns = _columns([box for row in rows for box in row])
    cells = [[[box for box in row if box in column] for column in columns] for row in rows]
    kinds = [frozenset(box.kind for box in row) for row in rows]
    is_full = all(cell for row in cells for cell in row)
    if len(columns) == 1 or set(kinds) == {frozenset(["body"])}:
        yield from (block for row in rows for block in arranged(row, page))
    elif is_full and len(set(kinds)) > 1 and all(len(own) == 1 for own in kinds):
        yield from (block for column in columns for block in _stack(column, page))
    elif any("graphic" in own for own in kinds):
        is_by_row = all(len(own) > 1 for own in kinds)
        yield from (block for part in (rows if is_by_row else columns) for block in arranged(part, page))
    else:
        yield from table_blocks([[Cell(flattened(arranged(cell, page))) for cell in row] for row in cells], page)


def _stack(boxes: Boxes, page: int) -> Sequence[Block]:
    """One column. Its first line leads on to the rest, so that they stay in one passage."""
    blocks, top = list(arranged(boxes, page)), min(boxes, key=lambda box: box.top)
    if len(blocks) < 2 or not top.is_short or not isinstance(first := blocks[0], Paragraph):
        return blocks
    if len(boxes) > 2 and len({box.kind for box in boxes}) == 1:
        return blocks
    lead = f"{first.text.rstrip(':')}:"
    if all(box.is_short for box in boxes) and all(isinstance(block, Paragraph) for block in blocks):
        return [Paragraph(f"{lead} {'; '.join(flattened([block]) for block in blocks[1:])}", page)]
    return [replace(first, text=lead), *blocks[1:]]
