"""Tables that nothing marks out but the way in which their cells line up."""

from collections.abc import Sequence
from itertools import pairwise

from tool_library.documents.grid import is_figure
from tool_library.documents.pdf.geometry import Box, around
from tool_library.documents.pdf.lines import Line, Phrase, line_of, phrase_of

_MOST_LONE_LINES = 12


def tables_among(lines: Sequence[Line], across: Sequence[Box]) -> list[range]:
    """Which lines make up each table."""
    tables: list[range] = []
    at = 0
    while at < len(lines):
        end = _end(lines, at) if len(lines[at].phrases) > 1 else at
        if _is_table(lines[at:end]):
            start, columns, pitch = at, columns_of(lines[at:end]), lines[at + 1].bottom - lines[at].bottom
            while start > max(at - 2, tables[-1].stop if tables else 0) and _heads(
                lines[start - 1], lines[start], columns, across, pitch
            ):
                start -= 1
            tables.append(range(start, end))
            at = end
        else:
            at += 1
    return tables


def columns_of(lines: Sequence[Line]) -> list[Box]:
    """The fullest lines show the columns best, so they go first."""
    columns: list[Box] = []
    parted = [line for line in lines if len(line.phrases) > 1]
    for line in parted[1:]:
        _widen(columns, line)
    if parted and len({len(line.phrases) for line in parted} | {len(columns)}) == 1:
        # With no cell empty, each name is its column's, however far to one side it is set.
        named = [around(pair) for pair in zip(columns, parted[0].phrases, strict=True)]
        if all(one.right < other.left for one, other in pairwise(named)):
            return named
    columns = []
    for line in sorted(parted, key=lambda line: -len(line.phrases)):
        _widen(columns, line)
    kept = columns[:1]
    for column in columns[1:]:
        if _are_one(kept[-1], column, parted):
            kept[-1] = around([kept[-1], column])
        else:
            kept.append(column)
    return kept


def parted_at(line: Line, columns: Sequence[Box]) -> Line:
    """The widest cells of a tight table are no farther apart than two words."""
    phrases = list(line.phrases)
    for left, right in pairwise(columns) if any(len(phrase.words) > 1 for phrase in phrases) else ():
        phrases = [part for phrase in phrases for part in _parted(phrase, left, right, len(line.phrases) > 1)]
    return line_of(phrases)


def _parted(phrase: Phrase, left: Box, right: Box, has_others: bool) -> list[Phrase]:
    if phrase.left < left.right and phrase.right > right.left:
        for at, (before, word) in enumerate(pairwise(phrase.words), 1):
            is_between = (
                left.x < before.right < word.left - 0.1 * phrase.size
                and word.left < right.right > right.left > before.x
            )
            lines_up = abs(word.left - right.left) < 0.6 or (has_others and abs(before.right - left.right) < 0.6)
            ends_in_figure = is_figure(word.text) and (
                abs(word.right - right.right) < 0.6 or (has_others and word.x > right.left)
            )
            if is_between and (lines_up or ends_in_figure) and (has_others or phrase.right < right.right + 1):
                return [phrase_of(phrase.words[:at]), phrase_of(phrase.words[at:])]
    return [phrase]


def _widen(columns: list[Box], line: Line) -> None:
    for phrase in line.phrases:
        met = [column for column in columns if column.overlap(phrase) > 0]
        if not met:
            columns.append(around([phrase]))
        elif len(met) == 1:
            met[0].left, met[0].right = min(met[0].left, phrase.left), max(met[0].right, phrase.right)
    columns.sort(key=lambda column: column.left)


def _are_one(left: Box, right: Box, lines: Sequence[Line]) -> bool:
    sides, crossing = [], 0
    for line in lines:
        met = [(phrase.overlap(left) > 0, phrase.overlap(right) > 0, phrase) for phrase in line.phrases]
        crossing += any(a and b and len(_parted(phrase, left, right, True)) == 1 for a, b, phrase in met)
        sides.append((any(a and not b for a, b, _ in met), any(b and not a for a, b, _ in met)))
    if (True, True) in sides:
        return crossing > max(1, sides.count((True, True)))
    # A name that is set to the left of its figures, or to the right of its words.
    name, below = sides[0], [side for side in sides[1:] if any(side)]
    return bool(crossing) or (
        any(name) and bool(below) and name not in below and left.left > min(line.left for line in lines)
    )


