"""Choosing a file's reader. Each is imported when it is first needed. Call these through `isolated`."""

from dataclasses import replace
from pathlib import PurePosixPath

from engine.tool import Progress, StoredFile, ToolError
from tool_library.documents.blocks import Document, Paragraph, Table
from tool_library.support.encodings import text_of

PACKED = (".pdf", ".docx", ".pptx")
SUFFIXES = (*PACKED, ".md", ".markdown", ".txt", ".text", ".rst", ".html", ".htm")


class Scanned(ToolError):
    """It holds only pictures of text."""


def read_document(file: StoredFile, progress: Progress) -> Document:
    document = _read(file, progress)
    filled = [block for block in document.blocks if isinstance(block, Table) or block.text.strip()]
    if not filled:
        raise ToolError(f"“{file.name}” holds no text. Check that it is the right file.")
    if all(isinstance(block, Paragraph) and block.text.endswith(", not read]") for block in filled):
        raise Scanned(
            f"“{file.name}” has no text, only pictures of it: it looks scanned. "
            "Put it through text recognition (OCR), or add the document that it was made from."
        )
    return document


def read_as_text(file: StoredFile, progress: Progress) -> str:
    from tool_library.documents.writer import as_text

    document = read_document(file, progress)
    return "\n\n".join([*(f"[{doubt}]" for doubt in (*document.gaps, *document.doubts)), as_text(document.blocks)])


def _read(file: StoredFile, progress: Progress) -> Document:
    suffix = PurePosixPath(file.name).suffix.lower()
    progress(f"Reading {file.name}", 0)
    if suffix == ".pdf":
        from tool_library.documents.pdf.read import read_pdf

        return read_pdf(file, progress)
    if suffix == ".docx":
        from tool_library.documents.office.word import read_word

        return read_word(file, progress)
    if suffix == ".pptx":
        from tool_library.documents.office.slides import read_slides

        return read_slides(file, progress)
    text, guesses = text_of(file)
    if suffix in (".html", ".htm"):
        from tool_library.documents.web.page import read_html

        return replace(read_html(text)[1], doubts=guesses)
    from tool_library.documents.plain import text_blocks

    return Document(list(text_blocks(text, is_markdown=suffix in (".md", ".markdown"))), doubts=guesses)
