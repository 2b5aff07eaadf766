"""A DOCX file is a ZIP of XML parts, each with a list of the parts that it refers to."""

import posixpath
from dataclasses import dataclass
from typing import Any
from zipfile import ZipFile

from lxml import etree


@dataclass
class Part:
    archive: ZipFile
    path: str = ""
    """Empty for the file as a whole."""

    def xml(self) -> Any:
        parser = etree.XMLParser(resolve_entities=False, remove_blank_text=True, remove_comments=True)
        return etree.fromstring(self.archive.read(self.path), parser)

    def related(self, kind: str) -> list["Part"]:
        folder, name = posixpath.split(self.path)
        listing = Part(self.archive, posixpath.join(folder, "_rels", f"{name}.rels"))
        links = listing.xml() if listing.path in self.archive.namelist() else []
        paths = (
            posixpath.normpath(posixpath.join("/", folder, link.get("Target"))).lstrip("/")
            for link in links
            if link.get("Type", "").endswith(f"/{kind}") and link.get("TargetMode") != "External"
        )
        return [Part(self.archive, path) for path in dict.fromkeys(paths)]
