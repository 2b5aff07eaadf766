"""Counting the ways in which a column's text cells can be read."""

import re
from collections import Counter
from collections.abc import Container, Sequence

from tool_library.tables.labels import is_placeholder
from tool_library.tables.values import CLOCK, DATES, DURATION, MISSING, NUMBERS, READERS, TRIANGLES, UNIT, unmarked

Kinds = tuple[str, ...]

# Most columns are wholly like one of these, which one match over many values shows quickly.
_WHOLE = re.compile(r"(?:-?(?:0|[1-9][0-9]{0,14})\n)*+")
_DECIMAL = re.compile(r"(?:-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?\n)*+")
_COMMA_DECIMAL = re.compile(r"(?:-?(?:0|[1-9][0-9]{0,14})(?:,[0-9]+)?\n)*+")
_STAMP = re.compile(r"(?:[0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])(?: \d\d:\d\d:\d\d)?\n)*+")
_CLOCKS = re.compile(rf"(?:{CLOCK.pattern}\n)*")
_SHORT_CLOCK = re.compile(r"^[^:\n]+:\d\d$", re.MULTILINE)
_LONG_CLOCK = re.compile(r"^.+:.+:.+$", re.MULTILINE)
_EXAMPLES = {
    "short_year": re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d\b"),
    "century": re.compile(r"\d\d?\w*[- ][A-Za-z]+[.,]*[- ]\d\d\b(?!:)"),
    "bare_whole": re.compile(r"-?[1-9]\d{0,2}$"),
    "padded": re.compile(r"\D*\d+[.,]\d\d0\D*$"),
    **{sign: re.compile(rf"\D*{sign}") for sign in TRIANGLES},
}
_CODE = re.compile(r"0\d+|\d{16,}|\+\d{8,}")
_MOST_REMEMBERED = 20_000
_MOST_WORDS = 200
_BLANK, _PLACEHOLDER = ("blank",), ("placeholder",)


class Tally:
    def __init__(self, is_chosen: bool) -> None:
        self.fits = Counter[Kinds]()
        """How many cells fit each set of types."""
        self.plain = set(READERS)
        """The types as which SQLite itself can read every value."""
        self.examples: dict[str, str] = {}
        """The first value of each sort that calls for a decision or a note."""
        self.units: set[str] = set()
        self.blanks: set[str] = set()
        self.has_fractions = self.has_wholes = self.is_prose = False
        self._is_chosen, self._words = is_chosen, 0
        self._known: dict[str, Kinds] = {"": _BLANK}
        """Reading a value is slow, and most columns repeat theirs."""

    def add(self, cells: Sequence[str], typed: int) -> None:
        """`typed` is how many number cells the column has had."""
        values = dict.fromkeys(cells)
        values.pop("", None)
        if not values:
            return
        lines = "\n".join([*values, ""])
        if lines.count("\n") == len(values) and (kinds := self._plainly(lines)):
            self.fits[kinds] += len(cells) - cells.count("")
            self.plain.intersection_update(kinds)
            return
        self.plain.clear()
        if len(self._known) > _MOST_REMEMBERED:
            self._known = {"": _BLANK}
        self._known |= {value: self._read(value) for value in values if value not in self._known}
        self.fits.update(map(self._known.__getitem__, cells))
        is_wordy = self.fits[()] > 4 * (typed + self.clocks + self.count(NUMBERS) + self.count(DATES))
        self.is_prose = not self._is_chosen and is_wordy and (self._words > _MOST_WORDS or self.words > 20_000)

    def count(self, kinds: Container[str]) -> int:
        return sum(times for fitting, times in self.fits.items() if any(kind in kinds for kind in fitting))

    @property
    def words(self) -> int:
        """Cells that are neither figures nor stand for a missing one."""
        return self.fits[()] + self.clocks

    @property
    def clocks(self) -> int:
        """Cells such as 7:30, which may be durations, times of day or scores."""
        return self.fits[(DURATION,)]

    @property
    def placeholders(self) -> int:
        return self.fits[_PLACEHOLDER]

    def _plainly(self, lines: str) -> Kinds:
        if _WHOLE.fullmatch(lines):
            self.has_wholes = True
            return tuple(NUMBERS)
        if _STAMP.fullmatch(lines):
            return tuple(DATES)
        if _CLOCKS.fullmatch(lines):
            return self._clocks(lines)
        for kind, pattern, point in (("number", _DECIMAL, r"\."), ("number_comma", _COMMA_DECIMAL, ",")):
            if pattern.fullmatch(lines) and (telling := re.search(rf"\d+{point}(?!\d{{3}}\n)\d+", lines)):
                self.has_fractions = True
                self.examples.setdefault(kind, telling[0])
                return (kind,)
        return ()

    def _clocks(self, lines: str) -> Kinds:
        for sort, pattern in (("short_clock", _SHORT_CLOCK), ("long_clock", _LONG_CLOCK)):
            if sort not in self.examples and (found := pattern.search(lines)):
                self.examples[sort] = found[0]
                self.examples.setdefault("word", found[0])
        return (DURATION,)

    def _read(self, value: str) -> Kinds:
        if value.casefold() in MISSING:
            self.blanks.add(value)
            return _BLANK
        bare = unmarked(value) if len(value) < 100 and re.search(r"\d", value) else ""
        if CLOCK.fullmatch(bare):
            return self._clocks(bare)
        read = {kind: result for kind, reader in READERS.items() if bare and (result := reader(bare)) is not None}
        if not read:
            if is_placeholder(value):
                return _PLACEHOLDER
            self._words += 1
            self.examples.setdefault("code" if _CODE.fullmatch(value) else "word", value)
            return ()
        sorts = [sort for sort, pattern in _EXAMPLES.items() if sort not in self.examples and pattern.match(bare)]
        sorts += ["marked"] * (len(bare) < len(value)) + list(read) * (len(read) == 1)
        if len(set(read.values())) > 1:
            sorts.append("two_numbers" if "number" in read else "two_dates")
        for sort in sorts:
            self.examples.setdefault(sort, value)
        if not read.keys().isdisjoint(NUMBERS):
            self.units.update(UNIT.findall(bare))
            self.has_wholes |= "bare_whole" in sorts
            self.has_fractions |= all(isinstance(result, float) for result in read.values())
        return tuple(read)
