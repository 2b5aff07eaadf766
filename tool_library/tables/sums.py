"""Whether a row's figures are the sums of the rows beside it."""

import itertools
import math
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

Amounts = list["array[float]"]
"""The number columns, with 0 for an empty cell."""

_MOST_ROUNDING = 0.02


@dataclass(frozen=True)
class Fit:
    parts: int
    """How many figures were added."""
    sums: tuple[float, ...]
    """Of the columns that add up. The others may hold averages or shares."""
    is_partial: bool
    """Some of the row's figures are no sums."""
    is_trivial: bool
    """As 1, 2, 3 and 10, 20, 30 are, or one column in many."""

    @property
    def digits(self) -> int:
        """The more there are, the less likely it is to be chance."""
        return sum(map(len, {f"{abs(total):.12g}".replace(".", "").strip("0") for total in self.sums}))

    @property
    def size(self) -> float:
        return max(map(abs, self.sums))

    @property
    def is_telling(self) -> bool:
        return self.parts > 1 and not self.is_trivial


def fit_of(amounts: Amounts, row: int, rows: range, sums: Sequence[float], may_be_rounded: bool = False) -> Fit | None:
    """`sums` are those of `rows`, which the caller keeps as it goes."""
    matched, others = [], []
    for column, total in zip(amounts, sums, strict=True):
        if figure := column[row]:
            error = abs(figure - total)
            is_near = may_be_rounded and error <= _MOST_ROUNDING * abs(figure)
            if error <= 1e-7 + 1e-10 * abs(figure) or (is_near and error <= _rounding(_parts(column, rows), figure)):
                matched.append(column)
            else:
                others.append(column)
    if not matched:
        return None
    if sum(not _is_summary(_parts(column, rows), column[row]) for column in others) > len(matched):
        return None
    parts = [_parts(column, rows) for column in matched]
    is_trivial = len(others) > 2 * len(matched) or all(map(_is_trivial, parts))
    return Fit(max(map(len, parts)), tuple(column[row] for column in matched), bool(others), is_trivial)


def is_mean(amounts: Amounts, row: int) -> bool:
    """Of all the rows above it."""
    means = ((column[row], _parts(column, range(row))) for column in amounts if column[row])
    return any(
        len(parts) > 1 and math.isclose(figure, sum(parts) / size, rel_tol=0.01)
        for figure, parts in means
        for size in (len(parts), row)
    )


def groups(amounts: Amounts, rows: Sequence[int], fewest: int) -> dict[int, Fit]:
    """The last row of each group, if `rows` fall wholly into groups that each end with their sum."""
    found, sums, run = dict[int, Fit](), [0.0] * len(amounts), list[int]()
    for row in rows:
        span = range(min(run[0], run[-1]), max(run[0], run[-1]) + 1) if run else range(0)
        if len(run) >= fewest and (fit := fit_of(amounts, row, span, sums)):
            found[row], sums, run = fit, [0.0] * len(amounts), []
        elif any(column[row] for column in amounts):
            sums = [total + column[row] for total, column in zip(sums, amounts, strict=True)]
            run.append(row)
    return {} if run else found


def summed_columns(amounts: Amounts) -> Iterator[tuple[int, range]]:
    """Each column that is the sum of those beside it, in the first rows, and which those are."""
    rows = list(itertools.islice(zip(*amounts, strict=True), 200))
    for place in range(len(amounts)):
        telling = [row for row in rows if row[place]]
        before = (range(start, place) for start in range(place - 1))
        after = (range(place + 1, stop) for stop in range(len(amounts), place + 2, -1))
        for span in itertools.chain(before, after) if telling else ():
            misses = (r for r in telling if not math.isclose(r[place], sum(r[span.start : span.stop]), rel_tol=1e-3))
            if next(itertools.islice(misses, len(telling) // 10, None), None) is None:
                if sum(any(row[part] for row in telling) for part in span) > 1:
                    yield place, span
                break


def _parts(column: "array[float]", rows: range) -> list[float]:
    return list(filter(None, column[rows.start : rows.stop]))


def _is_trivial(parts: list[float]) -> bool:
    size = sum(map(abs, parts))
    return len(parts) < 3 and (size < 10 or (size <= 30 and max(parts) == 2 * min(parts)))


def _is_summary(parts: list[float], figure: float) -> bool:
    """An average or a share of the whole lies among its parts."""
    return not parts or min(parts) <= figure <= max(parts) or figure == len(parts)


def _rounding(parts: list[float], total: float) -> float:
    """How far a true total can be from the sum of its rounded parts."""
    if len(parts) < 2:
        return 0
    unit = min(map(_unit, parts[:50]))
    return unit * min(len(parts) / 2, 1.5 * math.sqrt(len(parts))) + max(unit, min(1, _unit(total))) / 2


def _unit(figure: float) -> float:
    """The worth of its last digit."""
    digits, _, power = f"{abs(figure):.11e}".partition("e")
    return 10.0 ** (int(power) - len(digits.rstrip("0")) + 2)
