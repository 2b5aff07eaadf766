"""What is drawn on a page besides its text: rules, filled boxes and pictures."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from tool_library.documents.pdf.geometry import Box, around, flipped, upright
from tool_library.documents.pdf.words import address_of

_THICKEST_RULE = 3.2
_MOST_SEGMENTS = 4_000
_DEEPEST = 8


@dataclass(eq=False, slots=True)
class Shape(Box):
    """A path that slopes or curves."""

    points: list[Box]
    is_filled: bool


@dataclass
class Artwork:
    across: list[Box] = field(default_factory=list)
    down: list[Box] = field(default_factory=list)
    """Rules, which have no thickness here. Pieces of one rule are joined."""
    fills: list[tuple[int, Box]] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    painted: dict[int, int] = field(default_factory=dict)
    """How many text objects are painted before each, by its address. A fill has the same number."""
    curves: int = 0


def artwork_on(page: Any, turns: int) -> Artwork:
    art = Artwork()
    children = (pdfium.FPDFPage_GetObject(page.raw, at) for at in range(pdfium.FPDFPage_CountObjects(page.raw)))
    for kind, item, placing in _objects(children, PdfMatrix(), 0):
        if kind == pdfium.FPDF_PAGEOBJ_TEXT:
            art.painted[address_of(item)] = len(art.painted)
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
            art.pictures.append(Box(*upright(turns, *_matrix(item).multiply(placing).on_rect(0, 0, 1, 1))))
        elif kind == pdfium.FPDF_PAGEOBJ_PATH:
            _add_path(art, item, _matrix(item).multiply(placing), turns, len(art.painted))
    art.across = _joined(art.across)
    art.down = [flipped(rule) for rule in _joined([flipped(rule) for rule in art.down])]
    return art


def _objects(items: Iterator[Any], placing: PdfMatrix, depth: int) -> Iterator[tuple[int, Any, PdfMatrix]]:
    for item in items:
        if (kind := pdfium.FPDFPageObj_GetType(item)) != pdfium.FPDF_PAGEOBJ_FORM:
            yield kind, item, placing
        elif depth < _DEEPEST:
            inside = (pdfium.FPDFFormObj_GetObject(item, at) for at in range(pdfium.FPDFFormObj_CountObjects(item)))
            yield from _objects(inside, _matrix(item).multiply(placing), depth + 1)


def _matrix(item: Any) -> PdfMatrix:
    pdfium.FPDFPageObj_GetMatrix(item, matrix := pdfium.FS_MATRIX())
    return PdfMatrix.from_raw(matrix)


def _add_path(art: Artwork, path: Any, placing: PdfMatrix, turns: int, number: int) -> None:
    pdfium.FPDFPath_GetDrawMode(path, is_filled := ctypes.c_int(), is_stroked := ctypes.c_int())
    x, y, outlines = ctypes.c_float(), ctypes.c_float(), list[list[Box]]()
    curves = art.curves
    for at in range(min(pdfium.FPDFPath_CountSegments(path), _MOST_SEGMENTS)):
        segment = pdfium.FPDFPath_GetPathSegment(path, at)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        point = placing.on_point(x.value, y.value)
        art.curves += kind == pdfium.FPDF_SEGMENT_BEZIERTO
        outlines += [[]] if kind != pdfium.FPDF_SEGMENT_LINETO or not outlines else []
        outlines[-1].append(Box(*upright(turns, *point, *point)))
    slopes = (abs(a.left - b.left) > 1 < abs(a.top - b.top) for points in outlines for a, b in pairwise(points))
    if (is_filled.value or is_stroked.value) and (art.curves > curves or any(slopes)):
        box = around(every := [point for points in outlines for point in points])
        art.shapes.append(Shape(box.left, box.top, box.right, box.bottom, every, bool(is_filled.value)))
    for points in (points for points in outlines if len(points) > 1):
        box = around(points)
        if is_stroked.value:
            for ends in pairwise(points):
                _add_rule(art, around(ends), 0.5)
        elif is_filled.value:
            _add_rule(art, box, _THICKEST_RULE)
        if is_filled.value and len(points) in (4, 5) and min(box.width, box.height) > _THICKEST_RULE:
            art.fills.append((number, box))


def _add_rule(art: Artwork, box: Box, thickest: float) -> None:
    if box.height <= thickest and box.width > 1.5 * box.height:
        art.across.append(Box(box.left, box.y, box.right, box.y))
    elif box.width <= thickest and box.height > 1.5 * box.width:
        art.down.append(Box(box.x, box.top, box.x, box.bottom))


def _joined(rules: list[Box]) -> list[Box]:
    """A table's rule is often drawn cell by cell, or twice."""
    levels: list[list[Box]] = []
    for rule in sorted(rules, key=lambda rule: rule.top):
        levels += [[]] if not levels or rule.top - levels[-1][0].top > 2.5 else []
        levels[-1].append(rule)
    joined: list[Box] = []
    for level in levels:
        first = len(joined)
        for rule in sorted(level, key=lambda rule: rule.left):
            if len(joined) > first and rule.left - joined[-1].right < 3:
                joined[-1].right = max(joined[-1].right, rule.right)
            else:
                joined.append(rule)
    return [rule for rule in joined if rule.width > 3]
