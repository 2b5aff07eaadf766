"""The one writer: a document's blocks as text, in pieces of a size to search and to quote."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from tool_library.documents import inline
from tool_library.documents.blocks import Block, Heading, ListItem, Paragraph, Table
from tool_library.documents.footnotes import Footnotes

LONGEST_PIECE = 1_200
_RULE = "---"
_LONGEST_HEADING = 200
_LONGEST_CAPTION = 200
_BREAKS = (r"\n", r"(?<=[.!?…])\s|(?<=[。！？；])", r"\s")
_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\0-\x08\x0b-\x1f\xad\u200b\ufeff\ud800-\udfff]")
_CAPTION = re.compile(r"(?i)tab(?:le|elle|leau|la)\b|.*\b(?:in thousands|in millions)\b")
_LEADS_ON = (":", "?", "：", "？")

Words = Callable[[str], str]


@dataclass(frozen=True)
class Piece:
    text: str
    page: int | None
    level: int = 0
    """That of a heading, and 0 for anything else."""
    is_table: bool = False
    in_list: bool = False


def as_text(blocks: Sequence[Block]) -> str:
    return "\n\n".join(as_markdown(piece.text, piece.level) for piece in pieces(blocks))


def as_markdown(text: str, level: int) -> str:
    return f"{'#' * level} {text}" if level else text


def pieces(blocks: Sequence[Block], is_slides: bool = False) -> Iterator[Piece]:
    joined = _joined(_written(blocks))
    for piece in _by_slide(joined) if is_slides else joined:
        if piece.is_table or len(piece.text) <= LONGEST_PIECE:
            yield piece
        else:
            yield from (replace(piece, text=text) for text in _cut(piece.text))


def is_row(line: str) -> bool:
    return line.startswith("| ") and line.endswith(" |")


def table_in(text: str) -> tuple[list[str], list[list[str]]]:
    """Reads a piece's header and rows back."""
    lines = (re.split(r"(?<!\\)\|", line[1:-1]) for line in text.split("\n") if is_row(line))
    rows = [[cell.strip().replace("\\|", "|") for cell in cells] for cells in lines]
    return (rows[0], rows[2:]) if rows[1:2] and set(rows[1]) == {_RULE} else ([], rows)


def _written(blocks: Sequence[Block]) -> Iterator[Piece]:
    notes, caption, last_caption, page = Footnotes(blocks), "", "", None
    for block in blocks:
        words = partial(_words, partial(notes.note_for, block))
        # What ends a page is mostly its footer.
        caption, page = caption if block.page == page or _CAPTION.match(caption) else "", block.page
        if isinstance(block, Table):
            caption = last_caption = last_caption if block.goes_on and not caption else caption
            yield from _table(block, caption, words)
        elif text := words(block.text):
            if isinstance(block, Heading) and len(text) <= _LONGEST_HEADING:
                yield Piece(" ".join(text.split()), block.page, block.level)
            elif isinstance(block, ListItem):
                yield Piece("  " * block.depth + f"{block.marker} {text}".lstrip(), block.page, in_list=True)
            else:
                yield Piece(text, block.page)
            # What stands just above a table often gives its year or its units.
            is_caption = isinstance(block, Paragraph) and (not text.endswith((".", "。")) or _CAPTION.match(text))
            caption = text if is_caption and len(text) <= _LONGEST_CAPTION else ""
        if isinstance(block, Table):
            caption = ""


def _words(note_for: inline.NoteFor, text: str) -> str:
    return inline.in_words(_UNSEEN.sub("", text), note_for).strip()


def _table(table: Table, caption: str, words: Words) -> Iterator[Piece]:
    """Each piece has whole rows, under the caption, the header and the label that they stand under."""

    def line(cells: Sequence[str]) -> str:
        texts = (" ".join(words(cell).split()).replace("|", "\\|") for cell in cells)
        return "|" + "".join(f" {text} |" if text else " |" for text in texts)

    top = [caption] * bool(caption) + [f"[In doubt: {table.doubt}]"] * bool(table.doubt)
    top += [line(table.header), line([_RULE] * len(table.header))] if table.header else []
    room = max(LONGEST_PIECE - sum(map(len, top)), LONGEST_PIECE // 4)
    held, label, size = list[str](), list[str](), 0
    for row in table.rows:
        for text in map(line, _short_rows(row)):
            if size and size + len(text) > room:
                yield Piece("\n".join([*top, *held]), table.page, is_table=True)
                held, size = label * any(row[1:]), 0
            held.append(text)
            size += len(text) + 1
            label = [text] * (len(text) <= _LONGEST_CAPTION) if not any(row[1:]) else label
    yield Piece("\n".join([*top, *held]), table.page, is_table=True)


def _short_rows(row: list[str]) -> Iterator[list[str]]:
    """A cell that is longer than a piece goes on in further rows, beside the same first cell."""
    parts = [list(_cut(cell)) if len(cell) > LONGEST_PIECE else [cell] for cell in row]
    yield [cell[0] for cell in parts]
    for number in range(1, max(map(len, parts))):
        cells = [cell[number] if number < len(cell) else "" for cell in parts]
        yield [cells[0] or f"{row[0][:100]} (continued)", *cells[1:]]


def _joined(written: Iterable[Piece]) -> Iterator[Piece]:
    """A list stays together with what leads into it, and a question with its answer."""
    held: Piece | None = None
    for piece in written:
        if held and piece.is_table and not (held.level or held.is_table) and piece.text.startswith(f"{held.text}\n"):
            held = piece  # That was its caption.
            continue
        belongs = held and (held.text.endswith(_LEADS_ON) or (held.in_list and piece.in_list))
        fits = held and held.page == piece.page and len(held.text) + len(piece.text) < LONGEST_PIECE
        if held and belongs and fits and not (held.level or piece.level or held.is_table or piece.is_table):
            held = replace(piece, text=f"{held.text}\n{piece.text}")
        else:
            yield from [held] if held else []
            held = piece
    yield from [held] if held else []


def _by_slide(joined: Iterable[Piece]) -> Iterator[Piece]:
    """A piece has at most one table, so that its rows have one header."""
    held: Piece | None = None
    for piece in joined:
        fits = held and held.page == piece.page and len(held.text) + len(piece.text) < LONGEST_PIECE
        if held and fits and not (held.level or piece.level or (held.is_table and piece.is_table)):
            caption = held.text.rpartition("\n")[2] + "\n" if piece.is_table else ""
            text = f"{held.text}\n{piece.text.removeprefix(caption)}"
            held = replace(held, text=text, is_table=held.is_table or piece.is_table)
        else:
            yield from [held] if held else []
            held = piece
    yield from [held] if held else []


def _cut(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > LONGEST_PIECE:
        earliest = start + LONGEST_PIECE // 2
        window = text[earliest : start + LONGEST_PIECE]
        if 0 < window.rfind("[") > window.rfind("]"):  # Never inside a note, or what is struck out.
            window = window[: window.rfind("[")]
        window = re.sub(r"\[[^\[\]]*\]", lambda found: "_" * len(found[0]), window)
        cuts = next(filter(None, ([found.end() for found in re.finditer(kind, window)] for kind in _BREAKS)), None)
        end = earliest + (cuts[-1] if cuts else len(window))
        yield text[start:end].strip()
        start = end
    yield text[start:].strip()
