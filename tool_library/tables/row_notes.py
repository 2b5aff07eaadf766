"""Notes on a table's rows and shape. A small model reads them beside a result, so each says first what it means."""

from collections.abc import Sequence

from engine.tool import count, one_line
from tool_library.tables.columns import Column
from tool_library.tables.labels import is_total, names_dates
from tool_library.tables.layout import Layout
from tool_library.tables.looks import Survey
from tool_library.tables.sheet import CORRECTABLE, Row, filled, listed, quotation, text
from tool_library.tables.spool import Spool
from tool_library.tables.sums import summed_columns
from tool_library.tables.totals import Totals
from tool_library.tables.values import AMOUNTS, NUMBERS, sort_of

_MOST_NAMED = 6
_MOST_FIGURES = 6


def total_notes(totals: Totals, aside: set[int], spool: Spool, columns: Sequence[Column]) -> list[str]:
    def named(rows: Sequence[int]) -> str:
        chosen = [rows[-1], *rows[: _MOST_NAMED - 1]] if len(rows) > _MOST_NAMED else rows  # The last is the grand one.
        picked = spool.picked(chosen)
        return listed([_described(*picked[row], columns) for row in chosen], len(rows), _MOST_NAMED)

    notes = []
    if rows := sorted(aside):
        which = count(len(rows), "total row") if rows[1:] else "the total row"  # A small model would answer "1".
        notes.append(f"Left out, so that sums count nothing twice, {which}: {named(rows)}.")
    if rows := [row for row in totals.unchecked if row in aside]:
        notes.append(
            f"A cell that is not a number keeps {named(rows)} from being checked, so a sum of the rows may differ "
            f"from it. It was taken for a total by its look.{CORRECTABLE}"
        )
    if rows := sorted(totals.found - aside):
        notes.append(f"The table includes {count(len(rows), 'total row')}, to be left out of any sum: {named(rows)}.")
    if rows := [row for row in totals.doubtful if row not in aside]:
        notes.append(
            f"In doubt: {named(rows)} {'equals' if len(rows) == 1 else 'equal'} the sum of other rows, but is not "
            f"marked as a total and is still in the table. If it is one, leave it out of sums.{CORRECTABLE}"
        )
    if rows := [row for row in totals.lookalikes if row not in aside]:
        notes.append(
            f"Kept as ordinary data, though marked like a total, since the rows beside it do not add up to it: "
            f"{named(rows)}.{CORRECTABLE}"
        )
    return notes


def _described(number: int, row: Row, columns: Sequence[Column]) -> str:
    cells = [(column, cell) for column, cell in zip(columns, row, strict=True) if cell != ""]
    figures = [(c, cell) for c, cell in cells if c.kind in AMOUNTS and sort_of(cell) in ("number", "year")]
    label = one_line(" ".join(text(cell) for column, cell in cells if (column, cell) not in figures), 40)
    values = [f"{one_line(column.name, 30)} {text(cell)}" for column, cell in figures[:_MOST_FIGURES]]
    values += ["…"] * (len(figures) > _MOST_FIGURES)
    return (f"“{label}”" if label else f"row {number + 1}") + (f" ({', '.join(values)})" if values else "")


def shape_notes(found: Survey, totals: Totals, spool: Spool, columns: Sequence[Column], layout: Layout) -> list[str]:
    notes, names = [], [f"“{columns[place].name}”" for place in found.places]
    for place, parts in summed_columns(found.amounts[:40]):
        if spool.rows > 2 or is_total(columns[found.places[place]].name):
            span = f"{names[parts[0]]} {'and' if len(parts) == 2 else 'to'} {names[parts[-1]]}"
            notes.append(f"{names[place]} is already the sum of {span}.")
    if rows := [row for row in found.headings if row not in totals.found]:
        labels = [quotation([row], 40) for _, row in spool.picked(rows[:3]).values()]
        notes.append(
            f"Counted as rows, though they have only a label and may be headings: {listed(labels, len(rows))}."
        )
    last_total = max(totals.found, default=-1)  # A later total shows that the rows before it belong together.
    rows = sorted(row for row in found.breaks.difference(found.headings) if row > last_total)
    if below := [row for row in totals.trailing if row not in totals.found]:
        labels = [quotation([row], 40) for _, row in spool.picked(below).values()]
        notes.append(f"Kept as data, though they stand below the last total and may come from it: {listed(labels)}.")
    elif 0 < len(rows) <= 3:
        labels = [quotation([row], 40) for _, row in spool.picked(rows).values()]
        notes.append(f"The table was taken to go on after a blank row, with {listed(labels)}.")
    for place, column in enumerate(columns):
        if column.kind in NUMBERS and names_dates(column.name) and spool.rows:
            day = column.converted(spool.picked([0])[0][1][place : place + 1], None)[0]
            if day and 25_000 < float(day) < 60_000:
                notes.append(f"“{column.name}” may hold day numbers. As a date, one is date(number + 2415018.5).")
    used = [place for place, column in enumerate(columns) if not column.is_empty]
    for place in range(used[0] + 2, used[-1] - 1) if used else ():
        if columns[place].is_empty and not layout.named[place] and place + 1 in used:
            notes.append(f"From “{columns[place + 1].name}” on, the columns stand apart, and may be another table.")
    return notes


def outline_note(name: str, rows: int, is_filled: bool) -> str:
    if is_filled:
        return f"“{name}” is written once for each group, and was repeated in the rows below."
    return f"“{name}” is empty in {count(rows, 'row')}, which may belong to the label above them."


def hidden_notes(rows: Sequence[int], are_kept: bool, spool: Spool) -> list[str]:
    if not rows:
        return []
    examples = [f"row {number + 1} ({quotation([filled(row)], 50)})" for number, row in spool.picked(rows[:3]).values()]
    fate = "included here" if are_kept else "left out"
    return [f"Hidden in the workbook, and {fate}: {listed(examples, len(rows))}.{CORRECTABLE * are_kept}"]
