"""A DOCX file, as it reads with every tracked change accepted."""

import re
from collections.abc import Iterator
from typing import Any

from engine.tool import Progress, StoredFile
from tool_library.documents import inline
from tool_library.documents.blocks import HIDDEN_TEXT, Block, Document, Heading, ListItem, Paragraph, tick, unread
from tool_library.documents.grid import Cell, Row, flattened, table_blocks
from tool_library.documents.office.equations import M, equation
from tool_library.documents.office.graphics import graphic
from tool_library.documents.office.parts import FALLBACK, Part, main_part, number_in
from tool_library.documents.office.word_styles import OFF, Numbering, Settings, Styles, W, value

_LEFT_OUT = frozenset([*(f"{W}{name}" for name in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")), FALLBACK])
_SIGNS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_SYMBOLS = {"F0FE": tick(True), "F0FD": tick(True), "F052": tick(True), "F0A8": tick(False), "F0A3": tick(False)}
_SYMBOLS |= {"F06F": tick(False), "F0FC": "✓", "F0FB": "✗", "F02D": "-", "F0B1": "±", "F0B3": "≥", "F0B4": "×"}
_SYMBOLS |= {"F0B0": "°", "F06D": "µ", "F0B7": "•"}
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}"
_PAGE_BREAK = "\f"


def read_word(file: StoredFile, progress: Progress) -> Document:
    with main_part(file, "DOCX") as document:
        [body] = document.xml().findall(f"{W}body")
        reader, blocks, size = _Reader(document, body), list[Block](), len(body)
        for number, element in enumerate(body):
            if number % 500 == 0:
                progress(f"Reading {file.name}", number / size)
            blocks += reader.blocks([element])
        blocks += reader.margins()
    tracked = next(body.iter(f"{W}ins", f"{W}del"), None) is not None
    notes = ["It has tracked changes, and reads as if they were all accepted."] * tracked
    notes += ["Its comments were left out."] * (next(body.iter(f"{W}commentReference"), None) is not None)
    return Document(blocks, notes + [HIDDEN_TEXT] * reader.has_hidden_text)


class _Reader:
    def __init__(self, document: Part, body: Any) -> None:
        self._document, self.has_hidden_text = document, False
        self._styles, self._numbering = Styles(self._xml("styles")), Numbering(self._xml("numbering"))
        self._notes = {
            (f"{W}{kind}Reference", note.get(f"{W}id")): note
            for kind in ("footnote", "endnote")
            for part in self._xml(f"{kind}s")
            for note in part
        }
        # Word records where its pages ended. Other programs leave only the breaks that were typed.
        self._by_word = next(body.iter(f"{W}lastRenderedPageBreak"), None) is not None
        self._page = 1 if any(map(self._is_page_break, body.iter(f"{W}br", f"{W}lastRenderedPageBreak"))) else None
        # White text is hidden only where nothing lies behind it.
        self._has_backdrop = (
            body.getparent().find(f"{W}background") is not None or body.find(f".//{_DRAWING}anchor") is not None
        )
        self._is_bold = True
        """Whether all the text since it was last set is."""

    def blocks(self, elements: Any) -> Iterator[Block]:
        for element in elements:
            if element.tag == f"{W}p":
                yield from self._paragraph(element)
            elif element.tag == f"{W}tbl":
                yield from self._table(element)
            elif element.tag == f"{W}altChunk":
                yield Paragraph(unread("Another file that is set into this one"), self._page)
            elif element.tag not in _LEFT_OUT:
                yield from self.blocks(element)

    def margins(self) -> list[Block]:
        texts = (flattened(self.blocks(part)) for kind in ("header", "footer") for part in self._xml(kind))
        return [Paragraph(text, self._page) for text in dict.fromkeys(texts) if len(text) > 15]

    def _paragraph(self, paragraph: Any) -> Iterator[Block]:
        settings, floating = self._styles.of_paragraph(paragraph), list[Block]()
        whole = inline.joined(self._runs(paragraph, settings, "", floating))
        is_gone = not whole.strip() and any(
            paragraph.find(f"{W}pPr/{W}rPr/{W}{how}") is not None for how in ("del", "moveFrom", "vanish")
        )
        listed = None if is_gone else self._numbering.next(settings)
        listed = listed or (("-", 0) if settings.get("name", "").startswith("list bullet") else None)
        level = number_in(settings.get("outlineLvl"), 9) + 1 if settings.get("name") != "title" else 1
        for number, text in enumerate(whole.split(_PAGE_BREAK)):
            self._page = self._page and self._page + bool(number)
            if (text := _tabs_as_gaps(text)) and not settings.get("name", "").startswith("toc "):
                if 0 < level < 10:
                    yield Heading(f"{listed[0]} {text}" if listed and listed[0] != "-" else text, level, self._page)
                else:
                    yield ListItem(text, *listed, self._page) if listed and listed[0] else Paragraph(text, self._page)
                listed = None
        yield from floating

    def _runs(
        self, holder: Any, paragraph: Settings, style: inline.Style, floating: list[Block]
    ) -> Iterator[inline.Run]:
        for element in holder:
            tag = element.tag
            if tag == f"{W}t":
                yield element.text or "", style
            elif tag == f"{W}r":
                yield from self._run(element, paragraph, floating)
            elif self._is_page_break(element):
                yield _PAGE_BREAK, ""
            elif tag in _SIGNS:
                yield _SIGNS[tag], ""
            elif tag in (f"{M}oMath", f"{M}oMathPara"):
                yield equation(element), ""
            elif (note := self._notes.pop((tag, element.get(f"{W}id")), None)) is not None:
                yield f" [Note: {flattened(self.blocks(note))}]", ""
            elif tag in (f"{W}sym", f"{W}ffData"):
                yield _symbol(element), ""
            elif tag in (f"{W}drawing", f"{W}pict", f"{W}object"):
                floating += self._drawing(element)
            elif tag not in _LEFT_OUT:
                yield from self._runs(element, paragraph, style, floating)

    def _run(self, run: Any, paragraph: Settings, floating: list[Block]) -> Iterator[inline.Run]:
        settings = self._styles.of_run(run, paragraph)
        on = {name for name, setting in settings.items() if setting not in OFF}
        has_text = bool((run.findtext(f"{W}t") or "").strip())
        is_on_white = (
            not ({"highlight", "shd"} & on or "shd" in paragraph) and run.getparent().getparent().tag == f"{W}body"
        )
        if "vanish" in on or (settings.get("color", "").upper() == "FFFFFF" and is_on_white and not self._has_backdrop):
            self.has_hidden_text |= has_text
            return
        self._is_bold &= "b" in on or not has_text
        rise, align = number_in(settings.get("position")), settings.get("vertAlign")
        style: inline.Style = (
            "raised" if align == "superscript" or (rise > 3 and len(run.findtext(f"{W}t") or "") < 4) else ""
        )
        style = "struck" if {"strike", "dstrike"} & on else "lowered" if align == "subscript" else style
        yield from self._runs(run, paragraph, style, floating)

    def _drawing(self, drawing: Any) -> list[Block]:
        boxes = [box for box in drawing.iter(f"{W}txbxContent") if next(box.iterancestors(FALLBACK), None) is None]
        if boxes:
            return [block for box in boxes for block in self.blocks(box)]
        if drawing.tag == f"{W}object":
            return [Paragraph(unread("An embedded object, such as an equation or a sheet"), self._page)]
        about, extent = drawing.find(f".//{_DRAWING}docPr"), drawing.find(f".//{_DRAWING}extent")
        size = 0 if extent is None else min(number_in(extent.get("cx")), number_in(extent.get("cy")))
        return list(graphic(drawing, self._document, "" if about is None else about.get("descr", ""), size, self._page))

    def _table(self, table: Any) -> Iterator[Block]:
        grid: list[Row] = []
        page, has_header = self._page, self._styles.has_header_row(table)
        for row in _children(table, f"{W}tr"):
            if row.find(f"{W}trPr/{W}del") is not None:
                continue
            is_header = value(row, "trPr", "tblHeader") not in (None, *OFF) or (has_header and not grid)
            cells = [Cell() for _ in range(min(number_in(value(row, "trPr", "gridBefore")), 63))]
            start, ends = self._page, list[int]()
            for written in _children(row, f"{W}tc"):
                self._is_bold, self._page = True, start  # Each cell of a row records the same break.
                text = flattened(self.blocks(written))
                ends.append(self._page or 0)
                cell = Cell(text, is_header or (self._is_bold and bool(text)), self._page or 0)
                if value(written, "tcPr", "vMerge") not in (None, "restart") and grid and len(cells) < len(grid[-1]):
                    cell = grid[-1][len(cells)]
                elif value(written, "tcPr", "hMerge") not in (None, "restart") and cells:
                    cell = cells[-1]
                cells += [cell] * min(max(number_in(value(written, "tcPr", "gridSpan")), 1), 63)
            self._page = start and max(ends, default=start)
            grid.append(cells)
        yield from table_blocks(grid, page)

    def _is_page_break(self, element: Any) -> bool:
        if self._by_word:
            return bool(element.tag == f"{W}lastRenderedPageBreak")
        return bool(element.tag == f"{W}br" and element.get(f"{W}type") == "page")

    def _xml(self, kind: str) -> list[Any]:
        return [part.xml() for part in self._document.related(kind)]


def _children(holder: Any, tag: str) -> Iterator[Any]:
    """A row or a cell may be wrapped in a form's control."""
    for child in holder:
        yield from [child] if child.tag == tag else _children(child, tag) if child.tag not in _LEFT_OUT else ()


def _symbol(element: Any) -> str:
    if element.tag == f"{W}sym":
        return _SYMBOLS.get(element.get(f"{W}char", "").upper(), "\ufffd")
    if (box := element.find(f"{W}checkBox")) is not None:
        return f"{tick((value(box, 'checked') or value(box, 'default') or '0') not in OFF)} "
    entries = [entry.get(f"{W}val", "") for entry in element.iter(f"{W}listEntry")]
    return "".join(entries[number_in(value(element, "ddList", "result")) :][:1])


def _tabs_as_gaps(text: str) -> str:
    """Tabs set figures in columns, which must not run together."""
    text = re.sub(r"^(\S{1,8})\t(?!\W?\d)", r"\1 ", text.strip())
    return " | ".join(filter(None, map(str.strip, text.split("\t"))))
