"""Reads the text protocol as models really write it: numbered, in bold, fenced, on one line, or running on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from engine.protocols.base import Reading, RequestedCall
from engine.support.text import paragraphs

_LABEL = re.compile(
    r"^[ \t>#*_`-]{0,12}(?P<label>thought|action[ _]input|action|observation|final[ _]answer|answer)"
    r"[ \t]{0,3}\d{0,4}[*_]{0,2}[ \t]{0,3}[:：](?:[*_]{1,2}(?=\s))?"
    r"|^[ \t*`]{0,12}(?=finish\[)",
    re.IGNORECASE | re.MULTILINE,
)
_LABEL_IN_A_LINE = re.compile(
    r"(?<=\S)[ \t]{1,3}[*_]{0,2}(?P<label>Thought|Action[ _]Input|Action|Observation|Final[ _]Answer|Answer)"
    r"[ \t]{0,3}\d{0,4}[*_]{0,2}[:：](?:[*_]{1,2}(?=\s))?"
)
_CALL = re.compile(r"[\s*`]{0,40}(?P<name>\w[\w./ -]{0,80}?)[ *`]{0,4}(?P<bracket>[\[(])")
_BETWEEN_CALLS = re.compile(r"[ \t*`]{0,8}(?:[,;][ \t]{0,3}(?:and |then )?|and |then |\n)")
_FENCE = re.compile(r"\A\s*```[\w-]*[ \t]*\n|\n[ \t]*```\s*\Z")
_NO_TOOL = {"", "none", "n/a", "null", "no action", "nothing"}
_FINISH = {"finish", "final answer"}
_QUOTES = {'"': '"', "'": "'", "“": "”", "`": "`"}
_MARKS = {"[": re.compile(r'[][]|"'), "(": re.compile(r'[()"]')}
_MOST_READ = 1_000  # Labels, and calls. A model that writes more is stuck in a loop.
_MOST_IN_A_LINE = 20


@dataclass(frozen=True)
class _Section:
    label: str
    start: int
    body_start: int
    body: str


def parse(text: str) -> Reading:
    """A reading with neither wishes nor an answer means that the text holds neither."""
    text = text.replace("\r\n", "\n")
    text = _FENCE.sub("", text) if _FENCE.match(text) else text
    sections = _sections(text)
    thoughts: list[str] = []
    requested_calls: list[RequestedCall] = []
    for index, section in enumerate(sections):
        if requested_calls and section.label not in ("action", "action input"):
            # Anything after an Action was written without its result, and so is made up.
            return Reading(paragraphs(*thoughts), requested_calls, kept=text[: section.start].rstrip())
        if section.label == "thought":
            thoughts.append(_unfenced(section.body))
        elif section.label in ("answer", "final answer"):
            return Reading(paragraphs(*thoughts), answer=text[section.body_start :].strip())
        elif section.label == "action":
            following = sections[index + 1 : index + 2]
            given = following[0].body if following and following[0].label == "action input" else None
            for requested, place in _wishes(section.body, given):
                if len(requested_calls) == _MOST_READ:
                    return Reading(paragraphs(*thoughts), requested_calls)
                if requested.name.lower() not in _FINISH:
                    requested_calls.append(requested)
                elif requested_calls:
                    cut = text.index(_unfenced(section.body), section.body_start) + place if place else section.start
                    return Reading(paragraphs(*thoughts), requested_calls, kept=text[:cut].rstrip())
                else:
                    return Reading(paragraphs(*thoughts), answer=str(requested.arguments))
    return Reading(paragraphs(*thoughts), requested_calls)


def _sections(text: str) -> list[_Section]:
    labels = list(islice(_labels(text), _MOST_READ))
    starts = [*(label.start() for label in labels), len(text)]
    sections = [_Section("thought", 0, 0, text[: starts[0]])]
    for label, end in zip(labels, starts[1:], strict=True):
        sections.append(_Section(_name(label), label.start(), label.end(), text[label.end() : end]))
    return sections


def _name(label: re.Match[str]) -> str:
    return (label["label"] or "action").lower().replace("_", " ")


def _labels(text: str) -> Iterator[re.Match[str]]:
    """Those that start a line, and between them, those of a model that runs its lines together."""
    current: re.Match[str] | None = None
    for following in [*islice(_LABEL.finditer(text), _MOST_READ), None]:
        end = following.start() if following else len(text)
        for label in islice(_LABEL_IN_A_LINE.finditer(text, current.end() if current else 0, end), _MOST_IN_A_LINE):
            if _starts_a_section(label, current, following, text[label.end() : end]):
                yield (current := label)
        if following:
            yield (current := following)


def _starts_a_section(
    label: re.Match[str], current: re.Match[str] | None, following: re.Match[str] | None, rest: str
) -> bool:
    """False where a thought or an argument only mentions the label."""
    name, inside, then = _name(label), _name(current) if current else "thought", _name(following) if following else ""
    before = label.string[current.end() if current else 0 : label.start()]
    if inside == "action":
        call = _CALL.match(before)
        return _closing(before, call.end(), call["bracket"]) is not None if call else name == "action input"
    if inside == "action input":
        return name == "observation"
    if inside != "thought" or then == "action" or name in ("thought", "action input", "observation"):
        return False
    ends_a_sentence = before.endswith(tuple(".!?。"))
    if name != "action":
        return not then and ends_a_sentence and current is not None
    if then == "action input" or re.match(r"\s*[\w.-]+\s+Action[ _]Input", rest):
        return True
    call = _CALL.match(rest)
    end = _closing(rest, call.end(), call["bracket"]) if call else None
    if end is None:
        return False
    after = rest[end + 1 :]
    is_last = not after.partition("\n")[0].strip(" \t*`.") or _LABEL_IN_A_LINE.match(rest, end + 1)
    separator = _BETWEEN_CALLS.match(after)
    has_another = separator and _CALL.match(after, separator.end())
    return bool(is_last or has_another) and (ends_a_sentence or then in ("", "observation"))


def _wishes(body: str, given_input: str | None) -> list[tuple[RequestedCall, int]]:
    """Each with where it starts, once the body's fence is off."""
    body = _unfenced(body)
    requested_calls: list[tuple[RequestedCall, int]] = []
    position = 0
    while (call := _CALL.match(body, position)) and len(requested_calls) < _MOST_READ:
        end = _closing(body, call.end(), call["bracket"])
        if end is None:
            break  # Half a call never runs.
        requested_calls.append((RequestedCall(call["name"], _unquoted(body[call.end() : end]), bare=True), position))
        separator = _BETWEEN_CALLS.match(body, end + 1)
        if not separator:
            break
        position = separator.end()
    if call or requested_calls:
        return [(requested, place) for requested, place in requested_calls if requested.name.lower() not in _NO_TOOL]
    name = body.split("\n", 1)[0].strip(" \t\r*`'\"[].")
    if name.lower() in _NO_TOOL or len(name.split()) > 3:
        return []
    return [(RequestedCall(name, _unquoted(_unfenced(given_input or "")), bare=True), 0)]


def _closing(body: str, start: int, opening: str) -> int | None:
    """Where the bracket closes. If those inside do not pair up, the last one is taken."""
    closing = "]" if opening == "[" else ")"
    depth, inside_quotes, quotes_count = 1, False, body.startswith(('"', "{"), start)
    for mark in _MARKS[opening].finditer(body, start):
        if mark[0] == '"':
            inside_quotes = quotes_count and not inside_quotes
            continue
        depth += 1 if mark[0] == opening else -1
        if depth <= 0 and not inside_quotes:
            return mark.start()
    last = body.rfind(closing, start)
    return last if last >= 0 and not body[last + 1 :].strip(" \t\r\n*`.") else None


def _unfenced(text: str) -> str:
    text = text.strip()
    if text.startswith("```") or text.count("```") == 1:
        text = re.sub(r"\A```[\w-]*[ \t]*\n|\s?```[\w-]*\Z", "", text)
    return text.strip()


def _unquoted(text: str) -> str:
    text = text.strip()
    if len(text) > 1 and _QUOTES.get(text[0]) == text[-1] and text[-1] not in text[1:-1]:
        return text[1:-1]
    return text
