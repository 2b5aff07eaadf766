import re
from pathlib import Path

_FORMULA = re.compile(rb"""(^|[,;\t\r])( *"? *)(?=[=+@-])(?![-+]?[\d.,]*%?"?(?:[,;\t\r]|$))""", re.MULTILINE)


def is_sheet(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv"))


def content_of(path: Path, name: str) -> bytes:
    """A file that a model wrote, with no cell that a spreadsheet would take for a formula."""
    return _FORMULA.sub(rb"\1\2'", path.read_bytes()) if is_sheet(name) else path.read_bytes()
