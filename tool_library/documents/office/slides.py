"""A PPTX file, a slide to a page."""

from collections.abc import Iterator
from typing import Any

from engine.tool import Progress, StoredFile
from tool_library.documents import inline
from tool_library.documents.blocks import Block, Document, Heading, ListItem, Paragraph
from tool_library.documents.grid import Cell, Row, flattened, table_blocks
from tool_library.documents.numerals import numeral
from tool_library.documents.office.equations import M, equation
from tool_library.documents.office.graphics import graphic
from tool_library.documents.office.parts import FALLBACK, A, Part, R, main_part, number_in
from tool_library.documents.office.slide_layout import Placed, arranged
from tool_library.documents.pdf.geometry import Box

_P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
_SHAPES = (f"{_P}sp", f"{_P}pic", f"{_P}graphicFrame", f"{_P}grpSp")
_ON = ("1", "true")
_FIRSTS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_UNDER_THE_TITLE = Box(0, 1_440_000, 12_000_000, 1_440_000)


def read_slides(file: StoredFile, progress: Progress) -> Document:
    blocks, hidden = list[Block](), list[str]()
    with main_part(file, "PPTX") as deck:
        [listing] = deck.xml().findall(f"{_P}sldIdLst")
        for page, entry in enumerate(listing, 1):
            progress(f"Reading {file.name}, slide {page:,} of {len(listing):,}", (page - 1) / len(listing))
            if part := deck.linked(entry.get(f"{R}id")):
                slide = _Slide(part, page)
                hidden += [str(page)] * slide.is_hidden
                blocks += [] if slide.is_hidden else slide.blocks()
    doubts = [f"Hidden slides were left out: {', '.join(hidden[:20])}."] * bool(hidden)
    return Document(blocks, doubts=doubts, pages=len(listing), is_slides=True)


class _Slide:
    def __init__(self, part: Part, page: int) -> None:
        self._part, self._page, self._xml = part, page, part.xml()
        self.is_hidden = self._xml.get("show", "1") not in _ON
        # A placeholder that was never moved stands where the layout has it.
        layouts = (shape for layout in part.related("slideLayout") for shape in layout.xml().iter(f"{_P}sp"))
        self._usual = {_placeholder(shape, "idx"): shape for shape in layouts}

    def blocks(self) -> Iterator[Block]:
        boxes = [box for box in self._boxes(self._xml.find(f"{_P}cSld/{_P}spTree")) if box.blocks]
        titles = [box for box in boxes if isinstance(box.blocks[0], Heading)]
        found = [box.blocks[0] for box in titles]
        # A footnote belongs to its mark, and not to the box that it happens to stand under.
        footnotes = [box for box in boxes if inline.notes_in(flattened(box.blocks[:1])) and box not in titles]
        found += arranged([box for box in boxes if box not in titles and box not in footnotes], self._page)
        found += (block for box in footnotes for block in box.blocks)
        # Or its text would stand under the title of the slide before.
        yield from (
            []
            if found and isinstance(found[0], Heading)
            else [Heading(f"Slide {self._page}", 1, self._page)] * bool(found)
        )
        yield from found
        for notes in self._part.related("notesSlide"):
            shapes = (shape for shape in notes.xml().iter(f"{_P}sp") if _placeholder(shape, "type") == "body")
            if text := flattened(block for shape in shapes for block in self._text(shape, is_list=False)):
                yield Paragraph(f"Speaker's notes: {text}", self._page)

    def _boxes(self, tree: Any) -> Iterator[Placed]:
        for shape in _shapes_in(tree):
            about = shape.find(f"*/{_P}cNvPr")
            if (about is not None and about.get("hidden") in _ON) or _placeholder(shape, "type") in ("sldNum", "dt"):
                continue
            if shape.tag == f"{_P}grpSp":
                yield from (_out_of_group(box, shape) for box in self._boxes(shape))
            else:
                box, description = self._place(shape), "" if about is None else about.get("descr", "")
                yield Placed(box.left, box.top, box.right, box.bottom, list(self._content(shape, description)))

    def _content(self, shape: Any, description: str) -> Iterator[Block]:
        if _is_title(shape):
            yield from [Heading(text, 1, self._page)] if (text := flattened(self._text(shape, False))) else []
        elif shape.tag == f"{_P}sp":
            yield from self._text(shape, is_list=_placeholder(shape, "type") in ("body", "obj", ""))
        elif (table := shape.find(f".//{A}tbl")) is not None:
            yield from table_blocks(self._grid(table), self._page)
        else:
            extent = shape.find(f".//{A}ext[@cx]")
            size = 10**7 if extent is None else min(number_in(extent.get("cx")), number_in(extent.get("cy")))
            yield from graphic(shape, self._part, description, size, self._page)

    def _place(self, shape: Any) -> Box:
        index = _placeholder(shape, "idx")
        holders = (shape, *([self._usual[index]] if index is not None and index in self._usual else []))
        return next(filter(None, (_frame(holder, ".//", "off", "ext") for holder in holders)), _UNDER_THE_TITLE)

    def _text(self, holder: Any, is_list: bool) -> Iterator[Block]:
        counts: dict[int, int] = {}
        for paragraph in holder.iter(f"{A}p"):
            if not (text := inline.joined(_runs(paragraph)).strip()):
                continue
            settings, counted = paragraph.find(f"{A}pPr"), paragraph.find(f"{A}pPr/{A}buAutoNum")
            depth = 0 if settings is None else min(number_in(settings.get("lvl")), 8)
            counts = {at: count for at, count in counts.items() if at < depth + (counted is not None)}
            if counted is not None:
                counts[depth] = counts.get(depth, number_in(counted.get("startAt"), 1) - 1) + 1
                yield ListItem(text, _marker(counts[depth], counted.get("type", "")), depth, self._page)
            elif paragraph.find(f"{A}pPr/{A}buChar") is not None or (
                is_list and paragraph.find(f"{A}pPr/{A}buNone") is None
            ):
                yield ListItem(text, "-", depth, self._page)
            else:
                yield Paragraph(text, self._page)

    def _grid(self, table: Any) -> list[Row]:
        grid: list[Row] = []
        has_header = any(settings.get("firstRow") in _ON for settings in table.findall(f"{A}tblPr"))
        for row in table.findall(f"{A}tr"):
            cells: Row = []
            for written in row.findall(f"{A}tc"):
                if written.get("vMerge") in _ON and grid and len(cells) < len(grid[-1]):
                    cells.append(grid[-1][len(cells)])
                elif written.get("hMerge") in _ON and cells:
                    cells.append(cells[-1])
                else:
                    cells.append(Cell(flattened(self._text(written, is_list=False)), has_header and not grid))
            grid.append(cells)
        return grid


