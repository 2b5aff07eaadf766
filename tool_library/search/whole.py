"""All of a few short documents, which a model reads better than any search finds."""

from collections.abc import Sequence

from engine.tool import LONGEST_WHOLE, Result
from tool_library.documents.passages import Passage
from tool_library.documents.stored import StoredDocument
from tool_library.documents.writer import as_markdown, is_row, table_in
from tool_library.search.results import spelt_row

_MOST_PASSAGES = 200


def in_full(documents: Sequence[StoredDocument]) -> Result | None:
    """None if they are too long. That is mostly known without reading them."""
    if not 0 < sum(document.facts["passages"] for document in documents) <= _MOST_PASSAGES:
        return None
    lines, sources = list[str](), []
    for document in documents:
        passages = document.numbered(1, _MOST_PASSAGES)
        lines += [f"[{document.file.name}]", *document.cautions("gaps", "doubts"), *map(_written, passages), ""]
        sources += [document.source(passages[0], passages[-1])] if passages else []
    text = "\n".join(lines).strip()
    return Result(text, sources) if len(text.encode(errors="replace")) <= LONGEST_WHOLE else None


def _written(passage: Passage) -> str:
    """Each row names its columns. Small models slip a line in a grid, or take it for a table that they can query."""
    header, rows = table_in(passage.text)
    if not (header and rows and all(len(row) == len(header) for row in rows)):
        return as_markdown(passage.text, passage.level)
    around = [line for line in passage.text.split("\n") if not is_row(line)]
    return "\n".join([*around, *(f"- {spelt_row(header, row)}" for row in rows)])
