"""Totals that cannot add up, because a cell among their parts is not a number."""

from bisect import bisect_left, insort
from collections.abc import Collection, Mapping, Sequence

from tool_library.tables.labels import is_bare_total, is_only_total
from tool_library.tables.sums import Amounts, fit_of
from tool_library.tables.total_search import Look

_MOST_FAILURES = 50


def take_unchecked(
    amounts: Amounts, unread: Sequence[Sequence[int]], marked: Mapping[int, Look], found: Collection[int]
) -> dict[int, bool]:
    """Those of the `marked` rows that are totals, and whether each adds up after all. They are made 0 in `amounts`."""
    size, taken, failures = len(amounts[0]), dict[int, bool](), 0
    edges, bounds = sorted({-1, *found}), sorted({*found, *marked, size})
    for row, look in sorted(marked.items()):
        above = range(edges[bisect_left(edges, row) - 1] + 1, row)
        below = range(row + 1, bounds[bisect_left(bounds, row) + 1])
        spans = [above, range(row)] if row else [below, range(1, size)]
        spans += [below] * (row > 0 and edges[1:2] == [0])  # This table has its totals on top.
        figured = [(column, rows) for column, rows in zip(amounts, unread, strict=True) if column[row]]
        for span in spans if failures < _MOST_FAILURES or row == size - 1 else ():
            whole = [c for c, rows in figured if bisect_left(rows, span.start) == bisect_left(rows, span.stop)]
            is_checked = len(whole) == len(figured)
            if whole:  # A total that was missed earlier hides those after it.
                sums = [sum(column[span.start : span.stop]) for column in whole]
                is_total = bool(taken or not is_checked) and bool(fit_of(whole, row, span, sums))
            else:
                columns = [column for column, _ in figured]
                is_total = bool(columns) and _is_no_name(columns, row, span, look, len(marked) + len(found) > 1)
            if is_total:
                taken[row] = is_checked
                insort(edges, row)
                for column in amounts:
                    column[row] = 0
                break
        failures = 0 if row in taken else failures + 1
    return taken


def _is_no_name(columns: Amounts, row: int, span: range, look: Look, has_fellows: bool) -> bool:
    """A firm or a film may be called Total, so the word alone is not enough."""
    is_at_end = row in (0, len(columns[0]) - 1)
    if look.has_formula or (is_only_total(look.label) and (look.gaps or is_at_end or not is_bare_total(look.label))):
        return True
    if look.gaps and (is_at_end or has_fellows):
        return True
    is_large = all(abs(column[row]) >= abs(sum(column[span.start : span.stop])) for column in columns)
    return is_large and len(span) > 1 and (is_at_end or has_fellows)
