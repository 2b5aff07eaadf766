"""A DOCX file, as it reads with every tracked change accepted."""

import re
import zipfile
from collections.abc import Iterator
from typing import Any

from engine.tool import StoredFile
from tool_library.documents.passages import Block, Document, table_blocks
from tool_library.documents.word_parts import Part
from tool_library.support.office import check_package, damaged

MOST_UNPACKED = 400_000_000
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # A second copy of a text box.
_LEFT_OUT = (f"{_W}del", f"{_W}moveFrom", f"{_W}pPr", _FALLBACK)
_SIGNS = {f"{_W}tab": " ", f"{_W}br": " ", f"{_W}cr": " ", f"{_W}p": " ", f"{_W}noBreakHyphen": "-"}


def read_word(file: StoredFile) -> Document:
    check_package(file, "DOCX", MOST_UNPACKED)
    try:
        with zipfile.ZipFile(file.path) as archive:
            [document] = Part(archive).related("officeDocument")
            [body] = document.xml().findall(f"{_W}body")
            reader = _Reader(document, body)
            blocks = [*reader.blocks(body), *reader.margins()]
    except Exception as error:  # A broken ZIP or XML fails in many ways.
        raise damaged(file, "DOCX") from error
    tracked = next(body.iter(f"{_W}ins", f"{_W}del"), None) is not None
    return Document(blocks, ["It has tracked changes, and reads as if they were all accepted."] if tracked else [])


class _Reader:
    def __init__(self, document: Part, body: Any) -> None:
        self._document = document
        styles = [style for part in self._xml("styles") for style in part.findall(f"{_W}style")]
        self._levels = {style.get(f"{_W}styleId"): _style_level(style) for style in styles}
        self._notes = {
            (f"{_W}{kind}Reference", note.get(f"{_W}id")): note
            for kind in ("footnote", "endnote")
            for part in self._xml(f"{kind}s")
            for note in part
        }
        # Word records where its pages ended. Other programs leave only the breaks that were typed.
        self._by_word = next(body.iter(f"{_W}lastRenderedPageBreak"), None) is not None
        self._page = 1 if any(map(self._is_page_break, body.iter(f"{_W}br", f"{_W}lastRenderedPageBreak"))) else None

    def blocks(self, holder: Any) -> Iterator[Block]:
        for element in holder:
            if element.tag == f"{_W}p":
                yield from self._paragraph(element)
            elif element.tag == f"{_W}tbl":
                rows = [row for row in element.findall(f"{_W}tr") if row.find(f"{_W}trPr/{_W}del") is None]
                cells = [[self._text(cell).strip() for cell in row.findall(f".//{_W}tc")] for row in rows]
                page = self._page
                yield from table_blocks([[" ".join(cell.split()) for cell in row] for row in cells], page)
                self._page = page and page + sum(any("\f" in cell for cell in row) for row in cells)
            elif element.tag not in _LEFT_OUT:
                yield from self.blocks(element)

    def margins(self) -> list[Block]:
        texts = (" ".join(self._text(part).split()) for kind in ("header", "footer") for part in self._xml(kind))
        return [Block(text, page=self._page) for text in dict.fromkeys(texts) if len(text) > 15]

    def _paragraph(self, paragraph: Any) -> Iterator[Block]:
        style, outline = (_value(paragraph, f"{_W}pPr/{_W}{name}") for name in ("pStyle", "outlineLvl"))
        level = self._levels.get(style) or _outline_level(outline)
        in_list = paragraph.find(f"{_W}pPr/{_W}numPr") is not None or style.startswith("List")
        for number, text in enumerate(self._text(paragraph).split("\f")):
            self._page = self._page and self._page + bool(number)
            if text.strip() and not style.upper().startswith("TOC"):
                yield Block(f"- {text.strip()}" if in_list and not level else text, level, self._page, in_list)

    def _text(self, element: Any) -> str:
        if element.tag == f"{_W}t":
            return str(element.text or "")
        if self._is_page_break(element):
            return "\f"
        if (note := self._notes.pop((element.tag, element.get(f"{_W}id")), None)) is not None:
            return f" [Note: {self._text(note).strip()}]"
        inside = "".join(self._text(child) for child in element if child.tag not in _LEFT_OUT)
        return inside + _SIGNS.get(element.tag, "")

    def _is_page_break(self, element: Any) -> bool:
        if self._by_word:
            return bool(element.tag == f"{_W}lastRenderedPageBreak")
        return bool(element.tag == f"{_W}br" and element.get(f"{_W}type") == "page")

    def _xml(self, kind: str) -> list[Any]:
        return [part.xml() for part in self._document.related(kind)]


def _style_level(style: Any) -> int:
    named = re.fullmatch(r"heading (\d)", _value(style, f"{_W}name").lower())
    return int(named[1]) if named else _outline_level(_value(style, f"{_W}pPr/{_W}outlineLvl"))


def _outline_level(written: str) -> int:
    return int(written) + 1 if re.fullmatch(r"[0-8]", written) else 0


def _value(element: Any, path: str) -> str:
    found = element.find(path)
    return "" if found is None else str(found.get(f"{_W}val", ""))
