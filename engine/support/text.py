"""Figures and text as people read them, the same in the browser, the terminal and the log."""

import re
import unicodedata
from collections.abc import Iterable


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def money(dollars: float | None) -> str:
    if dollars is None:
        return "price unknown"
    if 0 < dollars < 0.0001:
        return "under $0.0001"
    whole_cents = round(dollars, 2) == round(dollars, 4)
    return f"${dollars:,.2f}" if whole_cents or dollars >= 1 else f"${dollars:.4f}"


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{max(1, round(seconds * 1000))} ms"
    if seconds < 59.95:
        return f"{round(seconds, 1):g} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if rest else f"{minutes} min"


def file_size(size: int) -> str:
    if size < 1e6:
        return f"{max(1, round(size / 1e3))} kB"
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def file_stem(name: str, otherwise: str) -> str:
    return re.sub(r"\W+", "-", name.lower()).strip("-") or otherwise


def key_of(name: str) -> str:
    """Names that differ only in letter case, spaces or underscores are the same."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name)).casefold() or name


def as_cell(value: object) -> object:
    """A spreadsheet takes text that starts with one of these signs for a formula."""
    return f"'{value}" if isinstance(value, str) and re.match(r"\s*[=+@＝＋＠－-]|[\t\r]", value) else value


def one_line(text: str, width: int) -> str:
    line = " ".join(text[: width * 8].split())
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[:longest].rstrip()}… [shortened]"


def sentences(text: str) -> list[str]:
    """A line's end also ends one."""
    return re.split(r"(?<=[.!?])\s+(?=[^\Wa-z])|(?<=[。！？])|\n", text)


def paragraphs(*texts: str) -> str:
    return "\n\n".join(text.strip() for text in texts if text.strip())


def bullets(heading: str, items: Iterable[str]) -> str:
    """Nothing at all when there are no items."""
    lines = [f"- {item}" for item in items]
    return "\n".join([heading, *lines]) if lines else ""


def well_formed(text: str) -> str:
    """Join surrogate pairs that a stream split and replace lone ones, which UTF-8 cannot hold."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
