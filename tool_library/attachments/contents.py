"""The text and pictures of each kind of attachment."""

import re
from pathlib import PurePosixPath

from engine.tool import Contents, Progress, StoredFile, Supplies, ToolError
from tool_library.attachments import pictures
from tool_library.documents.read import Scanned
from tool_library.documents.stored import StoredDocument
from tool_library.documents.writer import as_markdown
from tool_library.support.encodings import text_of
from tool_library.support.isolation import isolated
from tool_library.tables.readers import sheets_of
from tool_library.tables.sheet import filled, text

_ENOUGH = 200_000  # More than can go with a task, so the rest need not be read.
_SCANNED_PAGE = re.compile(r"\[Page (\d+) is a picture, not read\]")


def of_document(file: StoredFile, supplies: Supplies) -> Contents:
    document, is_pdf = StoredDocument(file, supplies), _suffix(file) == ".pdf"
    try:
        passages = document.on_pages(1, document.pages)
    except Scanned:
        if not is_pdf:
            raise
        return Contents(pictures=isolated(file.name, pictures.render_pages, file, None, progress=supplies.progress))
    lines = [*document.cautions("doubts"), *(as_markdown(passage.text, passage.level) for passage in passages)]
    scanned = sorted({int(number) for line in lines for number in _SCANNED_PAGE.findall(line)}) if is_pdf else []
    rendered = isolated(file.name, pictures.render_pages, file, scanned, progress=supplies.progress) if scanned else []
    return Contents(_SCANNED_PAGE.sub(r"[Page \1 is a scan.]", "\n".join(lines)), rendered)


def of_spreadsheet(file: StoredFile, supplies: Supplies) -> Contents:
    if _suffix(file) in (".sqlite", ".sqlite3", ".db"):
        raise ToolError(f"“{file.name}” is a database. To attach it, give the agent the Spreadsheets tool.")
    return Contents(isolated(file.name, _rows_as_text, file, progress=supplies.progress))


def of_other(file: StoredFile, supplies: Supplies) -> Contents:
    if _suffix(file) in pictures.SUFFIXES:
        return Contents(pictures=isolated(file.name, pictures.read_picture, file))
    whole, guesses = text_of(file)
    if not whole.strip():
        raise ToolError(f"“{file.name}” holds no text. Check that it is the right file.")
    return Contents("".join(f"[{guess}]\n" for guess in guesses) + whole.strip())


def _rows_as_text(file: StoredFile, progress: Progress) -> str:
    lines, size = list[str](), 0
    for sheet in sheets_of(file, lambda share: progress(f"Reading {file.name}", share), as_shown=True):
        lines += [f"Sheet {sheet.name}:"] * bool(sheet.name)
        for row in filter(filled, sheet.rows()):
            lines.append(" | ".join(map(text, row)))
            if (size := size + len(lines[-1])) > _ENOUGH:
                return "\n".join(lines)
    if not size:
        raise ToolError(f"“{file.name}” is empty. Check that it is the right file.")
    return "\n".join(lines)


def _suffix(file: StoredFile) -> str:
    return PurePosixPath(file.name).suffix.lower()
