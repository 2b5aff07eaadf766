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
from tool_library.documents import browse
from tool_library.documents.read import SUFFIXES
from tool_library.documents.stored import StoredDocument
from tool_library.search.index import Index
from tool_library.search.results import cited, nothing_found, without_other_rows

# Each line of these is a fact that stands alone. A few bare ones serve a small model best.
FACT_SHEETS = tuple(
    f"sample-{name}.md" for name in ("cafe-menu", "handbook", "nobel-physics", "planets", "share-prices")
)

_NO_DOCUMENTS = "There are no documents to search. Use another tool, or say that you do not have the information."

_WITH_SEVERAL_PASSAGES = [
    Example(
        "How many guests can I bring on board?",
        [
            ExampleStep(
                "I need to look up guests.",
                "search_docs",
                "guests on board",
                "Part 2: Boats: A boat is 9 metres long. Up to 6 guests may come on board. [rules.pdf, page 2]\n\n"
                "Part 4: Club: Guests pay 3 euros at the door, and leave by 22:00. [rules.pdf, page 5]",
            )
        ],
        "The first passage says up to 6 guests, so I can answer.",
        "You can bring up to 6 guests.",
    ),
    Example(
        "When are fees due?",
        [
            ExampleStep(
                "I need to look up fees.",
                "search_docs",
                "fees due",
                "Part 4: Club: The fee is 90 euros a year. [rules.pdf, page 5]\n\n"
                "Part 5: Paying: Fees are due on 1 May. Late payers lose their key. [rules.pdf, page 6]",
            )
        ],
        "The second passage says 1 May, so I can answer.",
        "Fees are due on 1 May.",
    ),
]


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
    facts = all(file.is_sample and file.name in FACT_SHEETS for file in supplies.files)
    index = Index(supplies, by_meaning=not facts)
    documents = index.documents
    topics = one_line("; ".join(d.facts["title"] if facts else _topic(d) for d in documents[:40]), 600)

    def search(call: Search) -> Result:
        # Weak matches cost tokens and lead small models astray.
        hits = index.search(call.query, *((min(options.passages, 3), 0.8) if facts else (options.passages, 0.3)))
        if not hits:
            return Result(nothing_found(documents, topics, index.note), is_empty=True)
        hits = without_other_rows(hits, call.query)
        text = "\n".join(hit.passage.text for hit in hits) if facts else cited(hits, documents, call.query, index.note)
        return Result(text, [hit.document.source(hit.passage, hit.passage) for hit in hits])

    description = f"Searches {'sample ' * facts}documents by keywords. They cover: {topics}."
    tools = [Tool(description, Search, search, examples=() if facts else _WITH_SEVERAL_PASSAGES)]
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
    reader=Reader(_prepare, SUFFIXES, samples=FACT_SHEETS),
    examples=[
        Example(
            "How much larger is Lake Orl than Lake Esk?",
            [
                ExampleStep("I need to look up both lakes.", "search_docs", "Orl Esk area", "Esk: 18 ha.\nOrl: 61 ha."),
                ExampleStep("I found 61 and 18. I need to calculate 61 - 18.", "calculator", "61 - 18", "43"),
            ],
            "The result is 43, so I can answer.",
            "It is 43 ha larger.",
        ),
        Example(
            "What would 4 weeks at a mooring cost?",
            [
                ExampleStep("I need to look up moorings.", "search_docs", "mooring", "A mooring is 85 euros a week."),
                ExampleStep("I found 85. I need to calculate 4 * 85.", "calculator", "4 * 85", "340"),
            ],
            "The result is 340, so I can answer.",
            "They would cost 340 euros.",
        ),
        Example(
            "Where was Jan Varn born?",
            [
                ExampleStep(
                    "I need to look up Jan Varn.",
                    "search_docs",
                    "Jan Varn born",
                    "Jan Varn was born on 1762-08-30 in Tessel and died on 1820-01-05.",
                )
            ],
            "I found the place, Tessel, so I can answer.",
            "In Tessel.",
        ),
        Example(
            "How much does a ferry ticket cost?",
            [
                ExampleStep(
                    "I need to look up the ferry.", "search_docs", "ferry ticket", "It is 7.20 and lasts 2 days."
                )
            ],
            "I found the cost, 7.20, so I can answer.",
            "A ferry ticket costs 7.20.",
        ),
        Example(
            "By what percent did the toll change over the last year?",
            [
                ExampleStep(
                    "I need to look up the toll.", "search_docs", "toll", "It is 92 today and was 81 a year ago."
                ),
                ExampleStep(
                    "I found 92 and 81. I need to calculate the percent change.",
                    "calculator",
                    "(92 - 81) / 81 * 100",
                    "13.58024691",
                ),
            ],
            "The result is 13.58024691, so I can answer.",
            "The toll rose by 13.6%.",
        ),
        Example(
            "Summarise chapter 7.",
            [
                ExampleStep(
                    "I need to read chapter 7.",
                    "read_pages",
                    "Chapter 7",
                    "# Chapter 7: Locks\nBoats wait on the left.\nA lock opens from 8 to 18 and costs 4 euros.",
                )
            ],
            "I have read it, so I can answer.",
            "Chapter 7 is about locks. Boats wait on the left, and a lock opens from 8 to 18 and costs 4 euros.",
        ),
    ],
)
