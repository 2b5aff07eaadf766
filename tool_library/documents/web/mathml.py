"""An equation in MathML, written on one line."""

from typing import Any

from tool_library.documents.notation import finished, fraction, grouped

_SCRIPTS = {"msup": "^", "mover": "^", "msub": "_", "munder": "_", "msubsup": "_^", "munderover": "_^"}


def formula(math: Any) -> str:
    return finished(_written(math, 0))


def _written(element: Any, depth: int) -> str:
    if element.tag in ("annotation", "annotation-xml", "mphantom") or depth > 100:
        return ""
    parts = [_written(child, depth + 1) for child in element]
    match element.tag, parts:
        case "mfrac", [above, below]:
            return fraction(above, below)
        case "mroot", [base, degree]:
            return f"({base})^(1/{grouped(degree)})"
        case "msqrt", _:
            return f"sqrt({''.join(parts)})"
        case "mfenced", _:
            return f"({', '.join(parts)})"
        case "mtr" | "mtable", _:
            return (", " if element.tag == "mtr" else "; ").join(parts)
        case tag, [base, *scripts] if tag in _SCRIPTS:
            return (
                grouped(base)
                + "".join(f"{sign}{grouped(text)}" for sign, text in zip(_SCRIPTS[tag], scripts, strict=False))
                + " "
            )
    return (element.text or "").strip().replace("\u2062", "*").replace("\u2061", " ") + "".join(parts)
