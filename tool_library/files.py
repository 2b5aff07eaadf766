"""Listing, reading and writing files in a folder that belongs to one run."""

import posixpath
import re
import unicodedata
from dataclasses import replace
from pathlib import PurePosixPath

from pydantic import ConfigDict, Field

from engine.tool import (
    Arguments,
    Contents,
    Example,
    ExampleStep,
    Options,
    Reach,
    Reader,
    Report,
    Result,
    StoredFile,
    Supplies,
    Tool,
    ToolError,
    ToolKind,
    count,
    one_line,
)
from tool_library.attachments import contents
from tool_library.documents.read import PACKED
from tool_library.documents.stored import StoredDocument
from tool_library.documents.writer import as_markdown
from tool_library.support.encodings import text_of

MOST_FILES = 2_500
LONGEST_WRITE = 2_000_000
_READ_AT_ONCE = 15_000


class Listing(Arguments):
    path: str = Field(default="", description="A folder. Leave it empty for all files.")


class Reading(Arguments):
    path: str = Field(min_length=1, description="The file's name.")
    start: int = Field(default=0, ge=0, description="For a long file, the character to start at.")


class Writing(Arguments):
    model_config = ConfigDict(str_strip_whitespace=False)
    path: str = Field(min_length=1, max_length=255, description="The file's name, such as report.md.")
    text: str = Field(max_length=LONGEST_WRITE, description="All that the file should hold.")


def inside_folder(path: str) -> str:
    name = posixpath.normpath(unicodedata.normalize("NFC", path).strip().replace("\\", "/"))
    if name.split("/")[0] == ".." or re.search(r"^[/~]|^[A-Za-z]:|[\0-\x1f]", name):
        raise ToolError("That is outside your folder. Give a name such as notes.txt or drafts/notes.txt.")
    return name


def _list(supplies: Supplies, call: Listing) -> Result:
    folder, files = inside_folder(call.path.strip("*") if call.path != "/" else ""), dict(supplies.folder.files)
    names = sorted(name for name in files if folder in (".", name) or name.startswith(f"{folder}/"))
    if not names:
        return Result("The folder is empty." if folder == "." else f"There is no folder {folder}.", is_empty=True)
    return Result("\n".join(f"{name} ({count(files[name].path.stat().st_size, 'byte')})" for name in names))


def _read(supplies: Supplies, call: Reading) -> Result:
    name, files = inside_folder(call.path), dict(supplies.folder.files)
    alike = [file for other, file in files.items() if other.casefold() == name.casefold()]
    if not alike:
        raise ToolError(
            f"There is no file {name}. The files are: {one_line(', '.join(sorted(files)), 1000) or 'none'}."
        )
    text, end = text_in(files.get(name, alike[0]), supplies), call.start + _READ_AT_ONCE
    if not text[call.start :].strip():
        return Result(f"There is no text there. The file has {count(len(text), 'character')}.", is_empty=True)
    more = f"[Characters {call.start} to {end} of {len(text)}. Use start to read on.]\n" if len(text) > end else ""
    return Result(more + text[call.start : end])


def text_in(file: StoredFile, supplies: Supplies) -> str:
    suffix = PurePosixPath(file.name).suffix.lower()
    if suffix in PACKED:
        document = StoredDocument(file, supplies)
        passages = (as_markdown(passage.text, passage.level) for passage in document.on_pages(1, document.pages))
        return "\n".join([*document.cautions("gaps", "doubts"), *passages])
    if suffix in (".xlsx", ".xlsm", ".xls", ".ods", ".sqlite", ".sqlite3", ".db"):
        raise ToolError(f"{file.name} is not text. It can be read only with the Spreadsheets tool.")
    text, guesses = text_of(file)
    return "".join(f"[{guess}]\n" for guess in guesses) + text


def _write(supplies: Supplies, call: Writing) -> Result:
    name, files = inside_folder(call.path), supplies.folder.files
    if name == "." or call.path.endswith("/"):
        raise ToolError("That is a folder. Give the file a name, such as notes.txt.")
    if PurePosixPath(name).suffix.lower() in (*PACKED, ".xlsx"):
        raise ToolError("Only text can be written. Use a name that ends in .md, .txt or .csv.")
    if name not in files and len(files) >= MOST_FILES:
        raise ToolError(f"The folder has {MOST_FILES:,} files, the most there can be. Write over one.")
    file = supplies.folder.write(name, call.text.encode())
    return Result(f"Wrote {name} ({count(len(call.text), 'character')}).", wrote={name: file.sha256})


def _build(options: Options, supplies: Supplies) -> list[Tool]:
    for file in supplies.files:
        supplies.folder.files.setdefault(file.name, file)  # What the run has written already stays.
    return [
        Tool(
            "Lists the files in your folder.",
            Listing,
            lambda call: _list(supplies, call),
            name="list_files",
            title="List files",
        ),
        Tool(
            "Reads a file in your folder.",
            Reading,
            lambda call: _read(supplies, call),
            name="read_file",
            title="Read a file",
        ),
        Tool(
            "Writes a text file in your folder, in place of any with that name. The person can download it.",
            Writing,
            lambda call: _write(supplies, call),
            name="write_file",
            title="Write a file",
            reach=Reach(),
        ),
    ]


def _check_format(file: StoredFile) -> None:
    if PurePosixPath(file.name).suffix.lower() in (".doc", ".odt", ".rtf", ".ppt", ".odp", ".pages", ".key"):
        raise ToolError(f"“{file.name}” is in a format that Loopglass cannot read. Save it as DOCX, PPTX or PDF.")


def _attach(file: StoredFile, supplies: Supplies) -> Contents:
    _check_format(file)
    return contents.of_other(file, supplies)


def _prepare(file: StoredFile, supplies: Supplies) -> Report:
    _check_format(file)
    text, notes = text_of(file)
    return Report(count(len(text.splitlines()), "line"), notes)


FILES = ToolKind(
    id="files",
    title="Files",
    summary="Lists, reads and writes files in a folder of the run's own, which starts with copies of yours. "
    "You can download what it writes.",
    build=_build,
    touches="files",
    reader=Reader(_prepare, attach=_attach),
    examples=[
        Example(
            "When does the harbour open?",
            [
                ExampleStep("I need to see which files there are.", "list_files", "", "boats.txt\nharbour.txt"),
                ExampleStep("I need to read harbour.txt.", "read_file", "harbour.txt", "The harbour opens at 7."),
            ],
            "I found the time, so I can answer.",
            "It opens at 7.",
        ),
    ],
)


def _part(id: str, title: str) -> ToolKind:
    def only(options: Options, supplies: Supplies) -> Tool:
        return next(tool for tool in _build(options, supplies) if tool.name == id)

    return replace(FILES, id=id, title=title, build=only, examples=(), shelf="part")


LIST_FILES = _part("list_files", "List files")
READ_FILE = _part("read_file", "Read a file")
WRITE_FILE = _part("write_file", "Write a file")
FILE_PARTS = (LIST_FILES, READ_FILE, WRITE_FILE)
