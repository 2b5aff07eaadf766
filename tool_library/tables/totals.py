"""Finding total rows: those that look the part and add up."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from tool_library.tables.labels import is_average, is_bare_total
from tool_library.tables.sums import Amounts, Fit, fit_of, groups, is_mean

_RECENT_STARTS = 60
_FARTHEST_BACK = 500
_MOST_FAILURES = 50
_MOST_ROWS_GROUPED = 2_000
_CONVINCING_DIGITS = 7


@dataclass(frozen=True)
class Look:
    """Why a row may be a total."""

    label: str = ""
    """Only one that says so."""
    gaps: tuple[int, ...] = ()
    """The label columns that it leaves empty."""
    is_unlabelled: bool = False
    has_formula: bool = False
    is_summary: bool = False
    """Its formula is a function such as SUM, over its own column."""

    @property
    def says_so(self) -> bool:
        return bool(self.label or self.has_formula)


@dataclass
class Totals:
    found: set[int] = field(default_factory=set)
    lookalikes: list[int] = field(default_factory=list)
    """They say that they are totals, and do not add up."""
    doubtful: list[int] = field(default_factory=list)
    """They add up too well for chance, and do not look the part."""


def find_totals(amounts: Amounts, looks: Mapping[int, Look], breaks: Collection[int]) -> Totals:
    """`breaks` are the rows that follow a blank one or a heading. Totals are made 0 in `amounts`."""
    totals, trusted = Totals(), dict(looks)
    if not amounts:
        totals.found = {row for row, look in looks.items() if look.is_summary}
    while amounts:
        search = _Search(amounts, trusted, breaks)
        fits = search.run()
        if not (chance := _by_chance(fits, trusted, len(amounts[0]) - 1)):
            totals.found = set(search.taken)
            break
        search.put_back()
        totals.doubtful += [row for row in chance if row in fits and fits[row].is_telling and fits[row].digits > 2]
        trusted = {row: look for row, look in trusted.items() if row not in chance}
    if amounts and totals.found.isdisjoint((0, len(amounts[0]) - 1)):
        _without_looks(amounts, looks, totals)
    for row, look in looks.items():
        if row not in totals.found and look.says_so and not is_average(look.label):
            is_nil = amounts and totals.found and look.gaps and not any(column[row] for column in amounts)
            totals.found.add(row) if is_nil else totals.lookalikes.append(row)
    totals.doubtful = sorted(set(totals.doubtful) - totals.found - set(totals.lookalikes))
    return totals


class _Search:
    """Totals may stand below their parts or above them, and a table may have both."""

    def __init__(self, amounts: Amounts, looks: Mapping[int, Look], breaks: Collection[int]) -> None:
        self._amounts, self._looks, self._breaks, self._size = amounts, looks, breaks, len(amounts[0])
        self.taken: dict[int, list[float]] = {}
        self._fits: dict[int, Fit] = {}

    def run(self) -> dict[int, Fit]:
        for row in [row for row, look in self._looks.items() if look.is_summary]:
            self._take(row, row)
        for turn in range(3):
            before = len(self.taken)
            if len(self.taken) < len(self._looks):
                self._scan(is_upward=turn == 1)
            if turn and len(self.taken) == before:
                break
        for row, look in self._looks.items():
            if row not in self.taken and is_average(look.label) and is_mean(self._amounts, row):
                self._take(row, row)
        return self._fits

    def put_back(self) -> None:
        for row, figures in self.taken.items():
            for column, figure in zip(self._amounts, figures, strict=True):
                column[row] = figure

    def _take(self, row: int, place: int) -> None:
        self.taken[row] = [column[place] for column in self._amounts]
        for column in self._amounts:
            column[place] = 0

    def _scan(self, is_upward: bool) -> None:
        """Keeps a stack of the places where a group may have begun, with the running sums at each."""
        last, amounts = self._size - 1, self._amounts
        edges = {self._size - row if is_upward else row for row in self._breaks}
        places = {last - row if is_upward else row: row for row in self._looks}
        for column in amounts * is_upward:
            column.reverse()
        running, done, failures = [0.0] * len(amounts), 0, Counter[Look]()
        starts = [(0, running)]
        for place in sorted(edges | places.keys()):
            row = places.get(place)
            is_hopeless = row is not None and failures[self._looks[row]] > _MOST_FAILURES and place < last
            if is_hopeless and place not in edges:
                continue
            running = [total + sum(column[done:place]) for total, column in zip(running, amounts, strict=True)]
            done = place
            if place in edges:
                starts.append((place, running))
            if row is None:
                continue
            if row not in self.taken:
                found = next(self._fitting(place, self._looks[row], starts, running), None)
                failures[self._looks[row]] = 0 if found else failures[self._looks[row]] + 1
                if not found:
                    continue
                start, self._fits[row] = found
                while starts and starts[-1][0] >= start[0]:
                    starts.pop()
                starts.append(start)
                self._take(row, place)
            starts.append((place + 1, running))
        for column in amounts * is_upward:
            column.reverse()

    def _fitting(
        self, place: int, look: Look, starts: list[tuple[int, list[float]]], running: list[float]
    ) -> Iterator[tuple[tuple[int, list[float]], Fit]]:
        amounts, most = self._amounts, _RECENT_STARTS * (20 if look.says_so else 1)
        if is_average(look.label):
            return
        tried = [*starts[: -most - 1 : -1], *starts[: min(3, max(0, len(starts) - most))][::-1]]
        for may_be_rounded in (False, True) if look.says_so or look.is_unlabelled else (False,):
            for start, before in tried:
                sums = [now - then for now, then in zip(running, before, strict=True)]
                if fit := fit_of(amounts, place, range(start, place), sums, may_be_rounded):
                    yield (start, before), fit
        # A subtotal need not cover all the rows since the last. A bare "Total" that does not may be a name.
        if look.has_formula or (look.label and (look.gaps or not is_bare_total(look.label))):
            sums = [0.0] * len(amounts)
            for start in range(place - 1, max(starts[-1][0], place - _FARTHEST_BACK), -1):
                sums = [total + column[start] for total, column in zip(sums, amounts, strict=True)]
                fit = fit_of(amounts, place, range(start, place), sums)
                if fit and (look.gaps or look.has_formula or (fit.is_telling and max(map(abs, fit.sums)) >= 20)):
                    yield (start, [now - own for now, own in zip(running, sums, strict=True)]), fit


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
        elif look.is_unlabelled and any(fit.parts > 1 for fit in own) and 2 * len(own) >= len(rows):
            is_real = True
        else:
            is_repeated = len(own) > 1 and any(fit.parts > 1 for fit in own)
            is_real = 5 * len(own) >= 4 * len(rows) and (is_repeated or own[0].is_telling)
        if not is_real:
            sure = {row for row in rows if row in fits and fits[row].parts > 2 and fits[row].digits > 3}
            chance.update(set(rows) - sure if any(row in fits for row in set(rows) - sure) else ())
    return chance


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
        for rows in (rest, rest[::-1]) if size <= _MOST_ROWS_GROUPED else ():
            if len(heads := groups(amounts, rows, fewest)) > 1:
                sums = [sum(column[row] for row in heads) for column in amounts]
                if grand is None:
                    yield heads, False
                elif fit := fit_of(amounts, grand, rest, sums):
                    yield heads | {grand: fit}, True
