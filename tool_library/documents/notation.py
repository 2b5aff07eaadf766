"""Writing an equation on one line, as it would be typed into a calculator."""

import re

_SIMPLE = re.compile(r"[\w.,]+|.|\([^()]*\)")


def grouped(text: str) -> str:
    """In brackets, unless it is one thing. `2a` is two, so that 1/2a is never read as half of a."""
    text = text.strip()
    return text if _SIMPLE.fullmatch(text) and not re.search(r"\d[^\W\d]", text) else f"({text})"


def fraction(above: str, below: str) -> str:
    """`finished` takes the marks at its ends away."""
    return f"\0{grouped(above)}/{grouped(below)}\1"


def finished(text: str) -> str:
    """A fraction that touches a figure or a letter gets brackets, or 2 and 1/2 would read as 21/2."""
    while (changed := re.sub("(\\w?)\0([^\0\1]*)\1(?=([\\w^(\0])?)", _fenced, text)) != text:
        text = changed
    return " ".join(text.replace("\u2061", " ").split())


def _fenced(found: re.Match[str]) -> str:
    if found[1].isdigit() and re.fullmatch(r"\d+/\d+", found[2]):
        return f"{found[1]} {found[2]}"
    return f"{found[1]}({found[2]})" if found[1] or found[3] else found[2]
