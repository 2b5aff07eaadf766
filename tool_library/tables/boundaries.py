"""Where a table ends: at its footnotes, or where another table begins."""

from collections.abc import Sequence

from tool_library.tables.headers import heads, is_wordy
from tool_library.tables.labels import is_note, is_total
from tool_library.tables.sheet import Row, at, filled, margin, reach, text
from tool_library.tables.values import sort_of

_SENTENCE_WORDS = 6


def starts_table(rows: list[Row], before: list[Row], header: Sequence[Row], own_titles: Sequence[Row]) -> bool:
    """Whether these rows, which follow a blank one, begin with the title and the names of another table."""
    first = next((number for number, row in enumerate(rows) if len(filled(row)) > 1), len(rows))
    titles, below = rows[:first], rows[first + 1 :]
    if not below or len(filled(below[0])) < 2 or is_note(text(filled(names := rows[first])[0])):
        return False
    if names in header:  # A long table repeats its names on each printed page.
        known = list(map(filled, own_titles))
        return any(filled(title) not in known for title in titles) or _has_total(before[-1])
    if heads(names, before) or (heads(names, below[:3]) and is_wordy(names)):
        return True
    own = [*header, *before]
    is_outside = margin(names) < min(map(margin, own)) or reach(names) > max(map(reach, own))
    is_narrower = reach(names) < min(map(reach, own)) and all(reach(row) == reach(names) for row in below[:2])
    return is_wordy(names) and (is_outside or is_narrower) and reach(below[0]) == reach(names)


def foot_of(rows: list[Row], gaps: Sequence[int], is_plain: bool) -> int:
    """How many of a table's last rows come before its footnotes. `gaps` are those that follow a blank row."""
    tail = len(rows)
    while tail and _may_be_note(rows[tail - 1], rows[: tail - 1], is_plain):
        tail -= 1
    for number in range(max(1, tail), len(rows)):
        cells = filled(rows[number])
        if not cells:
            continue
        words, is_alone = text(cells[0]), len(cells) == 1
        is_set_off = number in gaps or (not is_plain and _has_total(rows[number - 1]))
        if is_set_off or (is_alone and len(rows[number]) == 1):
            return number
        if not is_plain and (is_note(words) or (is_alone and _is_out_of_place(rows[number], rows[:number]))):
            return number
    return len(rows)


def _may_be_note(row: Row, above: list[Row], is_plain: bool) -> bool:
    cells = filled(row)
    if len(cells) == 1 and sort_of(cells[0]) != "word":  # A lone figure may be a total with no label.
        return False
    if len(cells) < 2:
        return not (cells and is_total(text(cells[0])) and len(text(cells[0]).split()) < 4)
    if is_plain or any(sort_of(cell) in ("number", "year") for cell in cells[1:]):
        return False
    has_amounts = any(sort_of(cell) == "number" for other in above[-12:] for cell in other)
    is_labelled = is_note(text(cells[0])) or (len(cells) == 2 and text(cells[0]).endswith(":"))
    return is_labelled and (has_amounts or len(cells) < max((len(filled(other)) for other in above), default=0))


def _is_out_of_place(row: Row, above: list[Row]) -> bool:
    """A sentence under short labels, or words under figures."""
    place, others = margin(row), [other for other in above[-20:] if len(filled(other)) > 1]
    words, column = text(row[place]), [at(other, place) for other in others]
    is_sentence = len(words.split()) >= _SENTENCE_WORDS or (len(words) > 12 and words.endswith((".", "。")))
    is_long = bool(column) and 2 * len(words) > 3 * max(len(text(cell)) for cell in column)
    return (is_sentence and is_long) or (
        len(column) > 1 and all(sort_of(cell) != "word" for cell in column) and is_long
    )


def _has_total(row: Row) -> bool:
    return any(isinstance(cell, str) and is_total(cell) for cell in filled(row)[:2])
