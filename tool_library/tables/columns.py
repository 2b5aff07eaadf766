"""Working out each column's type from all of its values. Whatever is a guess is said in a note."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from engine.tool import one_line
from tool_library.tables.labels import names_codes, names_durations
from tool_library.tables.number_formats import IN_HOURS, meaning, shown
from tool_library.tables.sheet import CORRECTABLE, Cell, listed, text
from tool_library.tables.tally import Tally
from tool_library.tables.values import (
    AMOUNTS,
    DATES,
    DURATION,
    MISSING,
    NUMBERS,
    PIVOT_YEAR,
    READERS,
    TRIANGLES,
    UNIT,
    hours,
    unmarked,
)

Formats = Sequence[str | None] | None
"""Each cell's number format, for a column that has any."""
_MOST_REMEMBERED = 20_000


class Column:
    def __init__(self, name: str, chosen: str | None, separator: str) -> None:
        """`separator` is that of a text file, and empty for a workbook."""
        self.name, self.kind = name, chosen or "text"
        self.is_empty = True
        self.notes: list[str] = []
        self._is_chosen, self._separator, self._subject = bool(chosen), separator, f"“{name}”"
        self._tally = Tally(self._is_chosen)
        self._typed, self._has_fractions = 0, False
        self._formats = Counter[str]()
        self._examples: dict[str, float] = {}
        """A number for each format."""
        self._text_widths: set[int] = set()
        """Of the cells that a workbook formats as text."""
        self._known: dict[Cell, Any] = {}

    def see(self, cells: Sequence[Any], formats: Formats) -> None:
        self.is_empty = self.is_empty and cells.count("") == len(cells)
        if self._tally.is_prose:
            return
        for code in set(formats or ()) - {None}:
            own = [cell for cell, its in zip(cells, formats or (), strict=True) if its == code]
            if code == "@":
                self._text_widths |= {len(cell) * cell.isdecimal() for cell in own if type(cell) is str and cell}
            elif code and (numbers := [cell for cell in own if type(cell) is float]):
                self._formats[code] += len(numbers)
                self._examples.setdefault(code, numbers[0])
        if not self._separator and (numbers := [cell for cell in cells if type(cell) is float]):
            self._typed += len(numbers)
            self._has_fractions = self._has_fractions or not all(map(float.is_integer, numbers))
            cells = [cell for cell in cells if type(cell) is str] if len(numbers) < len(cells) else ()
        self._tally.add(cells, self._typed)

    def settle(self, others: Sequence["Column"]) -> None:
        """Choose the type. The file's other columns may show which way an unclear one is meant."""
        if not self._is_chosen:
            self.kind = self._choose({kind for other in others for kind in other._shown_kinds()})
        examples = self._tally.examples
        if self.kind != "text" and self._tally.blanks:
            blanks = listed([f"“{blank}”" for blank in sorted(self._tally.blanks)])
            self.notes.append(f"In {self._subject}, {blanks} became empty.")
        if self.kind != "text" and (marked := examples.get("marked")):
            self.notes.append(f"In {self._subject}, footnote marks were taken off: “{marked}” is {self._read(marked)}.")
        if self.kind in DATES and (short := examples.get("century") or examples.get("short_year")):
            self.notes.append(
                f"{self._subject} has two-digit years, so the century is a guess: “{short}” was read as "
                f"{self._read(short)}. Years from {PIVOT_YEAR} to 99 were taken as 19xx, and the rest as 20xx."
            )
        if self.kind in NUMBERS:
            self.notes += self._format_notes()
            if signed := [
                f"“{examples[sign]}” is {self._read(examples[sign])}" for sign in TRIANGLES if sign in examples
            ]:
                self.notes.append(f"In {self._subject}, a triangle was taken for a sign: {listed(signed)}.")
        if self.kind == DURATION:
            self.notes.append(f"{self._subject} is in hours: 7:30 is 7.5.")
            if "short_clock" in examples and IN_HOURS not in self._formats and not self._is_chosen:
                self._doubt(f"is in minutes instead, if “{examples['short_clock']}” means minutes and seconds.")

    @property
    def sql_type(self) -> str:
        if self.kind == DURATION:
            return "REAL"
        has_fractions = self._has_fractions or self._tally.has_fractions or self._percents
        if self.kind in NUMBERS and not has_fractions and (unclear := self._tally.examples.get("two_numbers")):
            has_fractions = isinstance(self._read(unclear), float)
        return "TEXT" if self.kind not in NUMBERS else "REAL" if has_fractions else "INTEGER"

    @property
    def has_typed_durations(self) -> bool:
        return self.kind == DURATION and IN_HOURS in self._formats

    @property
    def units(self) -> list[str]:
        return sorted({meaning(code).unit for code in self._formats}.union(self._tally.units) - {""})

    @property
    def strays(self) -> int:
        """How many cells have something in them that does not fit the type."""
        tally = self._tally
        if self.kind in AMOUNTS:
            return tally.words + tally.placeholders + tally.count(DATES) - tally.clocks * (self.kind == DURATION)
        others = tally.words + tally.placeholders + tally.count(READERS) - tally.count([self.kind]) + self._typed
        return others if self.kind in DATES else 0

    def is_stray(self, cell: Cell, value: object) -> bool:
        return value is None and text(cell).casefold() not in MISSING

    def unit_of(self, cell: Cell, code: str | None) -> str | None:
        return next(iter(UNIT.findall(cell)), None) if isinstance(cell, str) else meaning(code or "").unit or None

    def converted(self, cells: Sequence[Any], formats: Formats) -> list[Any]:
        if self.kind == "text" and "\xa0" in "".join(cells if self._separator else map(str, cells)):
            cells = [c.replace("\xa0", " ") if type(c) is str else c for c in cells]  # A query has ordinary spaces.
        if self.kind == "text" and formats:
            return [c or None if type(c) is str else _shown(c, f or "") for c, f in zip(cells, formats, strict=True)]
        is_plain = self.kind in self._tally.plain
        if self._separator and (self.kind == "text" or (is_plain and self.kind != "number_comma")):
            return [cell or None for cell in cells]
        if self.kind == "text":
            return [cell or None if type(cell) is str else text(cell) for cell in cells]
        if is_plain and not (self._typed and self.kind != "number"):
            if self.kind == "number_comma":
                return [cell.replace(",", ".") or None for cell in cells]
            return [None if cell == "" else cell for cell in cells]
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        self._known |= {cell: self._read(cell) for cell in set(cells) if cell not in self._known}
        return list(map(self._known.__getitem__, cells))

    @property
    def _percents(self) -> int:
        return sum(times for code, times in self._formats.items() if meaning(code).is_percent)

    @property
    def _rising(self) -> str:
        """The triangles that mean a rise here, and no minus sign."""
        seen = self._tally.examples
        if "▼" in seen or "▽" in seen or (self.name.isascii() and "%" in self._tally.units):
            return "▲△"
        return "△" if "▲" in seen else ""

    def _read(self, cell: Cell) -> Any:
        if not isinstance(cell, str):
            return cell if self.kind in AMOUNTS else None
        bare = unmarked(cell[:100])
        if not bare.isascii():
            bare = bare.translate(dict.fromkeys(map(ord, self._rising))).strip()
        readers = [READERS.get(self.kind, hours), *(NUMBERS.values() if self.kind in AMOUNTS else ())]
        value = next((value for read in readers if (value := read(bare)) is not None), None)
        is_among_fractions = "%" in bare and self._percents and isinstance(value, int | float)
        return float(f"{value}e-2") if is_among_fractions and "e" not in str(value) else value

    def _shown_kinds(self) -> list[str]:
        """The conventions that some of its values can only be in."""
        tally = self._tally
        is_figures = tally.count(READERS) + self._typed > tally.words
        return [kind for kind in READERS if is_figures and tally.fits[(kind,)]]

    def _choose(self, elsewhere: set[str]) -> str:
        tally = self._tally
        if self._holds_durations():
            return DURATION
        numbers, dates = self._typed + tally.count(NUMBERS), tally.count(DATES)
        figures, others = max(numbers, dates), min(numbers, dates) + tally.words
        if not figures or tally.is_prose or self._holds_codes(numbers > dates):
            return "text"
        has_sentence = len(tally.examples.get("word", "").split()) > 3
        if figures <= others * (2 if has_sentence else 1):
            if 4 * figures >= others:
                example = f": see “{one_line(tally.examples['word'], 40)}”" if "word" in tally.examples else ""
                self._doubt(f"is text, since not all of it is numbers or dates of one kind{example}.")
            return "text"
        return self._number_kind(elsewhere) if numbers > dates else self._date_kind(elsewhere)

    def _holds_durations(self) -> bool:
        tally, typed = self._tally, self._formats[IN_HOURS]
        # Beside 1:02:03, 4:05 may well be minutes and seconds.
        is_mixed = "short_clock" in tally.examples and "long_clock" in tally.examples
        others = tally.words - tally.clocks + tally.count(DATES)
        is_meant = typed or (names_durations(self.name) and not is_mixed)
        return bool(is_meant) and typed + tally.clocks > others and not tally.is_prose

    def _holds_codes(self, is_numbers: bool) -> bool:
        tally = self._tally
        if any(meaning(code).is_code for code in self._formats) and not self._has_fractions:
            return True
        if "code" in tally.examples and is_numbers and not (self._has_fractions or tally.has_fractions):
            return True
        if is_numbers and not (self._separator or self._typed):  # The workbook itself says that they are text.
            return names_codes(self.name) or (len(self._text_widths) == 1 and min(self._text_widths) > 3)
        return is_numbers and "word" in tally.examples and names_codes(self.name)

    def _number_kind(self, elsewhere: set[str]) -> str:
        tally, examples = self._tally, self._tally.examples
        if len(tally.units) > 1 and not self._typed:
            self.notes.append(f"{self._subject} is text, since it mixes {listed(sorted(tally.units))}.")
            return "text"
        own = sorted((kind for kind in NUMBERS if tally.fits[(kind,)]), key=lambda kind: -tally.fits[(kind,)])
        unclear, hints = examples.get("two_numbers", ""), elsewhere.intersection(NUMBERS)
        if len(own) > 1:
            self.kind = own[0]
            both = [examples[kind] for kind in own] + [unclear] * bool(unclear)
            self._doubt(f"mixes two ways to write numbers: {listed([f'“{v}” is {self._read(v)}' for v in both])}.")
        if own or not unclear:
            return own[0] if own else "number"
        has_comma = "," in unclear
        grouped = "number" if has_comma else "number_comma"
        # No one writes 1.200 beside a bare 950 for a fraction, and money has no third decimal.
        looks_grouped = ("padded" in examples and tally.has_wholes) or bool(tally.units - {"%"})
        if tally.units & {"$", "£"} and has_comma:
            return "number"
        if len(hints) == 1 and (grouped in hints or not looks_grouped):
            return hints.pop()
        by_separator = "number_comma" if self._separator == ";" else "number"
        self.kind = grouped if looks_grouped and not tally.units & {"$", "£"} else by_separator
        sign = f"{'comma' if has_comma else 'dot'} marking {'thousands' if self.kind == grouped else 'decimals'}"
        self._doubt(f"can be read two ways: “{unclear}” was taken as {self._read(unclear)}, with the {sign}.")
        return self.kind

    def _date_kind(self, elsewhere: set[str]) -> str:
        tally, orders = self._tally, ("day_first", "month_first")
        own, hints = [kind for kind in orders if tally.fits[(kind,)]], elsewhere.intersection(orders)
        unclear = tally.examples.get("two_dates", "")
        if short := tally.examples.get("short_year"):
            self._doubt(f"is text, since “{short}” does not show which part is the year.")
        elif len(own) > 1:
            self._doubt(f"is text, since it has both {listed([f'“{tally.examples[kind]}”' for kind in own])}.")
        elif own or len(hints) == 1:
            return own[0] if own else hints.pop()
        elif not unclear:
            return "day_first" if tally.fits[orders] else "date"
        elif "." in unclear[:3]:  # Nobody writes the month first with dots.
            return "day_first"
        else:
            self._doubt(f"is text, since “{unclear}” may have the day or the month first.")
        return "text"

    def _format_notes(self) -> list[str]:
        notes, units = [], self.units
        if len(units) == 1 and not self._percents:
            notes.append(f"{self._subject} is in {units[0]}.")
        for code in [code for code in self._formats if meaning(code).is_percent][:1]:
            value, some = self._examples[code], "some " * (self._percents < self._typed)
            notes.append(f"{self._subject} has {some}percentages as fractions: {text(value)} is {text(100 * value)}%.")
        for code in [code for code in self._formats if meaning(code).is_scaled][:1]:
            value = self._examples[code]
            notes.append(f"{self._subject} has full values. The workbook shows {text(value)} as {shown(value, code)}.")
        return notes

    def _doubt(self, words: str) -> None:
        self.notes.append(f"{self._subject} {words}{CORRECTABLE}")


def _shown(value: float, code: str) -> str:
    return shown(timedelta(hours=value) if code == IN_HOURS else value, code)
