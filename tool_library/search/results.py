"""What a search found, as the model is told it."""

import re
import unicodedata
from collections.abc import Sequence

from tool_library.documents.stored import StoredDocument
from tool_library.documents.writer import table_in
from tool_library.search.index import Hit

_MOST_CAUTIONS = 4
_NARROW = 4
_MOST_SPELT_OUT = 2


def without_other_rows(hits: Sequence[Hit], query: str) -> list[Hit]:
    """Every piece of a table matches its header's words. Beside the row that was asked for, the rest only mislead."""
    tables = [table_in(hit.passage.text) for hit in hits]
    asked = [bool(_rows_asked_for(rows, header, query)) for header, rows in tables]
    answered = [header for (header, _), is_asked in zip(tables, asked, strict=True) if header and is_asked]
    return [
        hit
        for hit, (header, _), is_asked in zip(hits, tables, asked, strict=True)
        if is_asked or header not in answered
    ]


def cited(hits: Sequence[Hit], documents: Sequence[StoredDocument], query: str, note: str) -> str:
    """Cautions follow the first passage, since a long result loses its end."""
    texts, found = [_cited(hit, query) for hit in hits], list(dict.fromkeys(hit.document for hit in hits))
    cautions = [caution for document in found for caution in document.cautions("gaps", "doubts")]
    cautions += [caution for document in documents if document not in found for caution in document.cautions("gaps")]
    return "\n\n".join(["\n".join([texts[0], *_some(cautions, note)]), *texts[1:]])


def nothing_found(documents: Sequence[StoredDocument], topics: str, note: str) -> str:
    kinds = ("gaps", "doubts", "pictures")
    cautions = [caution for kind in kinds for document in documents for caution in document.cautions(kind)]
    return "\n".join([f"Nothing was found. The documents cover only: {topics}.", *_some(cautions, note)])


def _some(cautions: list[str], note: str) -> list[str]:
    more = ["[Parts of other documents could not be read either.]"] * (len(cautions) > _MOST_CAUTIONS)
    return [*cautions[:_MOST_CAUTIONS], *more, *[f"[{note}]"] * bool(note)]


def _cited(hit: Hit, query: str) -> str:
    passage = hit.passage
    header, rows = table_in(passage.text)
    gap = "\n" if rows else " "
    heading = f"{passage.heading}:{gap}" if passage.heading and not passage.level else ""
    # Models lose count of the cells in a wide row, or one with gaps.
    asked = [
        row
        for row in _rows_asked_for(rows, header, query)
        if len(row) == len(header) and (len(row) > _NARROW or "" in row)
    ]
    spelt_out = "".join(f"{spelt_row(header, row)}\n" for row in asked if len(asked) <= _MOST_SPELT_OUT)
    return f"{heading}{spelt_out}{passage.text}{gap}[{hit.document.source(passage, passage).title}]"


def spelt_row(header: list[str], row: list[str]) -> str:
    return "; ".join(f"{name or 'Row'}: {cell or '(empty)'}" for name, cell in zip(header, row, strict=True))


def _rows_asked_for(rows: list[list[str]], header: list[str], query: str) -> list[list[str]]:
    """Those that hold the most of the query's words."""
    wanted = _words(query) - _words(" ".join(header)) if rows else set()
    scores = [len(wanted & _words(" ".join(row))) for row in rows]
    return [row for row, score in zip(rows, scores, strict=True) if score == max(scores) > 0]


def _words(text: str) -> set[str]:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return set(re.findall(r"\w{3,}|\w*\d\w*|[\u3040-\u9fff]{2}", plain)) - {"the", "and", "for"}
