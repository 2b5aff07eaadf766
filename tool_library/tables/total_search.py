"""Matching each row that looks like a total with the rows that it sums."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from tool_library.tables.labels import is_average, is_bare_total
from tool_library.tables.sums import Amounts, Fit, fit_of, is_mean

_RECENT_STARTS = 60
_FARTHEST_BACK = 500
_MOST_FAILURES = 50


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


class Search:
    """Totals may stand below their parts or above them, and a table may have both."""

    def __init__(self, amounts: Amounts, looks: Mapping[int, Look], breaks: Collection[int]) -> None:
        self._amounts, self._looks, self._breaks, self._size = amounts, looks, breaks, len(amounts[0])
        self.taken: dict[int, list[float]] = {}
        self.has_tops = False
        """Whether any total stands above its parts."""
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
        running, done, failures = [0.0] * len(amounts), 0, Counter[object]()
        starts = [(0, running)]
        for place in sorted(edges | places.keys()):
            row = places.get(place)
            sort = row is not None and (self._looks[row].gaps, self._looks[row].says_so)
            if failures[sort] > _MOST_FAILURES and place < last and place not in edges:
                continue
            running = [total + sum(column[done:place]) for total, column in zip(running, amounts, strict=True)]
            done = place
            if place in edges:
                starts.append((place, running))
            if row is None:
                continue
            if row not in self.taken:
                found = next(self._fitting(place, self._looks[row], starts, running), None)
                failures[sort] = 0 if found else failures[sort] + 1
                if not found:
                    continue
                start, self._fits[row] = found
                while starts and starts[-1][0] >= start[0]:
                    starts.pop()
                starts.append(start)
                self._take(row, place)
                self.has_tops |= is_upward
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
                if fit and (look.gaps or look.has_formula or (fit.is_telling and fit.size >= 20)):
                    yield (start, [now - own for now, own in zip(running, sums, strict=True)]), fit
