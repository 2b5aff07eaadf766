"""A whole PDF. PDFium is not safe on several threads, so this runs only in the reading process."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

import pypdfium2

from engine.tool import Progress, StoredFile, ToolError
from tool_library.documents.blocks import HIDDEN_TEXT, Document, Paragraph, Table, unread
from tool_library.documents.grid import table_blocks
from tool_library.documents.passages import listed_pages
from tool_library.documents.pdf.cells import Grid
from tool_library.documents.pdf.charts import Chart
from tool_library.documents.pdf.continuation import Continuation
from tool_library.documents.pdf.headings import Printed, bookmarks_in, with_headings
from tool_library.documents.pdf.page import Page, Part, read_page
from tool_library.documents.pdf.paragraphs import Text
from tool_library.documents.pdf.wrapping import mender
from tool_library.support.office import damaged

MOST_PAGES = 5_000

Read = Printed | Paragraph | Table


def read_pdf(file: StoredFile, progress: Progress) -> Document:
    try:
        with pypdfium2.PdfDocument(file.path) as document:
            return _read(file, document, progress)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise ToolError(f"“{file.name}” has a password. Save a copy without one, and add that.") from error
        raise damaged(file, "PDF") from error


def _read(file: StoredFile, document: pypdfium2.PdfDocument, progress: Progress) -> Document:
    if (total := len(document)) > MOST_PAGES:
        raise ToolError(f"“{file.name}” has {total:,} pages, and the most is {MOST_PAGES:,}. Split it up.")
    document.init_forms()
    continuation, pages, contents = Continuation(), list[Page](), list[list[Read]]()
    for number in range(1, total + 1):
        progress(f"Reading {file.name}, page {number:,} of {total:,}", (number - 1) / total)
        with closing(document[number - 1]) as drawn:
            pages.append(page := read_page(drawn))
        contents.append([read for part in continuation.carried_into(page.parts) for read in _kept(part, number)])
        page.parts = []
    for number, page in enumerate(pages, 1):
        contents[number - 1] += [Paragraph(unread(f"Page {number} is a picture"), number)] * page.is_picture
    mend = mender(read.text for content in contents for read in content if isinstance(read, Printed))
    sizes = sum((page.sizes for page in pages), Counter[float]())
    mended = [[_mended(read, mend) for read in content] for content in contents]
    blocks = with_headings(mended, bookmarks_in(document), max(sizes, key=sizes.__getitem__, default=0))
    notes = [HIDDEN_TEXT] * any(page.has_hidden_text for page in pages)
    is_slides = all(page.is_slide for page in pages)
    return Document(list(blocks), notes, list(_doubts(pages)), list(_gaps(pages)), total, is_slides)


def _kept(part: Part, page: int) -> Iterator[Read]:
    if isinstance(part, Grid):
        for block in table_blocks(part.rows, page, part.doubt):
            yield replace(block, goes_on=part.goes_on) if isinstance(block, Table) else block
    elif isinstance(part, Chart):
        yield Paragraph(part.text, page)
    elif isinstance(part, Text):
        yield Printed(part.text, part.marker, part.size, part.is_bold, part.lines[0].top, page)
    else:
        yield Paragraph(unread("A picture"), page)


def _mended(read: Read, mend: Callable[[str], str]) -> Read:
    if isinstance(read, Table):
        return replace(read, header=list(map(mend, read.header)), rows=[list(map(mend, row)) for row in read.rows])
    return replace(read, text=mend(read.text))


def _gaps(pages: Sequence[Page]) -> Iterator[str]:
    if listed := listed_pages(number for number, page in enumerate(pages, 1) if page.is_picture):
        what = "is a picture" if listed.startswith("page ") else "are pictures"
        yield f"{listed.capitalize()} {what}, such as a scan, and could not be read."
    if listed := listed_pages(number for number, page in enumerate(pages, 1) if page.is_garbled):
        yield f"Some text on {listed} could not be read, since its font does not say which letters it shows."


def _doubts(pages: Sequence[Page]) -> Iterator[str]:
    if listed := listed_pages(number for number, page in enumerate(pages, 1) if page.is_recognised):
        yield f"The text on {listed} was recognised from a scan, so a figure there may be misread."
