"""Telling a formula that sums up its own column from any other."""

import re

_REFERENCE = re.compile(r"\b([A-Z]{1,3})\d+\b")
_SUMMARY = re.compile(r"(?:ROUND\()?(?:SUM|SUBTOTAL|AGGREGATE|AVERAGE|MEDIAN|MIN|MAX|COUNTA?)\([^()]*\)(?:[,;]\d\))?")
_TABLE_COLUMN = re.compile(r"(?:SUM\(|SUBTOTAL\(\d+,)[\w.]*\[[^@#\[\]]+\]\)")


def column_number(letters: str) -> int:
    """From 0."""
    return sum((ord(letter) - ord("@")) * int(26**place) for place, letter in enumerate(reversed(letters))) - 1


def summarises(formula: str, column: int) -> bool | None:
    """True for =SUM(B2:B9) in column B, False for =B2-B9, and None for a formula that looks at any other column."""
    formula = re.sub(r"[$\s]|^[=+]+", "", formula.upper())
    if _TABLE_COLUMN.fullmatch(formula):
        return True
    letters = _REFERENCE.findall(formula)
    if "!" in formula or len(letters) < 2 or any(column_number(each) != column for each in letters):
        return None
    return bool(_SUMMARY.fullmatch(formula))
