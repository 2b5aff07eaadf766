"""One page, as its paragraphs, tables and pictures in reading order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any

from tool_library.documents.pdf.aligned import tables_among
from tool_library.documents.pdf.aligned_cells import aligned_grid
from tool_library.documents.pdf.annotations import annotations_on
from tool_library.documents.pdf.artwork import Artwork, artwork_on
from tool_library.documents.pdf.cells import Grid
from tool_library.documents.pdf.charts import Chart, charts_among
from tool_library.documents.pdf.geometry import Box, around, upright
from tool_library.documents.pdf.leaders import without_leaders
from tool_library.documents.pdf.lines import Line, Phrase, line_of, phrases_in, turned_phrases
from tool_library.documents.pdf.paragraphs import Text, goes_on, paragraphs_of
from tool_library.documents.pdf.reading_order import Inset, in_reading_order
from tool_library.documents.pdf.ruled import ruled_insets
from tool_library.documents.pdf.ruled_cells import ruled_grid
from tool_library.documents.pdf.tagged_tables import tagged_grid, tagged_insets
from tool_library.documents.pdf.visibility import strike_out, visible
from tool_library.documents.pdf.words import SLANTED, UNKNOWN, Word, words_on
from tool_library.documents.pdf.wrapping import unwrapped

_SMALLEST_PICTURE = 0.05  # Of the page. Smaller ones are mostly logos.
_STAMP, _FEW_WORDS = 8, 20
_SLIDE_SHAPES = (4 / 3, 16 / 10, 16 / 9)
_MANY_CURVES = 600  # Letters that were turned into outlines.

Part = Text | Grid | Chart | Box
"""A bare box is a picture."""


@dataclass
class Page:
    parts: list[Part] = field(default_factory=list)
    sizes: Counter[float] = field(default_factory=Counter)
    """How many letters are in each size of type."""
    is_picture: bool = False
    is_recognised: bool = False
    """Its text was made from a scan, by text recognition."""
    is_garbled: bool = False
    has_hidden_text: bool = False
    is_slide: bool = False


def read_page(page: Any) -> Page:
    drawn, turns = words_on(page)
    art, frame = artwork_on(page, turns), Box(*upright(turns, *page.get_bbox()))
    _note_lone_spaces(drawn, art)
    words = visible(drawn, page, turns, art)
    read = Page(has_hidden_text=len(words) < len(drawn))
    read.is_slide = any(abs(frame.width - shape * frame.height) < 4 for shape in _SLIDE_SHAPES)
    read.is_recognised = 2 * sum(word.pen.is_invisible for word in words) > len(words)
    read.is_garbled = 10 * sum(word.text.count(UNKNOWN) for word in words if len(word.text) > 1) > sum(
        len(w.text) for w in words
    )
    pictured = sum(_area(picture) for picture in art.pictures) / max(_area(frame), 1)
    # A scanner often stamps a few words on its picture.
    is_drawn = pictured > (_SMALLEST_PICTURE if words else 0) or art.curves > _MANY_CURVES
    read.is_picture = is_drawn and not read.is_recognised and len(words) < (_FEW_WORDS if pictured > 0.8 else _STAMP)
    for word in words:
        read.sizes[round(word.pen.size * 2) / 2] += len(word.text)
    values, strokes = annotations_on(page, turns, words)
    strike_out(words, strokes)
    art.across = strike_out(words, art.across)
    words = list(without_leaders(words))
    charts, rest = charts_among([*phrases_in(_with_values(words, values), art.down), *turned_phrases(words)], art)
    turned = [phrase for phrase in rest if phrase.words[0].is_turned]
    insets, free = ruled_insets(
        [p for p in rest if not (p.words[0].is_turned and p.words[0].pen.turns == SLANTED)], art
    )
    tagged, free = tagged_insets(free)
    insets += tagged
    pictures = [] if read.is_picture else _pictures(art, frame, words)
    insets += [picture for picture in pictures if not any(chart.holds(picture) for chart in charts)]
    insets += [Inset(chart.left, chart.top, chart.right, chart.bottom, [], chart=chart) for chart in charts]
    for part in _parts([phrase for phrase in free if not phrase.words[0].is_turned], insets, art):
        if read.parts and isinstance(last := read.parts[-1], Text) and isinstance(part, Text) and goes_on(last, part):
            last.text, last.lines = unwrapped([last.text, part.text]), [*last.lines, *part.lines]
        else:
            read.parts.append(part)
    placed = {phrase for inset in insets for phrase in inset.phrases}
    read.parts += [Text(phrase.text, [line_of([phrase])]) for phrase in turned if phrase not in placed]
    return read


def _note_lone_spaces(words: Sequence[Word], art: Artwork) -> None:
    """PDFium passes over a text object that holds only a space."""
    for before, word in pairwise(words):
        if not word.follows_space and word.pen is not before.pen:
            last = art.painted.get(before.pen.last or before.pen.address, 0)
            word.follows_space = abs(art.painted.get(word.pen.address, 0) - last) == 2


def _with_values(words: list[Word], values: list[Word]) -> list[Word]:
    """A value takes the place of the empty box that it was written on."""
    blanks = {
        w
        for w in words
        if values and not w.text.strip("☐□") and any(v.overlap(w) > 0 and abs(v.y - w.y) < w.height for v in values)
    }
    return [*(word for word in words if word not in blanks), *values]


def _parts(phrases: Sequence[Phrase], insets: Sequence[Inset], art: Artwork) -> Iterator[Part]:
    for column in in_reading_order(phrases, insets):
        for is_text, rows in groupby(column, key=lambda row: isinstance(row, Line)):
            together = list(rows)
            yield from _text_and_tables([row for row in together if isinstance(row, Line)], art) if is_text else ()
            for inset in (row for row in together if isinstance(row, Inset)):
                if inset.table == "ruled":
                    yield ruled_grid(inset, inset.phrases, art)
                elif inset.table == "tagged":
                    yield tagged_grid(inset.phrases, art)
                else:
                    yield from _parts(inset.phrases, [], art) if inset.phrases else [inset.chart or around([inset])]


def _text_and_tables(lines: list[Line], art: Artwork) -> Iterator[Part]:
    done = 0
    for table in tables_among(lines, art.across):
        yield from paragraphs_of(lines[done : table.start])
        yield aligned_grid(lines[table.start : table.stop], art)
        done = table.stop
    yield from paragraphs_of(lines[done:])


def _pictures(art: Artwork, frame: Box, words: Sequence[Word]) -> list[Inset]:
    """Those that may hold something. One with text over it is a background."""
    large = [picture for picture in art.pictures if _area(picture) > _SMALLEST_PICTURE * _area(frame)]
    bare = [picture for picture in large if sum(map(picture.holds, words)) < 3]
    return [Inset(picture.left, picture.top, picture.right, picture.bottom, []) for picture in bare]


def _area(box: Box) -> float:
    return box.width * box.height