def _end(lines: Sequence[Line], start: int) -> int:
    columns: list[Box] = []
    _widen(columns, lines[start])
    end, rows, widest = start + 1, 1, 0.0
    for at in range(start + 1, len(lines)):
        line, before = parted_at(lines[at], columns), lines[at - 1]
        white = (line.top - before.bottom) / line.size
        is_set_off = white > max(1.3, 1.5 * widest) if rows > 1 else white > 2
        if white > 3.2 or line.size > 1.2 * lines[start].size or at - end > _MOST_LONE_LINES:
            break
        met = [[column for column in columns if column.overlap(phrase) > 0] for phrase in line.phrases]
        if len(line.phrases) > 1:
            fits = all(len(some) < 2 for some in met) and len({c for some in met for c in some}) == sum(map(len, met))
            if (not fits and (is_set_off or at > end + 1)) or (
                rows > 1 and _is_new_header(line, lines[end - 1], fits, white > widest + 0.2)
            ):
                break
            columns = columns if fits or len(line.phrases) < len(columns) else []
            _widen(columns, line)
            end, rows, widest = at + 1, rows + 1, max(widest, white)
        elif len(met[0]) > 1 and (line.width > 0.6 * around(columns).width or is_set_off or rows < 2):
            break
        elif at == end and len(met[0]) < 2 and white < 0.6 and _is_wrapped(line, before, columns):
            end = at + 1
        elif len(met[0]) < 2 and white < -0.2 and line.overlap(before) < 0:  # A cell that is centred beside another.
            end, rows = at + 1, rows + 1
    return end


def _is_new_header(line: Line, before: Line, fits: bool, is_set_off: bool) -> bool:
    if any(is_figure(phrase.text) and len(phrase.text) != 4 for phrase in line.phrases):
        return False
    turns_bold = all(phrase.is_bold for phrase in line.phrases) and not all(phrase.is_bold for phrase in before.phrases)
    return (turns_bold and (is_set_off or not fits)) or (not fits and is_set_off)


def _is_wrapped(line: Line, before: Line, columns: Sequence[Box]) -> bool:
    is_among = before.phrases[0].last < line.phrases[0].first < before.phrases[-1].first
    return is_among or line.left > columns[0].left + 0.5 * line.size or line.phrases[0].text[0].islower()


def _is_table(lines: Sequence[Line]) -> bool:
    if len(lines) < 2 or len(columns := columns_of(lines)) < 2:
        return False
    rows = [line for line in (parted_at(line, columns) for line in lines) if len(line.phrases) > 1]
    gaps = [Box(one.right, 0, other.left, 0) for row in rows[:6] for one, other in pairwise(row.phrases)]
    if len(rows) < 2 or not any(
        one.overlap(other) > 0.1 * rows[0].size for at, one in enumerate(gaps) for other in gaps[:at]
    ):
        return False
    # Justified prose has wide spaces too, and now and then two of them line up.
    is_prose = (
        len(rows) < 4
        and all(gap.width < 2 * rows[0].size for gap in gaps)
        and any(row.text[0].islower() for row in rows)
    )
    return not is_prose or all(any(is_figure(phrase.text) for phrase in row.phrases) for row in rows[1:])


def _heads(line: Line, below: Line, columns: Sequence[Box], across: Sequence[Box], pitch: float) -> bool:
    """Whether a lone phrase is the top of the header: a name's first line, or one over several columns."""
    if below.top < line.bottom - 0.2 * line.size and not any(phrase.overlap(line) > 0 for phrase in below.phrases):
        return True
    if len(line.phrases) > 1 or line.left < columns[0].right or line.right > columns[-1].right + 2 * line.size:
        return False
    between = [rule for rule in across if line.y < rule.y < below.y and rule.overlap(line) > 0]
    is_close = below.top - line.bottom < (1.2 if between else 0.7) * line.size and line.size < 1.15 * below.size
    is_in_step = abs(below.bottom - line.bottom - pitch) < 0.3 and line.size == below.size
    return (is_close or is_in_step) and all(rule.left > columns[0].right for rule in between)
