"""The words on a page, from PDFium's characters."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as pdfium

from tool_library.documents.inline import Style
from tool_library.documents.pdf.geometry import Box, upright
from tool_library.documents.pdf.tags import TaggedCell, tagged_cells

UNKNOWN = "\ufffd"
SLANTED = 4
_SPELLINGS = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SPELLINGS |= dict.fromkeys([*range(32), *range(0xE000, 0xF900), *range(0xFDD0, 0xFDF0), 0xFFFF], UNKNOWN)
_SPELLINGS |= dict.fromkeys([2, 0xAD, 0xFFFE], "-")  # PDFium gives a hyphen at the end of a line a code of its own.
_SPELLINGS |= {0xF0B7: "•", 0xF0A7: "•", 0xF0D8: "•", 0xF076: "•", 0xF0FC: "✓", 0xF0FB: "✗", 0xF0FE: "☑", 0xF0A8: "☐"}
_SPACES = frozenset([9, 10, 13, 32, 0xA0, 0x2002, 0x2003, 0x2009, 0x202F, 0x3000])
_BOLD = re.compile(rb"bold|black|heavy|demi|[-,]bd\b|cmbx|sfbx|-medi", re.IGNORECASE)


@dataclass(eq=False, slots=True)
class Pen:
    """How one text object is drawn."""

    address: int
    size: float
    turns: int
    """Quarter turns, or `SLANTED`."""
    origin: tuple[float, float]
    font: bytes = b""
    is_embedded: bool = False
    is_bold: bool = False
    is_invisible: bool = False
    cell: TaggedCell | None = None
    content: int = -1
    """In a tagged PDF, the stretch of content that it is part of."""
    last: int = 0
    """Where each letter is an object, one pen stands for several. This is the address of the last."""


@dataclass(eq=False, slots=True)
class Word(Box):
    text: str
    pen: Pen
    baseline: float
    order: int
    """Its place in the order of drawing."""
    follows_space: bool = False
    """A space was really drawn before it, which is so in a sentence and seldom between two cells."""
    style: Style = ""
    is_turned: bool = False


Drawn = tuple[str, Pen, list[float], bool]


def words_on(page: Any) -> tuple[list[Word], int]:
    """With the quarter turns of most of the text."""
    text_page = page.get_textpage()
    drawn = _drawn(text_page.raw, tagged_cells(page))
    lengths: Counter[int] = Counter()
    for text, pen, _, _ in drawn:
        lengths[pen.turns % SLANTED] += len(text)
    turns = lengths.most_common(1)[0][0] if lengths else 0
    words: list[Word] = []
    for text, pen, edges, follows_space in drawn:
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if not text.isascii() else text
        box, baseline = upright(turns, *edges), upright(turns, *pen.origin, *pen.origin)[1]
        word = Word(*box, text.translate(_SPELLINGS), pen, baseline, len(words), follows_space)
        if pen.turns == turns:
            if not word.top - pen.size < baseline < word.bottom + pen.size:  # Vertical writing has none.
                word.baseline = word.bottom - 0.2 * pen.size
            # Fonts differ widely in the heights that they claim.
            word.top, word.bottom = word.baseline - 0.8 * pen.size, word.baseline + 0.2 * pen.size
        else:
            word.is_turned, word.baseline = True, word.bottom
        words.append(word)
    return words, turns


def _drawn(page: Any, cells: dict[int, TaggedCell]) -> list[Drawn]:
    """This loop meets every character, so it calls as little as it can."""
    found: list[Drawn] = []
    code_at, object_at = pdfium.FPDFText_GetUnicode, pdfium.FPDFText_GetTextObject
    box_at, box = pdfium.FPDFText_GetLooseCharBox, pdfium.FS_RECTF()
    text, edges, key, letters = "", [0.0] * 4, b"", 0
    pen, is_spaced, follows_space = Pen(0, 0, 0, (0, 0)), False, False
    for index in range(pdfium.FPDFText_CountChars(page)):
        if (code := code_at(page, index)) in _SPACES:
            found += [(text, pen, edges, follows_space)] if text else []
            text, is_spaced = "", is_spaced or not pdfium.FPDFText_IsGenerated(page, index)
            continue
        box_at(page, index, box)
        left, bottom, right, top = box.left, box.bottom, box.right, box.top
        if pen.turns in (1, 3):
            gap = max(bottom - edges[3], edges[1] - top)
        else:
            gap = left - edges[2] if left > edges[0] else edges[0] - right
        own, letters = pen, letters + 1
        if bytes(drawn_by := object_at(page, index)) != key:
            if not drawn_by:
                continue
            own = _pen(page, index, drawn_by, cells)
            # Some programs draw each letter by itself.
            is_next = letters < 3 and gap < (1.7 if is_spaced else 0.1) * pen.size and _is_alike(own, pen)
            pen.last = own.address if is_next else pen.last
            own, key, letters = pen if is_next else own, bytes(drawn_by), 0
        character = chr(code) if code < 0x110000 else UNKNOWN
        if text and own is pen and gap < 0.6 * pen.size:
            # PDFium turns a right-to-left word round only if it was drawn whole.
            text = (
                character + text if 0x590 <= code < 0x780 and left > edges[0] + 0.1 and pen.last else text + character
            )
            edges = [
                left if left < edges[0] else edges[0],
                bottom if bottom < edges[1] else edges[1],
                right if right > edges[2] else edges[2],
                top if top > edges[3] else edges[3],
            ]
        else:
            found += [(text, pen, edges, follows_space)] if text else []
            text, pen, edges, follows_space, is_spaced = character, own, [left, bottom, right, top], is_spaced, False
    return [*found, (text, pen, edges, follows_space)] if text else found


def _is_alike(one: Pen, other: Pen) -> bool:
    across = 1 - one.turns % 2
    looks = [(pen.font, pen.size, pen.turns, pen.is_invisible, pen.content) for pen in (one, other)]
    return looks[0] == looks[1] and abs(one.origin[across] - other.origin[across]) < 0.1


def address_of(page_object: Any) -> int:
    return ctypes.cast(page_object, ctypes.c_void_p).value or 0


def _pen(page: Any, index: int, text_object: Any, cells: dict[int, TaggedCell]) -> Pen:
    matrix, x, y, font = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetMatrix(page, index, matrix)
    pdfium.FPDFText_GetCharOrigin(page, index, x, y)
    pdfium.FPDFText_GetFontInfo(page, index, font, len(font), None)
    quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    turns = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.06 else SLANTED
    size = abs(pdfium.FPDFText_GetFontSize(page, index)) * math.hypot(matrix.c, matrix.d)
    mode = pdfium.FPDFTextObj_GetTextRenderMode(text_object)
    is_bold = bool(_BOLD.search(font.value)) or mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
    is_embedded = pdfium.FPDFFont_GetIsEmbedded(pdfium.FPDFTextObj_GetFont(text_object)) == 1
    content = pdfium.FPDFPageObj_GetMarkedContentID(text_object)
    is_invisible = mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
    return Pen(
        address_of(text_object),
        max(size, 0.01),
        turns,
        (x.value, y.value),
        font.value,
        is_embedded,
        is_bold,
        is_invisible,
        cells.get(content),
        content,
    )
