"""An answer as HTML that can fetch nothing and run nothing."""

import itertools
import re
from collections.abc import Collection, Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from engine.support.web_addresses import comparable
from engine.tool import Table

# Not 1,200, which some write for 1.2, nor 007.
_FIGURE = re.compile(r"-?((0|[1-9]\d{0,14})(\.\d+)?|[1-9]\d{0,2}((,\d{3})+\.\d+|(,\d{3}){2,4}))", re.ASCII)
_LITERAL = re.compile(r"!\[[^\]\n]{0,500}\]\([^)\n]{0,2000}\)|(?<=[\d)])\*{1,2}(?=[\d(])")


def _keep_as_typed(state: StateInline, silent: bool) -> bool:
    """Images, which a browser would fetch, and the stars in 2*3*4, which are not emphasis."""
    found = _LITERAL.match(state.src, state.pos, state.posMax)
    if found:
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)


class _SafeMarkdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("http://", "https://", "mailto:"))


_MARKDOWN = _SafeMarkdown("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"])
_MARKDOWN.disable(["image", "reference"])
_MARKDOWN.inline.ruler.before("emphasis", "as_typed", _keep_as_typed)


def unmarked(text: str) -> str:
    """For a place that shows plain text: without headings' signs, fences and bold."""
    return re.sub(r"(?m)^#+ |```\w*|(?<![\d)])\*\*|\*\*(?![\d(])", "", text)


def to_html(text: str, known: Collection[str] = ()) -> str:
    """A link shows its whole address, which could carry private text, unless that is among the `known` ones."""
    if re.fullmatch(r"\s*\d+[.)]\s*", text):  # "42." is an answer, not an empty list.
        return f"<p>{text.strip()}</p>"
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        token.children = token.children and list(_with_addresses(token.children, known))
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return str(html).replace("<a href=", '<a target="_blank" rel="noopener noreferrer" href=')


def tables_in(text: str) -> list[Table]:
    """A cell that holds a plain figure becomes a number."""
    tables: list[list[list[str]]] = []
    for before, token in itertools.pairwise(_MARKDOWN.parse(text) if "|" in text else ()):
        if token.type == "thead_open":
            tables.append([])
        elif token.type == "tr_open":
            tables[-1].append([])
        elif before.type in ("th_open", "td_open"):
            tables[-1][-1].append("".join(child.content for child in token.children or ()))
    return [Table(columns=names, rows=[list(map(_cell, row)) for row in rows]) for names, *rows in tables]


def _cell(text: str) -> str | int | float | None:
    return float(text.replace(",", "")) if _FIGURE.fullmatch(text) else text


def _with_addresses(tokens: Sequence[Token], known: Collection[str]) -> Iterator[Token]:
    address, words = "", ""
    for token in tokens:
        yield token
        words += token.content
        if token.type == "link_open":
            address, words = str(token.attrs["href"]), ""
        elif token.type == "link_close" and not (_is_among(address, known) or _is_among(address, {comparable(words)})):
            yield Token("text", "", 0, content=f" ({address})")


def _is_among(address: str, shown: Collection[str]) -> bool:
    readable = _MARKDOWN.normalizeLinkText(address)
    return comparable(address) in shown or (
        _MARKDOWN.normalizeLink(readable) == address and comparable(readable) in shown
    )
