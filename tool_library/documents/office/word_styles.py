"""What a Word file's styles and lists say of a paragraph or a run."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from tool_library.documents.numerals import numeral
from tool_library.documents.office.parts import number_in

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
OFF = ("0", "false", "off")
_FIRSTS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalZero": "01"}
_FIRSTS |= {"russianLower": "а", "russianUpper": "А"}
_FIRSTS |= dict.fromkeys(
    ["chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCountingThousand"], "一"
)

Settings = dict[str, str]


def value(element: Any, *path: str) -> str | None:
    found = None if element is None else element.find("/".join(f"{W}{name}" for name in path))
    return None if found is None else str(found.get(f"{W}val", "on"))


class Styles:
    def __init__(self, parts: Sequence[Any]) -> None:
        self._styles = {style.get(f"{W}styleId"): style for part in parts for style in part.findall(f"{W}style")}
        self._inherited = cache(self._of_style)

    def of_paragraph(self, paragraph: Any) -> Settings:
        own = _settings(paragraph.find(f"{W}pPr"))
        return self._inherited(own.get("pStyle"), "pPr") | own

    def of_run(self, run: Any, paragraph: Settings) -> Settings:
        own = _settings(run.find(f"{W}rPr"))
        return self._inherited(paragraph.get("pStyle"), "rPr") | self._inherited(own.get("rStyle"), "rPr") | own

    def has_header_row(self, table: Any) -> bool:
        """Whether its style sets the first row apart."""
        style, look = self._styles.get(value(table, "tblPr", "tblStyle")), table.find(f"{W}tblPr/{W}tblLook")
        is_used = look is None or look.get(f"{W}firstRow", "on") not in OFF
        return is_used and style is not None and style.find(f"{W}tblStylePr[@{W}type='firstRow']") is not None

    def _of_style(self, id: str | None, kind: str) -> Settings:
        chain: list[Any] = []
        while (style := self._styles.get(id)) is not None and id and style not in chain:
            chain, id = [style, *chain], value(style, "basedOn")
        settings: Settings = {}
        for style in chain:
            named = re.fullmatch(r"heading ([1-9])", (value(style, "name") or "").lower())
            settings |= _settings(style.find(f"{W}{kind}")) | ({"outlineLvl": str(int(named[1]) - 1)} if named else {})
        return settings | ({"name": (value(chain[-1], "name") or "").lower()} if chain else {})


def _settings(properties: Any) -> Settings:
    if properties is None:
        return {}
    items = (item for child in properties for item in (child if child.tag == f"{W}numPr" else [child]))
    return {
        item.tag.removeprefix(W): item.get(f"{W}{'fill' if item.tag == f'{W}shd' else 'val'}", "on") for item in items
    }


class Numbering:
    """Word stores no clause's number. It counts them as it goes, and so does this."""

    def __init__(self, parts: Sequence[Any]) -> None:
        self._lists = {item.get(f"{W}numId"): item for part in parts for item in part.findall(f"{W}num")}
        self._kinds = {
            item.get(f"{W}abstractNumId"): item for part in parts for item in part.findall(f"{W}abstractNum")
        }
        self._by_style = {value(kind, "styleLink"): kind for kind in self._kinds.values()}
        self._counts: dict[Any, dict[int, int]] = defaultdict(dict)
        self._restarted: set[tuple[str, int]] = set()

    def next(self, paragraph: Settings) -> tuple[str, int] | None:
        """The paragraph's marker and its depth, if it is in a list."""
        if (id := paragraph.get("numId", "0")) == "0":
            return None
        own, kind = self._lists.get(id), self._kinds.get(value(self._lists.get(id), "abstractNumId"))
        if own is None or kind is None:
            return "-", 0
        kind = self._by_style.get(value(kind, "numStyleLink") or "", kind)
        levels = {number_in(level.get(f"{W}ilvl")): level for level in (*kind.iter(f"{W}lvl"), *own.iter(f"{W}lvl"))}
        styled = (at for at, level in levels.items() if value(level, "pStyle") == paragraph.get("pStyle", ""))
        depth = min(max(number_in(paragraph.get("ilvl"), next(styled, 0)), 0), 8)
        level, counts = levels.get(depth), self._counts[kind]
        restart = value(own.find(f"{W}lvlOverride[@{W}ilvl='{depth}']"), "startOverride")
        starts = {at: number_in(value(levels.get(at), "start"), 1) for at in range(9)}
        if restart and (id, depth) not in self._restarted:
            self._restarted.add((id, depth))
            counts[depth] = number_in(restart, 1)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else starts[depth]
        for at in range(9):
            if at < depth:
                counts.setdefault(at, starts[at])
            elif at > depth and depth < number_in(value(levels.get(at), "lvlRestart"), at):
                counts.pop(at, None)
        if level is None or value(level, "numFmt") == "bullet":
            return "-", depth

        def counted(found: re.Match[str]) -> str:
            at, is_legal = int(found[1]) - 1, value(level, "isLgl") not in (None, *OFF)
            way = value(levels.get(at), "numFmt") or ""
            return (
                "" if way == "none" else numeral(counts.get(at, starts[at]), "1" if is_legal else _FIRSTS.get(way, "1"))
            )

        return re.sub(r"%([1-9])", counted, value(level, "lvlText") or f"%{depth + 1}.").strip(), depth
