"""CSV and TSV, with any of the usual separators."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from engine.tool import StoredFile, ToolError
from tool_library.support.encodings import encoding_of, undecodable
from tool_library.tables.sheet import MOST_ROWS, Sheet, too_many_rows

LONGEST_CELL = 1_000_000
_SEPARATORS = "\t;,|"  # The earlier wins a tie, since commas are common inside values.
_NONE = "\x1f"

csv.field_size_limit(LONGEST_CELL)


def delimited_sheet(file: StoredFile, on_share: Callable[[float], None]) -> Sheet:
    encoding, notes = encoding_of(file)
    with file.path.open("rb") as content:
        if sum(chunk.count(b"\n") for chunk in iter(lambda: content.read(1 << 20), b"")) > 2 * MOST_ROWS:
            raise too_many_rows(f"“{file.name}”")
    with file.path.open(encoding=encoding, errors="replace", newline="") as text:
        sample = io.StringIO(text.read(200_000), newline="").readlines()[:300]
    declared = re.fullmatch(r'"?sep=(.)"?\s*', sample[0]) if sample else None
    separator = declared[1] if declared and declared[1] in _SEPARATORS else separator_of(sample)
    size = file.path.stat().st_size

    def rows(skips_spaces: bool = True) -> Iterator[Any]:
        with file.path.open("rb") as raw, io.TextIOWrapper(raw, encoding, newline="") as text:
            lines = (line.replace("\0", "") for line in itertools.islice(text, bool(declared), None) if line != "\x1a")
            reader: Any = csv.reader(lines, delimiter=separator, skipinitialspace=skips_spaces, strict=True)
            start = 1
            try:
                for row in reader:
                    start = reader.line_num + 1
                    if start % 20_000 == 0:
                        on_share(raw.tell() / size)
                    yield row
            except UnicodeError as error:
                raise undecodable(file) from error
            except csv.Error as error:
                raise ToolError(
                    f"From line {start:,} of “{file.name}”, a quotation mark is out of place or never closed, or a "
                    f"cell is over {LONGEST_CELL:,} characters. Inside a quoted value, write a quotation mark twice."
                ) from error

    is_spaced = any(f'{separator} "' in line for line in sample)  # Unless those are skipped, quotes do not count.
    return Sheet("", rows, separator, notes=notes, as_saved=lambda: rows(is_spaced))


def separator_of(sample: list[str]) -> str:
    lines = [line for line in sample if line.strip()]
    if len(lines) > 1 and "," not in lines[0] and all(re.fullmatch(r"-?\d+(,\d+)?\s*", line) for line in lines[1:]):
        return _NONE  # One column of numbers with decimal commas.
    widths = {separator: _widths(lines, separator) for separator in _SEPARATORS}

    def evenness(separator: str) -> int:
        return max((times for width, times in Counter(widths[separator]).items() if width > 1), default=0)

    best = max(_SEPARATORS, key=evenness)
    splits_most = evenness(best) > 1 and 3 * evenness(best) > len(widths[best])
    return best if splits_most or widths[best][:1] > [1] else _NONE


def _widths(lines: Iterable[str], separator: str) -> list[int]:
    widths = []
    with suppress(csv.Error):
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            widths.append(len(row))
    return widths
