"""A text as words, marks and values."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from engine.analysis.grading import values
from engine.analysis.grading.text import plain, without_citations
from engine.analysis.grading.values import Token

Tokens = Sequence[Token]

_CJK = r"\u3040-\u30ff\u4e00-\u9fff"  # Chinese and Japanese put no spaces between words.
_WORD = re.compile(
    rf"\d{{1,9}}(?:\.\d{{1,9}}){{2,9}}|[a-zA-Z]\d{{1,9}}(?:\.\d{{1,9}}){{1,9}}"
    rf"|(?:[^\W_{_CJK}]|[\u0300-\u036f\u0900-\u0963])+(?:\+\+|#(?!\w))?|ではない|ではありません|じゃない|[{_CJK}]"
)
_CONTRACTIONS = re.compile(r"\b(?:(can)(?:'t|not)|(won't)|([a-z]{2,6}(?=n')|is|are|was|were|does|did|do)n'?t)\b", re.I)
_VALUES = (values.DATE, values.read_date), (values.TIME, values.read_time), (values.NUMBER, values.read_number)
_SYNONYMS = {"non": "not", "&": "and"}
_UNSEEN = frozenset("\"'“”„«»{}")
_NOT_BEFORE_ONE = frozenset(["no", "the", "this", "that", "which", "any", "each", "every", "other", "right"])
LINKS = frozenset(["is", "was", "are", "were", "be", "equals", "of", "at", ":", "="])
"""What a value follows when it is the point of its sentence."""

NOTHING = Token("mark", "", "\n")
"""What lies beyond either end of a text."""


def at(tokens: Tokens, index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


@lru_cache(maxsize=16)
def tokens_of(text: str, with_citations: bool = True) -> Tokens:
    text = _CONTRACTIONS.sub(lambda match: f"{match[1] or match[3] or 'will'} not", plain(text))
    scanned = [t for t in scan(text if with_citations else without_citations(text)) if t.key not in _UNSEEN]
    return tuple(_in_context(list(_with_bracketed_negatives(scanned))))


def scan(text: str) -> Iterator[Token]:
    index = 0
    while index < len(text):
        if text[index] == " ":
            index += 1
            continue
        token = _value(text, index)
        if token is None:
            word = _WORD.match(text, index)
            written = word[0] if word else text[index]
            token = Token("word" if word else "mark", written, written.casefold())
        index += len(token.text)
        yield token


def _value(text: str, index: int) -> Token | None:
    if text[index].isdigit() and re.fullmatch("[A-Z]-", text[max(0, index - 2) : index]):  # A code, as in A-17.
        return None
    return next((read(match) for pattern, read in _VALUES if (match := pattern.match(text, index))), None)


def _with_bracketed_negatives(tokens: Tokens) -> Iterator[Token]:
    """Accounts write -3.25 as (3.25). Prose uses the same brackets for an aside."""
    index = 0
    while index < len(tokens):
        token, number, before = tokens[index], at(tokens, index + 1), at(tokens, index - 1)
        is_amount = number.kind == "number" and not number.is_spelled and not re.search("[a-z]{3}$", number.text)
        if token.key == "(" and is_amount and at(tokens, index + 2).key == ")" and number.readings[0] > 0:
            negative = replace(values.negated(number), text=f"({number.text})")
            if not index or before.key in LINKS | {"$", "€", "£"}:
                yield negative
                index += 3
                continue
            if before.readings[:1] != number.readings[:1] and not re.fullmatch(r"[12]\d{3}", number.text):
                yield token
                yield replace(negative, readings=number.readings + negative.readings, is_sure=False)
                index += 2
                continue
        yield token
        index += 1


def _in_context(tokens: Tokens) -> Iterator[Token]:
    for index, token in enumerate(tokens):
        before, after = at(tokens, index - 1), at(tokens, index + 1)
        is_between = token.key == "and" and at(tokens, index - 2).key == "between"
        if token.key == "-" and before.kind == after.kind == "word" and not _is_letter_range(before, after):
            yield replace(token, key="‐")
        elif before.readings and after.readings and (token.key in ("-", "—", "~", "through") or is_between):
            yield replace(token, key="to")
        elif token.key == "at" and (before.kind, after.kind) == ("date", "time"):
            yield replace(token, key=",")
        elif token.text.casefold() == "one" and (before.key in _NOT_BEFORE_ONE or after.key == "of"):
            yield Token("word", token.text, "one")
        else:
            yield replace(token, key=_SYNONYMS[token.key]) if token.key in _SYNONYMS else token


def _is_letter_range(one: Token, other: Token) -> bool:
    return len(one.text) == len(other.text) == 1
