"""The one shape that every reader gives a document. Text in it may hold the marks of `inline.py`."""

from dataclasses import dataclass, field

BLANK = "[left blank]"
HIDDEN_TEXT = "It has hidden text, which was left out."


@dataclass(frozen=True)
class Heading:
    text: str
    level: int
    """1 for a top heading."""
    page: int | None = None
    """None where the format has no pages."""


@dataclass(frozen=True)
class Paragraph:
    text: str
    page: int | None = None


@dataclass(frozen=True)
class ListItem:
    text: str
    marker: str = "-"
    """As it is printed: "1.2" or "(a)". Any bullet is "-"."""
    depth: int = 0
    page: int | None = None


@dataclass(frozen=True)
class Table:
    header: list[str]
    """A name for each column, or empty if no row names them."""
    rows: list[list[str]]
    """Each has a cell for every column, except a label across the whole table, which has one."""
    page: int | None = None
    doubt: str = ""
    goes_on: bool = False
    """It is more of the table before, on a new page."""


Block = Heading | Paragraph | ListItem | Table


@dataclass(frozen=True)
class Document:
    blocks: list[Block]
    notes: list[str] = field(default_factory=list)
    """For the person who added it."""
    doubts: list[str] = field(default_factory=list)
    """About what was read. The model gets these too, with every result from the document."""
    gaps: list[str] = field(default_factory=list)
    """What could not be read. The model gets these with every search, since the answer may be there."""
    pages: int = 0
    """Where the format says how many there are."""
    is_slides: bool = False
    """A slide is taken in at a glance, so it is kept as one passage where it fits."""


def tick(is_ticked: bool) -> str:
    return "[ticked]" if is_ticked else "[not ticked]"


def holds_unread(text: str) -> bool:
    return ", not read]" in text or ", not read. Its description: " in text


def unread(what: str, description: str = "") -> str:
    """Stands where a person sees something that is not text."""
    described = " ".join(description.split())[:300]
    return f"[{what}, not read{f'. Its description: {described}' if described else ''}]"