def _shapes_in(tree: Any) -> Iterator[Any]:
    for child in () if tree is None else tree:
        yield from [child] if child.tag in _SHAPES else _shapes_in(child) if child.tag != FALLBACK else ()


def _frame(holder: Any, path: str, corner_tag: str, extent_tag: str) -> Box | None:
    corner, extent = holder.find(f"{path}{A}{corner_tag}"), holder.find(f"{path}{A}{extent_tag}[@cx]")
    if corner is None or extent is None:
        return None
    x, y = number_in(corner.get("x")), number_in(corner.get("y"))
    return Box(x, y, x + number_in(extent.get("cx")), y + number_in(extent.get("cy")))


def _out_of_group(box: Placed, group: Any) -> Placed:
    """A group has coordinates of its own."""
    path = f"{_P}grpSpPr/{A}xfrm/"
    outer, inner = _frame(group, path, "off", "ext"), _frame(group, path, "chOff", "chExt")
    if not (outer and inner and inner.width and inner.height):
        return box
    left, right = (outer.left + (x - inner.left) * outer.width / inner.width for x in (box.left, box.right))
    top, bottom = (outer.top + (y - inner.top) * outer.height / inner.height for y in (box.top, box.bottom))
    return Placed(left, top, right, bottom, box.blocks)


def _placeholder(shape: Any, attribute: str) -> str | None:
    found = shape.find(f"*/{_P}nvPr/{_P}ph")
    return None if found is None else str(found.get(attribute, ""))


def _is_title(shape: Any) -> bool:
    return _placeholder(shape, "type") in ("title", "ctrTitle")


def _runs(holder: Any) -> Iterator[inline.Run]:
    for element in holder:
        if element.tag in (f"{A}r", f"{A}fld"):
            settings = next((dict(found.attrib) for found in element.findall(f"{A}rPr")), {})
            rise, is_struck = number_in(settings.get("baseline")), settings.get("strike", "noStrike") != "noStrike"
            yield (
                element.findtext(f"{A}t") or "",
                "struck" if is_struck else "raised" if rise > 0 else "lowered" if rise else "",
            )
        elif element.tag == f"{A}br":
            yield "\n", ""
        elif element.tag in (f"{M}oMath", f"{M}oMathPara"):
            yield equation(element), ""
        elif element.tag != FALLBACK:
            yield from _runs(element)


def _marker(count: int, way: str) -> str:
    written = numeral(count, _FIRSTS.get(way[:7], "1"))
    return f"({written})" if way.endswith("ParenBoth") else f"{written})" if way.endswith("ParenR") else f"{written}."
