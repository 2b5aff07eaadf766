"""What a page's own styles hide, strike out, raise or lower. Only rules for one class, id or tag are followed."""

import re
from typing import Any, Literal

Look = Literal["", "hidden", "struck", "raised", "lowered"]

_BY_TAG: dict[str, Look] = {"sup": "raised", "sub": "lowered", "del": "struck", "s": "struck", "strike": "struck"}
_DECLARATION = re.compile(
    r"(?<![\w-])(display|visibility|opacity|color|font-size|text-decoration(?:-line)?|vertical-align|list-style(?:-type)?)\s*:\s*([^;!]*)"
)
_SELECTOR = re.compile(r"\w*[.#][\w-]+|\w+")
_FIRSTS = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"}
_FIRSTS |= {"lower-roman": "i", "upper-roman": "I"}


class Looks:
    def __init__(self, page: Any) -> None:
        self._rules: dict[str, dict[str, str]] = {}
        self._shown_later: set[str] = set()
        backgrounds = "//link|//*[@bgcolor or @background or contains(@style, 'background')]"
        self._is_white = not page.xpath(f"{backgrounds}|//style[contains(., 'background')]")
        for sheet in page.xpath("//style[not(@media='print')]/text()"):
            self._read(re.sub(r"/\*.*?(?:\*/|\Z)", "", sheet, flags=re.DOTALL))

    def of(self, element: Any) -> Look:
        if not (element.attrib or self._rules):
            return _BY_TAG.get(element.tag, "")
        declared = self._declared(element)
        is_gone = declared.get("display") == "none" or declared.get("visibility") in ("hidden", "collapse")
        if is_gone or element.get("hidden") is not None or declared.get("opacity") == "0":
            return "hidden"
        is_white = self._is_white and declared.get("color") in ("white", "#fff", "#ffffff")
        if (is_white or declared.get("font-size") in ("0", "0px", "0pt")) and not len(element):
            return "hidden"
        if "line-through" in declared.get("text-decoration", "") + declared.get("text-decoration-line", ""):
            return "struck"
        align = declared.get("vertical-align")
        return "raised" if align == "super" else "lowered" if align == "sub" else _BY_TAG.get(element.tag, "")

    def counting(self, listing: Any) -> str:
        """How a numbered list writes one."""
        declared = self._declared(listing)
        return _FIRSTS.get(declared.get("list-style-type") or declared.get("list-style", "")) or str(
            listing.get("type", "1")
        )

    def _declared(self, element: Any) -> dict[str, str]:
        names = [*(f".{name}" for name in element.get("class", "").split()), f"#{element.get('id')}"]
        declared: dict[str, str] = {}
        for selector in (element.tag, *names, *(f"{element.tag}{name}" for name in names)):
            declared |= self._rules.get(selector, {})
        if self._shown_later.intersection([element.tag, *names]):
            declared = {
                name: value for name, value in declared.items() if name not in ("display", "visibility", "opacity")
            }
        return declared | _declarations(element.get("style", ""))

    def _read(self, sheet: str) -> None:
        opened: list[str] = []
        for found in re.finditer(r"([^{}]*+)([{}]|\Z)", sheet):
            if found[2] == "{":
                opened.append(found[1].rpartition(";")[2])
            elif opened:
                selectors, declared = opened.pop(), _declarations(found[1])
                shows = any(
                    declared.get(name, off) != off
                    for name, off in (("display", "none"), ("visibility", "hidden"), ("opacity", "0"))
                )
                for selector in map(str.strip, selectors.split(",")):
                    if _SELECTOR.fullmatch(selector) and not opened:
                        self._rules[selector] = self._rules.get(selector, {}) | declared
                    elif shows and selector:  # A tab or a menu, which a press or a wider screen opens.
                        self._shown_later.update(re.findall(r"^\w+|[.#][\w-]+", selector.split()[-1]))


def _declarations(text: str) -> dict[str, str]:
    return {name: value.strip() for name, value in _DECLARATION.findall(text.lower())}
