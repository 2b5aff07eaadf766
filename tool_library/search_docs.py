"""Search documents, list their headings, and read their pages."""

from dataclasses import replace

from pydantic import Field

from engine.tool import (
    Arguments,
    Example,
    ExampleStep,
    Options,
    Reach,
    Reader,
    Report,
    Result,
    StoredFile,
    Supplies,
    Tool,
    ToolKind,
    count,
    one_line,
)
from tool_library.attachments import contents
from tool_library.documents import browse
from tool_library.documents.read import SUFFIXES
from tool_library.documents.stored import StoredDocument
from tool_library.search.index import Index
from tool_library.search.results import cited, nothing_found, without_other_rows
from tool_library.search.sentences import closest_sentences
from tool_library.search.whole import in_full

_SAMPLES = [f"sample-{name}.md" for name in ("cafe-menu", "handbook", "nobel-physics", "planets", "share-prices")]
_NO_DOCUMENTS = "There are no documents to search. Use another tool, or say that you do not have the information."
_EVERYTHING = "*"
_CLOSE_TO_BEST = 0.3  # Weak matches cost tokens and lead small models astray.


class Settings(Options):
    passages: int = Field(default=5, ge=1, le=20, title="Passages in a result, at most")
    browse: bool = Field(
        default=True, title="Let it list headings and read pages", description="For documents that have several."
    )


class Search(Arguments):
    query: str = Field(min_length=1, description="A few keywords.")


class Outline(Arguments):
    document: str = Field(default="", description="The file's name.")


class Pages(Arguments):
    pages: str = Field(min_length=1, description="A page, a range such as 3-5, or a heading such as Chapter 3.")
    document: str = Field(default="", description="The file's name. Needed if there are several.")


def _build(options: Settings, supplies: Supplies) -> list[Tool]:
    if not supplies.files:
        return [
            Tool(_NO_DOCUMENTS, Search, lambda _: Result(_NO_DOCUMENTS, is_empty=True), reach=Reach(), is_empty=True)
        ]
    index = Index(supplies)
    documents = index.documents
    topics, whole = one_line("; ".join(map(_topic, documents[:40])), 600), in_full(documents)

    def search(call: Search) -> Result:
        if whole and call.query == _EVERYTHING:
            return whole
        hits = index.search(call.query, options.passages, _CLOSE_TO_BEST)
        if not hits:
            return Result(nothing_found(documents, topics, index.note), is_empty=True)
        hits = without_other_rows(hits, call.query)
        sources = [hit.document.source(hit.passage, hit.passage) for hit in hits]
        return Result(cited(hits, documents, call.query, index.note), sources)

    def hint(task: str) -> str:
        found = whole or search(Search(query=task))
        sentences = [] if found.is_empty else closest_sentences(task, found.text)
        return "\n- ".join(["These parts of the documents may matter:", *sentences]) if sentences else ""

    tools = [
        Tool(
            f"Searches documents by keywords. They cover: {topics}.",
            Search,
            search,
            first_look=lambda task: {"query": task},
            whole={"query": _EVERYTHING} if whole else None,
            hint=hint,
        )
    ]
    if options.browse and any(document.pages > 1 or document.facts["headings"] > 1 for document in documents):
        tools += [
            Tool(
                "Lists a document's headings with their pages.",
                Outline,
                lambda call: browse.headings(documents, call.document),
                name="list_headings",
                title="List headings",
            ),
            Tool(
                "Reads some pages of a document, or all that stands under one heading.",
                Pages,
                lambda call: browse.read(documents, call.document, call.pages),
                name="read_pages",
                title="Read pages",
            ),
        ]
    return tools


def _topic(document: StoredDocument) -> str:
    title = one_line(document.facts["title"], 60)
    return f"{document.file.name} ({title})" if title else document.file.name


def _prepare(file: StoredFile, supplies: Supplies) -> Report:
    [document] = Index(replace(supplies, files=[file])).documents
    sizes = (count(document.facts[f"{noun}s"], noun) for noun in ("page", "heading", "passage"))
    return Report(", ".join(sizes), document.notes)


SEARCH_DOCS = ToolKind(
    id="search_docs",
    title="Search documents",
    summary="Finds passages in your PDF, Word, PowerPoint, Markdown, text and HTML files, with the page of each. "
    "Until you give it files, it searches five samples.",
    build=_build,
    options=Settings,
    touches="files",
    reader=Reader(_prepare, SUFFIXES, samples=_SAMPLES, attach=contents.of_document),
    examples=[
        Example(
            "How deep is the harbour?",
            [ExampleStep("Search for it.", "search_docs", "harbour depth", "The harbour is dredged to 4 metres.")],
            "Answer.",
            "It is 4 metres deep.",
        )
    ],
)
