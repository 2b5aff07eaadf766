"""Finding total rows: those that look the part and add up."""

import itertools
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tool_library.tables.labels import is_average, is_bare_total
from tool_library.tables.sums import Amounts, Fit, fit_of, groups
from tool_library.tables.total_search import Look, Search
from tool_library.tables.unchecked import take_unchecked

_MOST_AMOUNTS_GROUPED = 10_000
_MOST_TRAILING = 6
_CONVINCING_DIGITS = 7


@dataclass
class Totals:
    found: set[int] = field(default_factory=set)
    lookalikes: list[int] = field(default_factory=list)
    """They say that they are totals, and do not add up."""
    doubtful: list[int] = field(default_factory=list)
    """They add up too well for chance, and do not look the part."""
    unchecked: list[int] = field(default_factory=list)
    """Those of `found` that only look the part, since a cell among their parts could not be read."""
    trailing: range = range(0)
    """A few rows below the last total, such as a net figure or a maximum."""


def find_totals(
    amounts: Amounts, looks: Mapping[int, Look], breaks: Collection[int], unread: Sequence[Sequence[int]]
) -> Totals:
    """`breaks` are the rows that follow a blank one or a heading. Totals are made 0 in `amounts`."""
    totals, trusted = Totals(), dict(looks)
    if not amounts:
        totals.found = {row for row, look in looks.items() if look.is_summary}
    while amounts:
        search = Search(amounts, trusted, breaks)
        fits = search.run()
        if not (chance := _by_chance(fits, trusted, len(amounts[0]) - 1)):
            totals.found, size = set(search.taken), len(amounts[0])
            if totals.found and not search.has_tops and size - max(totals.found) <= _MOST_TRAILING:
                totals.trailing = range(max(totals.found) + 1, size)
            break
        search.put_back()
        totals.doubtful += [row for row in chance if row in fits and fits[row].is_telling and fits[row].size >= 100]
        trusted = {row: look for row, look in trusted.items() if row not in chance}
    if amounts and totals.found.isdisjoint((0, len(amounts[0]) - 1)):
        _without_looks(amounts, looks, totals)
    left = [row for row, look in looks.items() if row not in totals.found and look.says_so]
    left = [row for row in left if not is_average(looks[row].label)]
    if left and any(unread):
        taken = take_unchecked(amounts, unread, {row: looks[row] for row in left}, totals.found)
        totals.found.update(taken)
        totals.unchecked = [row for row, is_checked in taken.items() if not is_checked]
        left = [row for row in left if row not in taken]
    if amounts:
        totals.found.update(_scattered(amounts, left) or _nil(amounts, left, looks, bool(totals.found)))
    totals.lookalikes = [row for row in left if row not in totals.found]
    totals.doubtful = sorted(set(totals.doubtful) - totals.found - set(totals.lookalikes))
    return totals


def _by_chance(fits: Mapping[int, Fit], looks: Mapping[int, Look], last: int) -> set[int]:
    """Rows that look alike are all totals or all data, so a few that add up among many that do not are chance."""
    alike: dict[Look, list[int]] = {}
    for row, look in looks.items():
        alike.setdefault(look, []).append(row)
    chance: set[int] = set()
    has_group = any(fit.parts > 1 for fit in fits.values())
    for look, rows in alike.items():
        own = [fits[row] for row in rows if row in fits]
        if not own or look.has_formula:
            continue
        if look.label:
            may_be_name = is_bare_total(look.label) and not (has_group or look.gaps or last in rows)
            is_real = 2 * len(own) >= len(rows) and not may_be_name
        else:
            firm = [fit for fit in own if fit.parts > 1 and not (fit.is_partial and fit.size < 30)]
            is_placed = len(fits) > 1 or not fits.keys().isdisjoint((0, last))
            if look.is_unlabelled:
                is_real = 2 * len(own) >= len(rows) and any(is_placed or not fit.is_partial for fit in firm)
            else:
                is_real = (
                    5 * len(own) >= 4 * len(rows) and is_placed and any(len(own) > 1 or f.is_telling for f in firm)
                )
        if not is_real:
            sure = {row for row in rows if row in fits and fits[row].parts > 2 and fits[row].digits > 3}
            chance.update(set(rows) - sure if any(row in fits for row in set(rows) - sure) else ())
    return chance


def _scattered(amounts: Amounts, rows: list[int]) -> list[int]:
    """Totals that were sorted away from their parts: together, they equal all the other rows."""
    sums = [(sum(column[row] for row in rows), sum(column)) for column in amounts] if len(rows) > 1 else []
    are_halves = [math.isclose(2 * own, whole) for own, whole in sums if own]
    return rows if are_halves and 2 * sum(are_halves) >= len(are_halves) and 3 * len(rows) <= len(amounts[0]) else []


def _nil(amounts: Amounts, rows: list[int], looks: Mapping[int, Look], has_others: bool) -> list[int]:
    """A total of nothing is known by its fellows, or by a table that balances."""
    last = len(amounts[0]) - 1
    balances = last in rows and all(abs(sum(column)) < 1e-6 for column in amounts)
    empty = (row for row in rows if not any(column[row] for column in amounts))
    return [row for row in empty if (has_others and looks[row].gaps) or (balances and row == last)]


def _without_looks(amounts: Amounts, looks: Mapping[int, Look], totals: Totals) -> None:
    """Totals whose labels say nothing that is known here, such as a pivot table's groups, or "World" over countries."""
    size = len(amounts[0])
    for heads, is_confirmed in _groupings(amounts, size):
        fits = heads.values()
        if any(fit.is_telling for fit in fits):
            has_label = any(row in looks and looks[row].says_so for row in heads)
            is_certain = any(len(fit.sums) > 1 and fit.parts > 2 and fit.digits >= _CONVINCING_DIGITS for fit in fits)
            if is_certain or (is_confirmed and has_label):
                totals.found.update(heads)
            else:
                totals.doubtful += heads
            return


def _groupings(amounts: Amounts, size: int) -> Iterator[tuple[dict[int, Fit], bool]]:
    """Each way in which some rows are the sums of all the others, and whether a grand total bears that out."""
    whole = [sum(column) for column in amounts]
    ends = {size - 1: range(size - 1), 0: range(1, size)} if size > 2 else {}
    for end, rest in ends.items():
        if fit := fit_of(amounts, end, rest, [total - c[end] for total, c in zip(whole, amounts, strict=True)]):
            yield {end: fit}, False
    for (grand, rest), fewest in itertools.product([*ends.items(), (None, range(size))], (2, 1)):
        for rows in (rest, rest[::-1]) if size * len(amounts) <= _MOST_AMOUNTS_GROUPED else ():
            if len(heads := groups(amounts, rows, fewest)) > 1:
                sums = [sum(column[row] for row in heads) for column in amounts]
                if grand is None:
                    yield heads, False
                elif fit := fit_of(amounts, grand, rest, sums):
                    yield heads | {grand: fit}, True
