"""Markdown and plain text, line by line, since a full Markdown parser takes minutes over a large file."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from tool_library.documents.blocks import Block, Heading, ListItem, Paragraph, unread
from tool_library.documents.grid import Cell, table_blocks
from tool_library.documents.inline import Style, marked

CHAPTER = re.compile(
    r"(?:(?:chapter|part|section|appendix|глава|часть|раздел)\s+(?:\d+|[IVXLC]+|[A-Z])\b"
    r"|第\s*[\d一二三四五六七八九十百]+\s*[章节部篇]).{0,70}(?<![.,;。，])",
    re.IGNORECASE,
)
_LIST_ITEM = re.compile(r"(\s*)(?:[-*+•·▪–]|(\d{1,3}[.)]))\s+(?=\S)")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_UNDERLINE = re.compile(r" {0,3}(=+|-{2,})\s*")
_RULE = re.compile(r"(?=.*[-=])[\s|:+=-]+")
_FENCE = re.compile(r" {0,3}(```|~~~)")
_GAP = re.compile(r"(?:[^\s.!?:]  |\S   |\S ?\t)\s*+\S")  # Some people type two spaces after a sentence.
_CHINESE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]{2}")
_STYLES: dict[str, Style] = {"sup": "raised", "sub": "lowered", "del": "struck", "s": "struck", "strike": "struck"}
_STYLED = re.compile(r"`[^`\n]*`|<(sup|sub|del|s|strike)>([^<]*)</\1>|~~([^~]+)~~|\[\^(\w{1,6})\]:?", re.IGNORECASE)
_EMBEDDED_PICTURE = re.compile(r"!\[([^\[\]]*)\]\(data:[^()]*\)")


def text_blocks(text: str, is_markdown: bool) -> Iterator[Block]:
    held: list[str] = []
    for line in _markdown_lines(text) if is_markdown else text.split("\n"):
        is_underline = isinstance(line, str) and len(held) == 1 and _UNDERLINE.fullmatch(line)
        if is_underline and not _GAP.search(held[0]) and "|" not in held[0]:
            yield Heading(held.pop(), 1 if "=" in str(line) else 2)
        elif isinstance(line, str) and line.strip() and not _heading(line, not held, is_markdown):
            held.append(line)
        else:
            whole = _heading(line, not held, is_markdown) if isinstance(line, str) else line
            yield from (*_blocks(held), *filter(None, [whole]))
            held = []
    yield from _blocks(held)


def _markdown_lines(text: str) -> Iterator[str | Block]:
    """Without comments. Code, and tables in HTML, come as whole blocks."""
    lines, position = text.split("\n"), 0
    never_closed: set[str] = set()

    def up_to(closer: str, start: int) -> int | None:
        found = (
            None
            if closer in never_closed
            else next((at for at in range(start, len(lines)) if closer in lines[at].lower()), None)
        )
        never_closed.update([closer] if found is None else [])
        return found

    while position < len(lines):
        line, end = lines[position], None
        if (fence := _FENCE.match(line)) and (end := up_to(fence[1], position + 1)) is not None:
            yield Paragraph("\n".join(lines[position + 1 : end]))
        elif line.lstrip().lower().startswith("<table") and (end := up_to("</table>", position)) is not None:
            from tool_library.documents.web.page import read_html

            yield from read_html("\n".join(lines[position : end + 1]))[1].blocks
        else:
            kept, *comments = line.split("<!--") if "`" not in line else [line]
            kept += "".join(comment.partition("-->")[2] for comment in comments)
            if comments and "-->" not in comments[-1]:
                end = up_to("-->", position + 1)
                kept += f"<!--{comments[-1]}" if end is None else lines[end].partition("-->")[2]
            yield _STYLED.sub(_styled, _EMBEDDED_PICTURE.sub(lambda found: unread("A picture", found[1]), kept))
        position = (position if end is None else end) + 1


def _styled(found: re.Match[str]) -> str:
    if found[1]:
        return marked(found[2], _STYLES[found[1].lower()])
    return marked(found[3], "struck") if found[3] else marked(found[4], "raised") if found[4] else found[0]


def _heading(line: str, starts_paragraph: bool, is_markdown: bool) -> Heading | None:
    if is_markdown and (found := _HEADING.match(line)):
        return Heading(found[2].strip().removesuffix(f" {found[1]}"), len(found[1]))
    return Heading(line, 1) if starts_paragraph and not is_markdown and CHAPTER.fullmatch(line.strip()) else None


def _blocks(lines: list[str]) -> Iterator[Block]:
    if len(lines) < 2:
        yield from _prose(lines)
        return
    prose: list[str] = []
    for is_parted, together in groupby(lines, key=_is_parted):
        held = list(together)
        if is_parted and (rows := _rows(held)):
            yield from (*_prose(prose), *table_blocks(rows))
            prose = []
        else:
            prose += held
    yield from _prose(prose)


def _is_parted(line: str) -> bool:
    item = _LIST_ITEM.match(line)
    return "|" in line or bool(_GAP.search(line, item.end() if item else 0) or _RULE.fullmatch(line))


def _rows(lines: list[str]) -> list[list[Cell]] | None:
    """Cells are parted by bars, by tabs, or by spaces that line up."""
    filled = [line for line in lines if not _RULE.fullmatch(line)]
    if len(filled) < 2:
        return None
    if all("|" in line for line in filled):
        rows = [re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|")) for line in filled]
    elif len({line.count("\t") for line in filled}) == 1 and "\t" in filled[0].strip():
        rows = [line.split("\t") for line in filled]
    else:
        rows = _aligned([line.expandtabs() for line in filled])
    after_first = lines.index(filled[0]) + 1
    has_header = bool(_RULE.fullmatch(lines[after_first])) and lines.index(filled[1]) > after_first
    cells = [
        [Cell(text.strip().replace("\\|", "|"), has_header and not at) for text in row] for at, row in enumerate(rows)
    ]
    return cells if max(map(len, cells)) > 1 else None


def _aligned(lines: list[str]) -> list[list[str]]:
    width = max(map(len, lines))
    if width > 400:
        return [re.split(r"\s{2,}", line.strip()) for line in lines]
    inked = "".join(
        "x" if set(column) - {" "} else " " for column in zip(*(line.ljust(width) for line in lines), strict=True)
    )
    starts = [found.start() for found in re.finditer(r"x+(?: x+)*", inked)]
    return [[line[start:end] for start, end in pairwise([*starts, width])] for line in lines]


def _prose(lines: list[str]) -> Iterator[Block]:
    items: list[list[str]] = []
    for line in lines:
        items += [[]] if not items or _LIST_ITEM.match(line) else []
        items[-1].append(line)
    for item in items:
        if found := _LIST_ITEM.match(item[0]):
            yield ListItem(_unwrapped([item[0][found.end() :], *item[1:]]), found[2] or "-", min(len(found[1]) // 2, 6))
        else:
            yield Paragraph(_unwrapped(item))


def _unwrapped(lines: list[str]) -> str:
    """Lines that were only wrapped become one. Those of an address or a price list stay apart."""
    lines = [" ".join(line.split()) for line in lines]
    widest, parts = max(map(len, lines)), lines[:1]
    for before, line in pairwise(lines):
        is_full = widest > 55 and len(before) + len(line.partition(" ")[0]) > 0.85 * widest
        is_wrapped = (is_full or line[:1].islower()) and not (before[-1:].isdigit() and not line[:1].islower())
        parts += ["" if _CHINESE.fullmatch(before[-1:] + line[:1]) else " " if is_wrapped else "\n", line]
    return "".join(parts)
