"""A DOCX or PPTX file is a ZIP of XML parts, each with a list of the parts that it refers to."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from lxml import etree

from engine.tool import StoredFile
from tool_library.support.office import check_package, damaged

MOST_UNPACKED = 400_000_000
A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # A second copy, for old programs.


@dataclass
class Part:
    archive: ZipFile
    path: str = ""
    """Empty for the file as a whole."""

    def xml(self) -> Any:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self.archive.read(self.path), parser)

    def related(self, kind: str) -> list["Part"]:
        paths = dict.fromkeys(path for type, path in self._links.values() if type.endswith(f"/{kind}"))
        return [Part(self.archive, path) for path in paths]

    def linked(self, id: str) -> "Part | None":
        return Part(self.archive, self._links[id][1]) if id in self._links else None

    @cached_property
    def _links(self) -> dict[str, tuple[str, str]]:
        folder, name = posixpath.split(self.path)
        try:
            links = Part(self.archive, posixpath.join(folder, "_rels", f"{name}.rels")).xml()
        except KeyError:
            return {}
        return {
            link.get("Id", str(number)): (
                link.get("Type", ""),
                posixpath.normpath(posixpath.join("/", folder, link.get("Target", ""))).lstrip("/"),
            )
            for number, link in enumerate(links)
            if link.get("TargetMode") != "External"
        }


@contextmanager
def main_part(file: StoredFile, kind: str) -> Iterator[Part]:
    check_package(file, kind, MOST_UNPACKED)
    try:
        with ZipFile(file.path) as archive:
            [main] = Part(archive).related("officeDocument")
            yield main
    except (BadZipFile, ZlibError, EOFError, etree.LxmlError, LookupError, ValueError, RuntimeError) as error:
        raise damaged(file, kind) from error


def number_in(written: str | None, usual: int = 0) -> int:
    return int(written) if written and written.removeprefix("-").isdecimal() else usual
