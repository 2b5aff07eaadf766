"""The readable part of an HTML page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urljoin

from lxml import etree, html

from tool_library.documents import inline
from tool_library.documents.blocks import (
    BLANK,
    HIDDEN_TEXT,
    Block,
    Document,
    Heading,
    ListItem,
    Paragraph,
    tick,
    unread,
)
from tool_library.documents.grid import Cell, flattened, spread, table_blocks
from tool_library.documents.numerals import numeral
from tool_library.documents.web.mathml import formula
from tool_library.documents.web.styles import Looks

_UNREAD = "//script|//style|//noscript|//template|//svg|//nav|//iframe|//rt|//rp|//*[@role='navigation']"
_BLOCKS = frozenset(
    "address article aside blockquote body caption dd details div dl dt fieldset figcaption figure footer "  # noqa: SIM905
    "form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section summary table td th tr ul".split()
)


def read_html(text: str, links_from: str = "") -> tuple[str, Document]:
    """With its title. Given `links_from`, the page's address, links keep where they lead."""
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        page: Any = html.document_fromstring(text.encode(errors="replace"), parser)
    except etree.LxmlError:
        return "", Document([])
    title, reader = " ".join((page.findtext("head/title") or "").split()), _Reader(Looks(page), links_from)
    for element in page.xpath(_UNREAD):
        if element.getparent() is not None:
            element.drop_tree()
    root = next(iter(page.xpath("//main|//*[@role='main']") or page.xpath("//body")), page)
    blocks = list(reader.blocks(root))
    is_cut = any(error.level_name == "FATAL" for error in parser.error_log)
    gaps = ["Its tags are nested too deeply, so its end could not be read."] * is_cut
    return title, Document(blocks, [HIDDEN_TEXT] * reader.has_hidden_text, gaps=gaps)


@dataclass(frozen=True)
class _Within:
    """What the elements round some text make of it."""

    style: inline.Style = ""
    level: int = 0
    depth: int = -1
    keeps_spaces: bool = False
    in_definitions: bool = False


class _Reader:
    def __init__(self, looks: Looks, links_from: str) -> None:
        self._looks, self._links_from, self.has_hidden_text = looks, links_from, False
        self._counts: dict[Any, int] = {}

    def blocks(self, root: Any, style: inline.Style = "") -> Iterator[Block]:
        held, marker, around = list[inline.Run](), "", [_Within(style)]
        walk = etree.iterwalk(root, events=("start", "end"))
        for event, element in walk:
            tag, look = str(element.tag), self._looks.of(element)
            if look == "hidden" and element is not root:
                walk.skip_subtree() if event == "start" else held.append(
                    (_spaced(element.tail, around[-1]), around[-1].style)
                )
                self.has_hidden_text |= event == "start" and bool(element.text_content().strip())
                continue
            if (tag in _BLOCKS or element is root) and (block := _block(held, marker, around[-1])):
                yield block
                held, marker = [], ""
            if event == "end":
                within = around.pop()
                held.append((self._target(element), within.style))
                held.append((_spaced(element.tail, around[-1]) if element is not root else "", around[-1].style))
                continue
            around.append(within := _inside(tag, look, around[-1]))
            marker = self._marker(element) if tag == "li" else marker
            if tag == "table" and not _is_layout(element):
                walk.skip_subtree()
                yield from self._table(element, within.style)
            elif (shown := _shown(element)) is not None:
                walk.skip_subtree()
                held.append((shown, within.style if shown.strip() else ""))
            else:
                # Spans side by side are often set apart by a style, and their figures must not run together.
                meet = tag == "span" and not look and held and held[-1][0] == "" and _follows_figure(held, element)
                held.append((" " * bool(meet) + _spaced(element.text, within), within.style))

    def _table(self, table: Any, style: inline.Style) -> Iterator[Block]:
        for caption in table.findall("caption"):
            yield Paragraph(flattened(self.blocks(caption)))
        rows = []
        # A foot may be written before the body.
        for row in [*table.xpath("thead/tr"), *table.xpath("tr|tbody/tr|form/tr"), *table.xpath("tfoot/tr")]:
            if "hidden" in (look := self._looks.of(row), self._looks.of(row.getparent())):
                self.has_hidden_text = True
                continue
            cells = [cell for cell in row.xpath("td|th") if self._looks.of(cell) != "hidden"]
            rows.append([self._cell(cell, "struck" if look == "struck" else style) for cell in cells])
        yield from table_blocks(spread(rows))

    def _cell(self, cell: Any, style: inline.Style) -> tuple[Cell, int, int]:
        text, bold = flattened(self.blocks(cell, style)), "".join(cell.xpath(".//b//text()|.//strong//text()"))
        is_header = (
            cell.tag == "th" or cell.getparent().getparent().tag == "thead" or bold.split() == text.split() != []
        )
        down, across = (_number(cell.get(name), 1) for name in ("rowspan", "colspan"))
        return Cell(text, is_header), down or 65_534, min(max(across, 1), 1_000)

    def _marker(self, item: Any) -> str:
        if (listing := item.getparent()) is None or listing.tag != "ol":
            return "-"
        step = -1 if listing.get("reversed") is not None else 1
        if listing not in self._counts:
            self._counts[listing] = _number(listing.get("start"), len(listing) if step < 0 else 1) - step
        self._counts[listing] = _number(item.get("value"), self._counts[listing] + step)
        return f"{numeral(self._counts[listing], self._looks.counting(listing))}."

    def _target(self, link: Any) -> str:
        if link.tag != "a" or not self._links_from or not link.text_content().strip():
            return ""
        try:
            target = urljoin(self._links_from, link.get("href", ""))
        except ValueError:
            return ""
        elsewhere = target.startswith("http") and target.partition("#")[0] != self._links_from.partition("#")[0]
        return f" <{target}>" if elsewhere and len(target) < 200 else ""


