"""Which of a table's lines make one row, and which make its header."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from tool_library.documents.grid import is_figure, is_year
from tool_library.documents.pdf.geometry import Box
from tool_library.documents.pdf.lines import Phrase

_MOST_HEADER_LINES = 5


@dataclass(eq=False)
class Entry:
    phrase: Phrase
    columns: range
    band: int
    """How many of the table's rules are above it."""
    is_figure: bool


Entries = list[Entry]


def header_lines(lines: Sequence[Entries]) -> int:
    """How many lines are plainly a header: by their type, by the rule under them, or by their shape."""
    top = lines[: min(_MOST_HEADER_LINES, len(lines) - 1)]
    wordy = next((at for at, line in enumerate(top) if _has_figures(line)), len(top))
    bold = next((at for at, line in enumerate(lines[: wordy + 1]) if not all(e.phrase.is_bold for e in line)), 0)
    bands = Counter(line[0].band for line in lines)
    banded = bands[lines[0][0].band]
    is_stepped = len(lines) > 2 and wordy > 1 and _is_stepped(lines[0], lines[1], lines[2:])
    # Where every row has a rule, the first one says nothing.
    is_ruled_off = banded <= wordy and (max(bands.values()) > 2 or (is_stepped and banded > 1))
    depth = max(bold, banded if is_ruled_off or (bold and banded <= wordy) else 0, 2 * is_stepped)
    while depth and lines[depth - 1][-1].columns.stop == 1 and lines[depth - 1][0].band == lines[depth][0].band:
        if depth > 1 and _interleave(lines[depth - 2], lines[depth - 1]):
            break
        depth -= 1  # That is the label of the first rows.
    return depth


def rows_of(lines: Sequence[Entries], columns: Sequence[Box]) -> list[Entries]:
    bands = Counter(line[0].band for line in lines)
    is_ruled = len(bands) > 2 or (len(bands) == 2 and max(bands.values()) < 5)
    is_by_cell = len(lines) < 3 or not _interleave(lines[0], lines[-1])
    is_by_cell |= len(lines) < 5 and any(len(line) < len(lines[0]) for line in lines)  # They may all be one row.
    wraps_by_cell = is_by_cell and any(_interleave(above, line) for above, line in pairwise(lines))
    pitches = [_pitch(above, line) for above, line in pairwise(lines)]
    tight = min((pitch for pitch in pitches if pitch > 0.8), default=1)
    is_padded = 4 * sum(pitch > 1.12 * tight for pitch in pitches) > len(pitches)

    def goes_on(row: Entries, line: Entries, pitch: float) -> bool:
        above = {entry.columns.start: entry for entry in row}
        stacked = [(above[entry.columns.start], entry) for entry in line if entry.columns.start in above]
        if line[0].band != row[0].band or any(upper.is_figure and lower.is_figure for upper, lower in stacked):
            return False
        if (is_by_cell and _interleave(row, line)) or (pitch < 0.8 and not stacked):
            return True
        has_figures = any(entry.is_figure and entry.columns.start for entry in row)
        if len(above) > 1 and line[0].columns.start and not has_figures and any(entry.is_figure for entry in line):
            return pitch <= 1.12 * tight and is_padded  # As on a bank statement, the figures stand on its last line.
        is_partial = len(line) < len(above) and not any(entry.is_figure for entry in line)
        is_next = [upper.phrase.last + 1 == lower.phrase.first for upper, lower in stacked]
        is_one_cell = len(stacked) == len(line) == 1 and (line[0].columns.start or line[0].phrase.text[0].islower())
        if is_by_cell and all(is_next) and (is_ruled or is_one_cell):
            return True
        if wraps_by_cell and not all(is_next):
            return False
        if pitch > 1.12 * tight or pitch > 1.7 or (line[0].phrase.is_bold != row[0].phrase.is_bold and len(line) == 1):
            return False
        if is_padded and is_partial:
            return True
        return all(_wraps(upper, lower, columns, is_partial) for upper, lower in stacked)

    rows = [list(lines[0])] if lines else []
    for line, pitch in zip(lines[1:], pitches, strict=True):
        rows += [] if goes_on(rows[-1], line, pitch) else [[]]
        rows[-1] += line
    return rows


def _has_figures(line: Entries) -> bool:
    years = sum(is_year(entry.phrase.text) for entry in line)
    return any(entry.is_figure and not (is_year(entry.phrase.text) and years > 1) for entry in line)


def _is_stepped(upper: Entries, lower: Entries, body: Sequence[Entries]) -> bool:
    """Names over groups of columns, or the second lines of names, where what is below is figures."""
    figures = {entry.columns.start for line in body for entry in line if entry.is_figure}
    if any(entry.phrase.length > 4 for entry in lower):
        return False
    is_named = 2 * len(figures & {entry.columns.start for entry in lower}) > len(figures) > 0
    return is_named and (upper[0].columns.start > 0) + (lower[0].columns.start > 0) + (len(upper) < len(lower)) > 0


def _pitch(above: Entries, line: Entries) -> float:
    return (line[0].phrase.bottom - above[0].phrase.bottom) / line[0].phrase.size


def _interleave(one: Entries, other: Entries) -> bool:
    """Most programs draw a table cell by cell, so the lines of one row are drawn in among each other."""
    ones, others = [entry.phrase.first for entry in one], [entry.phrase.first for entry in other]
    return min(others) < max(ones) and min(ones) < max(others)


def _wraps(upper: Entry, lower: Entry, columns: Sequence[Box], is_partial: bool) -> bool:
    above, below = upper.phrase, lower.phrase
    if above.text.endswith((",", "/", "&")) or (above.text.endswith("-") and len(above.text) > 2):
        return True
    room = columns[upper.columns[-1]].right - columns[upper.columns.start].left
    is_full = above.width + below.words[0].width > room - above.size and above.length > 1
    is_indented = lower.columns.start > 0 or below.left > above.left + 0.4 * above.size
    is_small_letter = below.text[0].islower() and (is_partial or not above.text[0].islower())
    return is_full and (
        is_small_letter or (is_partial and is_indented) or (below.text[0] == "(" and not is_figure(below.text))
    )
