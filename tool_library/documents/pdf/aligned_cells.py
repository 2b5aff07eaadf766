"""Placing the phrases of a table that has no rules between its columns."""

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise

from tool_library.documents.grid import is_figure
from tool_library.documents.pdf.aligned import columns_of, parted_at
from tool_library.documents.pdf.artwork import Artwork
from tool_library.documents.pdf.cells import Grid, columns_under, grid_of
from tool_library.documents.pdf.geometry import Box, around, distinct
from tool_library.documents.pdf.lines import Line
from tool_library.documents.pdf.rows import Entries, Entry, header_lines


def aligned_grid(lines: Sequence[Line], art: Artwork) -> Grid:
    columns, box = columns_of(lines), around(lines)
    across = [rule for rule in art.across if rule.overlap(box) > 0 and box.top < rule.y < box.bottom]
    floors = distinct(rule.y for rule in across if rule.overlap(box) > 0.7 * box.width)
    placed = [
        [
            Entry(p, columns_under(p, columns), bisect(floors, line.y), is_figure(p.text))
            for p in parted_at(line, columns).phrases
        ]
        for line in lines
    ]
    for upper, lower in pairwise(placed[: header_lines(placed)]):
        spread_names(upper, lower, columns, across)
    return grid_of(placed, columns, {})


def spread_names(upper: Entries, lower: Entries, columns: Sequence[Box], across: Sequence[Box]) -> None:
    """A name over several columns is seldom as wide as they are."""
    groups = [entry for entry in upper if entry.columns.start]
    named = [entry for entry in lower if entry.columns.start]
    texts = [entry.phrase.text for entry in named]
    for entry in groups:
        phrase = entry.phrase
        rules = [rule for rule in across if phrase.y < rule.y < lower[0].phrase.y and rule.left < phrase.x < rule.right]
        covered = [at for at, column in enumerate(columns) if rules and rules[0].left < column.x < rules[0].right]
        if covered and sum(rules[0].overlap(other.phrase) > 0 for other in upper) == 1 and covered[0]:
            entry.columns = range(covered[0], covered[-1] + 1)
    repeated = [at for at, text in enumerate(texts) if texts.count(text) == len(groups) > 1]
    if len(repeated) > len(groups) and repeated[-1] - repeated[0] + 1 == len(repeated):
        size = len(repeated) // len(groups)
        for entry, start in zip(groups, repeated[::size], strict=False):
            entry.columns = range(named[start].columns.start, named[start + size - 1].columns.stop)
