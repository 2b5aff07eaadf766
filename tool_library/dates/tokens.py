"""A query as tokens. A word or a sign that is not listed here is refused, since it may reverse the meaning.

Each kind of token is one character, so that the form of a whole query can be matched by a regular expression:

    D date      T time      N now       P month of a year   Z zone      W weekday's name
    A amount    U unit      k weekday   h how long          x weekends left out     c both ends counted
    + plus      - minus     ~ a dash, which may be a minus or a range
    a after     b before    l later     g ago       f from      s since     t to
    B between   & and       i in        w when      @ at        q what      . a word that changes nothing
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Any

from engine.tool import ToolError
from tool_library.dates import literals, zones
from tool_library.dates.wording import WEEKDAYS, refusal


@dataclass(frozen=True)
class Token:
    kind: str
    text: str
    value: Any = None


_WORDS = {
    "N": "(?:right )?now|currently|current|present|at the moment",
    "k": "day of (?:the )?week|weekday|day name",
    "x": "(?:excluding|without|not counting|not including|except|skipping) (?:the )?weekends",
    "c": "inclusive(?:ly)?|(?:including|counting) both(?: ends| days| dates)?",
    "h": "how (?:long|old|many|much|far)|apart|away|age|old|born|birth ?date|date of birth"
    "|difference|diff|duration|gap|span",
    "+": "plus|add|adding",
    "-": "minus|less|subtract|subtracting|take away",
    "a": "after|following|later than|added to",
    "b": "before|prior to|earlier than|preceding|in advance of|subtracted from",
    "l": "later|hence|ahead|forward|in the future",
    "g": "ago|earlier|back|prior|in the past",
    "f": "(?:starting |counting )?from|starting|start(?: date| time)?",
    "s": "since",
    "t": "(?:up )?(?:to|until)|till|til|through|thru|into|ending|end(?: date| time)?",
    "B": "between",
    "&": "and",
    "i": "in",
    "w": "when|if",
    "@": "at|as of",
    "q": "what(?:'?s)?|which",
    ".": "date and time|time and date|time ?zone"
    "|(?:left|remaining|remain|to go)(?= (?:until|till|to|before|between|from))"
    "|(?:passed|elapsed)(?= (?:since|between|from))|elapsed time|(?:number|count) of(?= [a-z])|work out|it'?s|'s"
    "|date|time|day|is|it|the|an?|of|on|was|were|will|be|would|are|am|there|do|does|did|has|have|had|been|falls?|fell"
    "|i|me|you|he|she|someone|person|can|please|tell|give|find|calculate|compute|count|get|show|convert|total|exactly"
    "|for|then|query|lie",
}
_SIGNS = {"t": "->|=>|→|\\.\\.", "+": r"\+", "~": "-", "@": "@", ".": r"""[,;:?"'`()\[\]]|\.(?!\d)|[!=](?=[ ?]*$)"""}
_SPELLINGS = str.maketrans(
    dict.fromkeys("−–—‐‑", "-")
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("“”", '"')
    | {"_": " "}
    | {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # Full-width forms.
)
_RELATIVE_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_PLACEHOLDER = re.compile(
    r"(?<!THE )(?<!WHAT )(?<!'S )(?<!CURRENT )\bDATE\d?\b(?![ :(\"']*\d)|\b(?:CITY(?<!YORK CITY)|HH:MM|YYYY-MM-DD)\b"
    r"|(?i:\bn (?:working )?days\b|(?<=\bof )date(?=\W*$))"
)
_LONGEST_PLACE = 4  # In words.

_Rule = tuple[str, str, Callable[[re.Match[str], datetime], Any]]
_LITERALS: list[_Rule] = [
    ("D", literals.NUMERIC_DATE, lambda match, _: literals.read_numeric_date(match[0])),
    ("D", literals.NAMED_DATE, lambda match, _: literals.read_named_date(match[0])),
    ("D", rf"(?:{'|'.join(_RELATIVE_DAYS)})\b", lambda match, now: now.date() + timedelta(_RELATIVE_DAYS[match[0]])),
    ("P", literals.MONTH_OF_YEAR, lambda match, _: literals.read_month(match[0])),
    ("T", r"(?:12 )?(?:noon|midday)\b", lambda *_: time(12)),
    ("T", r"(?:12 )?midnight\b|24:00(?![:\d])", lambda *_: time(0)),
    ("T", literals.TIME, lambda match, _: literals.read_time(match)),
    ("Z", literals.OFFSET, lambda match, _: literals.read_offset(match)),
    ("Z", r"(?:here|my (?:local )?time|local time(?! in))\b", lambda _, now: local_zone(now)),
    (".", r"local(?= time in)", lambda *_: None),
    ("k", r"(?<=\d )(?<![+-] )a weekday(?=\W*$)", lambda *_: None),
    ("A", literals.AMOUNT, lambda match, _: literals.read_amount(match)),
    ("A", r"(?<=the )(day|week|month|year)(?= (?:after|before) )", lambda match, _: literals.Amount(1, match[1])),
    ("A", r"^(day|week|month|year)(?= (?:after|before) )", lambda match, _: literals.Amount(1, match[1])),
    ("W", literals.WEEKDAY, lambda match, _: [name[:3].lower() for name in WEEKDAYS].index(match[0][:3])),
    ("U", rf"(?!day\b|weekday\b|[a-z]\b){literals.UNIT}", lambda match, _: literals.read_unit(match[0])),
]
_RULES = [(kind, re.compile(pattern), read) for kind, pattern, read in _LITERALS]
_VOCABULARY = [(kind, re.compile(rf"(?:{words})\b")) for kind, words in _WORDS.items()]
_VOCABULARY += [(kind, re.compile(signs)) for kind, signs in _SIGNS.items()]


def local_zone(now: datetime) -> zones.Zone:
    here = zones.zone_at(now.utcoffset() or timedelta())
    return zones.Zone(f"this computer's time zone ({here.label})", now.tzinfo or here.rules)


def tokens_of(query: str, now: datetime) -> list[Token]:
    if placeholder := _PLACEHOLDER.search(query):
        raise _placeholder(placeholder[0])
    tokens = list(_scan(_plain(query), now))
    if opening := re.match("[.qhk]+(?=[-+~t])", shape_of(tokens)):  # As in "date + 3 days".
        for token in tokens[: opening.end()]:
            if "date" in token.text or (token.text == "time" and tokens[opening.end()].kind != "t"):
                raise _placeholder(token.text)
    return tokens


def _placeholder(text: str) -> ToolError:
    return refusal(f"“{text}” is only a placeholder. Put the real value in its place.")


def shape_of(tokens: list[Token]) -> str:
    return "".join(token.kind for token in tokens)


def _plain(query: str) -> str:
    text = unicodedata.normalize("NFD", query.translate(_SPELLINGS).lower())
    text = " ".join(re.sub("[\u0300-\u036f]", "", text).split())
    # The T, the Z and the offset of an ISO 8601 timestamp.
    text = re.sub(r"(?<=\d)t(\d\d:[\d:.]{2,15})(?:z\b|([+-]\d\d:?\d\d)\b)", r" \1 utc\2", text)
    text = re.sub(r"(?<=\d)t(?=\d)", " ", text)
    if re.search(r"(?:-|minus|less|subtract) ?[(\[][^)\]]*(?:[+-] ?\d+ ?[a-z]|plus|minus)", text):
        raise refusal("A sum in brackets could not be read. Give each amount its own + or -.")
    return text


def _scan(text: str, now: datetime) -> Iterator[Token]:
    at = 0
    while at < len(text):
        if text[at] == " ":
            at += 1
            continue
        token = _literal(text, at, now) or _place(text, at) or _word(text, at)
        at += len(token.text)
        yield token


def _literal(text: str, at: int, now: datetime) -> Token | None:
    for kind, pattern, read in _RULES:
        if match := pattern.match(text, at):
            return Token(kind, match[0], read(match, now))
    return None


def _place(text: str, at: int) -> Token | None:
    """A zone, with the country that may follow it."""
    if not (name := _place_name(text, at)):
        return None
    zone, end = zones.zone_named(name), at + len(name)
    while (gap := re.compile(",? ").match(text, end)) and zones.lies_in(zone, more := _place_name(text, gap.end())):
        end = gap.end() + len(more)
    return Token("Z", text[at:end], zone)


def _place_name(text: str, at: int) -> str:
    ends = [word.end() for word in re.finditer(r"[a-z/]+", text[at : at + 40])][:_LONGEST_PLACE]
    return next((name for end in reversed(ends) if zones.is_place(name := text[at : at + end])), "")


def _word(text: str, at: int) -> Token:
    found = [Token(kind, match[0]) for kind, pattern in _VOCABULARY if (match := pattern.match(text, at))]
    if found:
        return max(found, key=lambda token: len(token.text))
    unknown = re.findall(r"\w[\w/:.-]*\w|.", text[at:])[0][:40]
    if unknown[0].isdigit() or re.fullmatch(literals.MONTH_OF_YEAR, f"{unknown} 2000"):
        raise refusal(f"“{unknown}” could not be read. Give each date in full, with its year, and each amount a unit.")
    if text.endswith(" in ", 0, at):
        raise refusal(f"No date or known time zone is called “{unknown}”. For a place, try a large city near it.")
    raise refusal(f"“{unknown}” is no word, sign or time zone that this tool knows, so nothing was worked out.")
