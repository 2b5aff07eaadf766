"""The tables that a tagged PDF declares. Word, Chrome and many other programs write such tags."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as pdfium

_DEEPEST = 60


@dataclass(frozen=True, eq=False)
class TaggedCell:
    table: int
    row: int
    rows: int
    is_header: bool


def tagged_cells(page: Any) -> dict[int, TaggedCell]:
    """By the numbers of the stretches of content in them. Of tables within tables, the inner ones count."""
    cells: dict[int, TaggedCell] = {}
    counts = {"Table": 0, "TR": 0}

    def visit(element: Any, table: int, row: int, cell: TaggedCell | None, depth: int) -> None:
        kind = _kind(element)
        counts[kind] = counts.get(kind, 0) + 1
        table, row = counts[kind] if kind == "Table" else table, counts[kind] if kind == "TR" else row
        if kind in ("TD", "TH"):
            cell = TaggedCell(table, row, _row_span(element), kind == "TH")
        for at in range(pdfium.FPDF_StructElement_CountChildren(element) if depth < _DEEPEST else 0):
            if child := pdfium.FPDF_StructElement_GetChildAtIndex(element, at):
                visit(child, table, row, cell, depth + 1)
            elif cell and (content := pdfium.FPDF_StructElement_GetChildMarkedContentID(element, at)) >= 0:
                cells[content] = cell

    for root in _roots(page):
        visit(root, 0, 0, None, 0)
    return cells


def _roots(page: Any) -> Iterator[Any]:
    if tree := pdfium.FPDF_StructTree_GetForPage(page.raw):
        roots = range(pdfium.FPDF_StructTree_CountChildren(tree))
        yield from filter(None, (pdfium.FPDF_StructTree_GetChildAtIndex(tree, at) for at in roots))
        pdfium.FPDF_StructTree_Close(tree)


def _kind(element: Any) -> str:
    length = pdfium.FPDF_StructElement_GetType(element, name := ctypes.create_string_buffer(16), 16)
    return name.raw[: length - 2].decode("utf-16-le", "replace") if 2 < length <= 16 else ""


def _row_span(cell: Any) -> int:
    for at in range(pdfium.FPDF_StructElement_GetAttributeCount(cell)):
        value = pdfium.FPDF_StructElement_Attr_GetValue(
            pdfium.FPDF_StructElement_GetAttributeAtIndex(cell, at), b"RowSpan"
        )
        if value and pdfium.FPDF_StructElement_Attr_GetNumberValue(value, rows := ctypes.c_float()):
            return int(min(max(rows.value, 1), 1_000))
    return 1