def _inside(tag: str, look: str, outer: _Within) -> _Within:
    if look in ("raised", "lowered", "struck") and outer.style != "struck":
        outer = replace(outer, style="raised" if look == "raised" else "lowered" if look == "lowered" else "struck")
    if tag in ("li", "pre", "dl"):
        keeps_spaces, in_definitions = outer.keeps_spaces or tag == "pre", outer.in_definitions or tag == "dl"
        return replace(
            outer, depth=outer.depth + (tag == "li"), keeps_spaces=keeps_spaces, in_definitions=in_definitions
        )
    return replace(outer, level=int(tag[1])) if re.fullmatch("h[1-6]", tag) else outer


def _spaced(text: str | None, within: _Within) -> str:
    return text or "" if within.keeps_spaces or not text else re.sub(r"\s+", " ", text)


def _block(held: list[inline.Run], marker: str, within: _Within) -> Block | None:
    text = inline.joined(run for run in held if run[0])
    text = (
        text if within.keeps_spaces else "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
    )
    if not text.strip():
        return None
    if within.level:
        return Heading(text, within.level)
    if marker or within.depth >= 0 or within.in_definitions:
        return ListItem(text, marker, min(max(within.depth, 0), 6))
    return Paragraph(text)


def _is_layout(table: Any) -> bool:
    """Older pages and emails place their text with tables."""
    return table.get("role") == "presentation" or (
        bool(table.xpath("(.//table|.//h1|.//h2|.//h3)[1]")) and not table.xpath("(tr/th|*/tr/th)[1]")
    )


def _shown(element: Any) -> str | None:
    """For an element that shows something else than its text."""
    kind = element.get("type", "text").lower()
    match element.tag:
        case "br":
            return "\n"
        case "math":
            return formula(element)
        case "img":
            described, is_large = element.get("alt", "").strip(), _number(element.get("width"), 0) >= 200
            return f" {unread('A picture', described)} " if described or is_large else ""
        case "select":
            chosen = element.xpath(".//option[@selected]") or element.xpath("(.//option)[1]")
            return f" {', '.join(' '.join(option.text_content().split()) for option in chosen)} "
        case "input" if kind in ("checkbox", "radio"):
            return f" {tick(element.get('checked') is not None)} "
        case "input" if kind not in ("hidden", "password", "submit", "button", "reset", "search", "image", "file"):
            return f" {element.get('value', '').strip() or BLANK} "
    return None


def _follows_figure(held: list[inline.Run], span: Any) -> bool:
    before = span.getprevious()
    is_next = before is not None and before.tag == "span" and not before.tail
    return bool(
        is_next and before.text_content()[-1:].isdigit() and (span.text or "")[:1].isdigit() and span.get("class")
    )


def _number(written: str | None, usual: int) -> int:
    found = re.match(r"\s*(\d{1,9})", written or "")
    return int(found[1]) if found else usual
