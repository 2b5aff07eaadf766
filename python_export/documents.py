"""Documents as one database, which a script can search with sqlite3 alone."""

import sqlite3
from contextlib import closing

from engine.tool import Supplies
from tool_library.documents import browse
from tool_library.documents.stored import StoredDocument
from tool_library.search.languages import LEFT_OUT
from tool_library.search.words import folded, words

_TABLES = """
    CREATE TABLE documents(name, outline, cautions);
    CREATE TABLE passages(document, page, level, text, found);
    CREATE TABLE stop_words(word PRIMARY KEY);
    CREATE VIRTUAL TABLE search USING fts5(words, content='', tokenize='porter ascii');
"""


def prepared(supplies: Supplies) -> bytes:
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_TABLES)
        database.executemany(
            "INSERT INTO stop_words VALUES (?)", ([one] for one in sorted(set().union(*LEFT_OUT.values())))
        )
        for document in (StoredDocument(file, supplies) for file in supplies.files):
            about = (
                document.file.name,
                browse.headings([document], "").text,
                "\n".join(document.cautions("gaps", "doubts")),
            )
            _add_passages(
                database, database.execute("INSERT INTO documents VALUES (?, ?, ?)", about).lastrowid, document
            )
        database.commit()
        return database.serialize()


def _add_passages(database: sqlite3.Connection, number: int | None, document: StoredDocument) -> None:
    searchable = {passage.number for passage in document.searchable()}
    for passage in document.numbered(1, document.facts["passages"]):
        gap = "\n" if "\n" in passage.text else " "
        heading = f"{passage.heading}:{gap}" if passage.heading and not passage.level else ""
        found = f"{heading}{passage.text}{gap}[{document.source(passage, passage).title}]"
        row = number, passage.page, passage.level, passage.text, found
        id = database.execute("INSERT INTO passages VALUES (?, ?, ?, ?, ?)", row).lastrowid
        if passage.number in searchable:
            terms = " ".join(map(folded, words(passage.words)))
            database.execute("INSERT INTO search(rowid, words) VALUES (?, ?)", (id, terms))
