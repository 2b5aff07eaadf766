"""Raised, lowered and struck-out text. Readers mark it, and it is put into words once the whole document is known."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Literal, NamedTuple

Style = Literal["", "raised", "lowered", "struck"]
Run = tuple[str, Style]

# Unicode keeps these code points for a program's own use.
_OPENERS: dict[Style, str] = {"raised": "\ufdd0", "lowered": "\ufdd1", "struck": "\ufdd2"}
_CLOSER = "\ufdd3"
_MARKS = re.compile("[\ufdd0-\ufdd3]")
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TYPED_RAISED = re.compile(rf"(?:(?<=[\d%])|^)[⁻⁺]?[{_SUPERSCRIPTS}]+", re.MULTILINE)
_TYPED_FRACTION = re.compile(r"(?<=\d)(?=[¼½¾⅐-⅞])")
_FRACTION = re.compile("\ufdd0(\\d+)\ufdd3[/⁄]\ufdd1?(\\d+)\ufdd3?")
_MARKED = re.compile("([\ufdd0-\ufdd2])([^\ufdd0-\ufdd3]*)\ufdd3")
_NOTE_MARK = re.compile(r"\(?(?:\d{1,3}|[a-z]|[ivx]{1,5}|[*†‡§¶]{1,3})\)?")
_NOTE_START = re.compile("(?m)^\\s*\ufdd0([^\ufdd0-\ufdd3]{1,6})\ufdd3\\s*(\\S.*)")
_TAKES_A_POWER = re.compile(r"(?:(?<![^\W\d])(?:[kcdmµμn]?m|ft|yd|mi|[кcсдм]?м|[^\W\d_])|[\d/] ?in)$")
_SMALL_NUMBER = re.compile(r"(?<![\d.,$€£¥₹])(?<![$€£¥₹] )(?:\d\d?|\d\.\d+)$")
_ENDINGS = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|[ºª®™©°]|TM|SM", re.IGNORECASE)
_LONGEST_STRUCK = 200  # A longer one could be cut in two, and its second half read as live text.
_LONGEST_NOTE = 300


class Note(NamedTuple):
    text: str
    """Empty if the page has several with one mark."""
    where: str = ""
    """Empty if it is on the same page as its mark, or with the same table."""


NoteFor = Callable[[str], Note | None]


def marked(text: str, style: Style) -> str:
    core = text.strip()
    if not (style and core):
        return text
    start = len(text) - len(text.lstrip())
    return f"{text[:start]}{_OPENERS[style]}{unmarked(core)}{_CLOSER}{text[start + len(core) :]}"


def joined(runs: Iterable[Run]) -> str:
    return "".join(
        marked("".join(text for text, _ in alike), style) for style, alike in groupby(runs, key=lambda run: run[1])
    )


def unmarked(text: str) -> str:
    return _MARKS.sub("", text)


def without_raised(text: str) -> str:
    return _MARKED.sub(lambda found: "" if found[1] == _OPENERS["raised"] else found[2], text)


def notes_in(text: str) -> dict[str, str]:
    """The footnotes that begin in this text, by their marks."""
    if text.isascii():
        return {}
    return {mark.strip("()"): unmarked(note) for mark, note in _NOTE_START.findall(_with_typed(text))}


def marks_in(text: str) -> set[str]:
    """Those that may point to a footnote."""
    raised = () if text.isascii() else re.findall("(?<=.)\ufdd0([^\ufdd3]*)\ufdd3", _with_typed(text))
    return {mark.strip("() ") for marks in raised for mark in marks.split(",")}


def in_words(text: str, note_for: NoteFor) -> str:
    """`note_for` gives the footnote with a mark, if there is one."""
    if text.isascii():
        return text
    text = re.sub("\ufdd3(\\s*)\ufdd2(?=.)", _across_struck, _TYPED_FRACTION.sub(" ", _with_typed(text)))
    text = _FRACTION.sub(lambda found: f"{' ' * text[: found.start()][-1:].isdigit()}{found[1]}/{found[2]}", text)

    def worded(found: re.Match[str]) -> str:
        before, after = unmarked(text[max(0, found.start() - 12) : found.start()]), text[found.end() : found.end() + 1]
        if found[1] == _OPENERS["raised"]:
            words = _raised(found[2], before.rpartition("\n")[2], note_for)
        elif found[1] == _OPENERS["lowered"]:
            return f"_{found[2]}" if before[-1:].isdigit() else found[2]
        elif len(found[2]) > _LONGEST_STRUCK:
            words = "[struck-out text left out]"
        else:
            words = f"{' ' * before[-1:].isalnum()}[struck out: {found[2]}]"
        return f"{words} " if after.isalnum() and words != found[2] else words

    return unmarked(_MARKED.sub(worded, text))


def _with_typed(text: str) -> str:
    return _TYPED_RAISED.sub(lambda found: marked(unicodedata.normalize("NFKC", found[0]), "raised"), text)


def _across_struck(found: re.Match[str]) -> str:
    """Words that were struck out one by one are one stretch."""
    opener = max(found.string.rfind(mark, max(0, found.start() - 500), found.start()) for mark in _OPENERS.values())
    return found[1] if found.string[opener] == _OPENERS["struck"] else found[0]


def _raised(raised: str, before: str, note_for: NoteFor) -> str:
    raised = raised.replace("−", "-").replace("–", "-")
    marks = [mark.strip() for mark in raised.split(",")]
    if _ENDINGS.fullmatch(raised):
        return raised
    if raised.startswith("["):
        return f" {raised}"
    notes = {mark.strip("()"): note_for(mark.strip("()")) for mark in marks}
    # A note that is pages away does not show that this is its mark.
    is_noted = any(note and not note.where for note in notes.values())
    if re.fullmatch(r"\d\d", raised) and re.search(r"[$€£]\d+[.,]?$", before) and not is_noted:
        return f" [raised {raised}: cents, or a note]"
    if not all(map(_NOTE_MARK.fullmatch, marks)):
        if not before[-1:].strip():
            return raised
        return f"^{raised}" if re.fullmatch(r"[-+]?[\w.]+", raised) else f"^({raised})"
    if not before.strip():
        return f"Note {raised.strip('()')}:"
    if raised.isalnum() and _TAKES_A_POWER.search(before):
        return f"^{raised}"
    if raised.isalnum() and (_SMALL_NUMBER.search(before) or before.endswith(")")):
        is_ten = bool(re.search(r"(?<![\d.])10$", before))
        if not is_noted or re.search(r"[×x*·] ?10$", before):
            return f"^{raised}" if is_ten else f"^{raised} [a power, or {_told(raised, notes[raised])}]"
        if is_ten:
            return f"^{raised} [a power, or note {raised}]"
    told = [_told(*pair) for pair in notes.items()] if any(notes.values()) else [f"note {raised.strip('()')}"]
    return " " * (before[-1] != " ") + " ".join(f"[{one}]" for one in told)


def _told(mark: str, note: Note | None) -> str:
    text, where = note or Note("")
    return f"note {mark}{where and f', {where}'}{f': {text}' if 0 < len(text) <= _LONGEST_NOTE else ''}"
