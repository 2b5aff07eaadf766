"""What was filled in, typed on or struck out after a PDF was made."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pypdfium2.raw as pdfium

from tool_library.documents.blocks import BLANK, tick
from tool_library.documents.inline import unmarked
from tool_library.documents.pdf.geometry import Box, upright
from tool_library.documents.pdf.words import Pen, Word

_BOXES = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW


def annotations_on(page: Any, turns: int, words: list[Word]) -> tuple[list[Word], list[Box]]:
    """Each value as one word, in its place among `words`, and each stroke through text as a rule."""
    values, strokes = [], list[Box]()
    for at in range(pdfium.FPDFPage_GetAnnotCount(page.raw)):
        annotation = pdfium.FPDFPage_GetAnnot(page.raw, at)
        if not pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            pdfium.FPDFAnnot_GetRect(annotation, place := pdfium.FS_RECTF())
            (left, right), (bottom, top) = sorted((place.left, place.right)), sorted((place.bottom, place.top))
            if pdfium.FPDFAnnot_GetSubtype(annotation) == pdfium.FPDF_ANNOT_STRIKEOUT:
                strokes += _strokes(annotation, turns)
            elif text := " ".join(unmarked(_shown(annotation, page.formenv)).split()):
                values.append(_placed(text, Box(*upright(turns, left, bottom, right, top)), words))
        pdfium.FPDFPage_CloseAnnot(annotation)
    return values, strokes


def _shown(annotation: Any, form: Any) -> str:
    kind = pdfium.FPDFAnnot_GetSubtype(annotation)
    if kind == pdfium.FPDF_ANNOT_FREETEXT:
        return _text(partial(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    if kind != pdfium.FPDF_ANNOT_WIDGET:
        return ""
    field = pdfium.FPDFAnnot_GetFormFieldType(form, annotation) if form else -1
    if field < 0:  # Merging PDFs often loses the form, and leaves its values on the page.
        return _text(partial(pdfium.FPDFAnnot_GetStringValue, annotation, b"V"))
    if field in _BOXES:
        return tick(bool(pdfium.FPDFAnnot_IsChecked(form, annotation)))
    if field in (pdfium.FPDF_FORMFIELD_PUSHBUTTON, pdfium.FPDF_FORMFIELD_SIGNATURE):
        return ""
    if pdfium.FPDFAnnot_GetFormFieldFlags(form, annotation) & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD:
        return "[hidden]"
    options = range(pdfium.FPDFAnnot_GetOptionCount(form, annotation))
    chosen = [option for option in options if pdfium.FPDFAnnot_IsOptionSelected(form, annotation, option)]
    labels = ", ".join(_text(partial(pdfium.FPDFAnnot_GetOptionLabel, form, annotation, option)) for option in chosen)
    return (labels or _text(partial(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation))).strip() or BLANK


def _text(fill: Callable[[Any, int], int]) -> str:
    buffer = ctypes.create_string_buffer(length := max(2, fill(None, 0)))
    fill(ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), length)
    return buffer.raw[:-2].decode("utf-16-le", "replace")


def _placed(text: str, box: Box, words: list[Word]) -> Word:
    """On the line of the label beside it, whose place in the order of drawing it also takes."""

    def distance(word: Word) -> float:
        return max(0, -word.overlap(box)) + 4 * abs(word.y - min(box.y, box.top + 10))

    label = min((word for word in words if box.top < word.y < box.bottom), key=distance, default=None)
    nearest = label or min(words, key=distance, default=None)
    size = min(nearest.pen.size, 14) if nearest else 10
    baseline = label.baseline if label else min(box.y, box.top + 10) + 0.3 * size
    right = min(box.right - 1, box.left + 0.5 * size * len(text)) if box.width > 2 * size else box.right - 1
    pen, order = Pen(-id(box), size, 0, (0, 0)), nearest.order if nearest else 0
    return Word(box.left + 1, baseline - 0.8 * size, right, baseline + 0.2 * size, text, pen, baseline, order, True)


def _strokes(annotation: Any, turns: int) -> Iterator[Box]:
    for at in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
        pdfium.FPDFAnnot_GetAttachmentPoints(annotation, at, corners := pdfium.FS_QUADPOINTSF())
        xs, ys = (corners.x1, corners.x2, corners.x3, corners.x4), (corners.y1, corners.y2, corners.y3, corners.y4)
        box = Box(*upright(turns, min(xs), min(ys), max(xs), max(ys)))
        yield Box(box.left, box.y, box.right, box.y)
