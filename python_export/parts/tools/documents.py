"""Documents, which travel as a database of their passages, with SQLite's own index."""

import re
from functools import cache
from typing import Any

from engine.tool import ToolError
from python_export.parts.packed import database_in
from tool_library.search.words import folded, words

documents_in = cache(database_in)


def search_docs(packed: str, most: int, /, query: str) -> str:
    """The best passages, by BM25. A word that no passage holds is tried as the start of a word, then shorter."""
    database = documents_in(packed)
    terms = []
    for word in dict.fromkeys(map(folded, words(query[:1000], is_query=True))):
        starts = [f'"{word[:end]}"*' for end in range(len(word), max(3, len(word) - 4), -1) if word.isalpha()]
        if not database.execute("SELECT 1 FROM stop_words WHERE word = ?", [word]).fetchone():
            held = (
                term
                for term in [f'"{word}"', *starts]
                if database.execute("SELECT 1 FROM search(?)", [term]).fetchone()
            )
            terms += [next(held, f'"{word}"')]
    best = "SELECT found, -rank FROM search(?) JOIN passages ON passages.rowid = search.rowid ORDER BY rank LIMIT ?"
    hits = database.execute(best, [" OR ".join(terms) or '""', most]).fetchall()
    cautions = [text for (text,) in database.execute("SELECT cautions FROM documents WHERE cautions != '' LIMIT 4")]
    found = [text for text, score in hits if score >= 0.3 * hits[0][1]] or ["Nothing was found. Try other words."]
    return "\n\n".join(["\n".join([found[0], *cautions]), *found[1:]])


def list_headings(packed: str, most: int, /, document: str = "") -> str:
    return str(document_named(packed, document)[2])


def read_pages(packed: str, most: int, /, pages: str, document: str = "") -> str:
    number, name, _ = document_named(packed, document)
    rows = (
        documents_in(packed).execute("SELECT page, level, text FROM passages WHERE document = ?", [number]).fetchall()
    )
    if wanted := re.fullmatch(r"\s*(?:pages? )?(\d+)(?:\s*(?:-|–|to)\s*(\d+))?\s*", pages.lower()):
        rows = [row for row in rows if int(wanted[1]) <= row[0] <= int(wanted[2] or wanted[1])]
    else:
        headings = [(at, level) for at, (_, level, text) in enumerate(rows) if level and pages.lower() in text.lower()]
        if not headings:
            raise ToolError("No heading matches that. Give pages, as in 3-5, or list the headings first.")
        first, level = headings[0]
        rows = rows[first : next((at for at in range(first + 1, len(rows)) if 0 < rows[at][1] <= level), None)]
    lines = []
    for at, (page, level, text) in enumerate(rows):
        lines += [f"[{name}, page {page}]"] if at == 0 or page != rows[at - 1][0] else []
        lines.append(f"{'#' * level} {text}" if level else text)
    return "\n".join(lines) or "There is no text there."


def document_named(packed: str, name: str) -> Any:
    listed = documents_in(packed).execute("SELECT rowid, name, outline FROM documents").fetchall()
    meant = [row for row in listed if name.lower() == row[1].lower()]
    if len(meant := meant or [row for row in listed if name.lower() in row[1].lower()]) != 1:
        raise ToolError(f"Name one of the documents: {', '.join(row[1] for row in listed)}")
    return meant[0]
