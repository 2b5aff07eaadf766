"""A lesson's words as HTML. They stay text, and each term explains itself on hover or focus."""

import re
from functools import cache
from html import escape

from engine.support.folders import CONTENT
from engine.support.safe_yaml import read_yaml

_VERDICTS = {True: ("right", "✓ Yes."), False: ("wrong", "✕ Not quite."), None: ("void", "This try does not count.")}


def heading(title: str) -> str:
    return f'<h1 class="lesson-title" tabindex="-1">{escape(title)}</h1>'


def explained(text: str, question: str = "") -> str:
    """Only a term's first use is marked."""
    unmarked = {term.lower(): meaning for term, meaning in _terms().items()}

    def mark(piece: str) -> str:
        meaning = unmarked.pop(piece.lower(), None) or unmarked.pop(piece.lower().removesuffix("s"), None)
        return f'<dfn tabindex="0" data-means="{escape(meaning)}">{escape(piece)}</dfn>' if meaning else escape(piece)

    terms = re.compile(rf"\b((?:{'|'.join(sorted(unmarked, key=len, reverse=True))})s?)\b", re.IGNORECASE)
    paragraphs = "".join(f"<p>{''.join(map(mark, terms.split(line)))}</p>" for line in text.splitlines() if line)
    return f'<div class="prose">{paragraphs}{f"<p><b>{escape(question)}</b></p>" * bool(question)}</div>'


def verdict(is_right: bool | None, why: str) -> str:
    look, word = _VERDICTS[is_right]
    return f'<p class="verdict {look}" role="status"><b>{word}</b> {escape(why)}</p>'


def whole() -> str:
    return "".join(f"<p><b>{escape(term)}.</b> {escape(meaning)}</p>" for term, meaning in _terms().items())


@cache
def _terms() -> dict[str, str]:
    return dict(read_yaml((CONTENT / "glossary.yaml").read_bytes()))
