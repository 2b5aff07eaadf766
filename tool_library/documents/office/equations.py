"""An equation in Office's notation, written on one line."""

from typing import Any

from tool_library.documents.notation import finished, fraction, grouped

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_DELETED = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}del"


def equation(element: Any) -> str:
    return finished(_written(element))


def _written(element: Any) -> str:
    name = element.tag.removeprefix(M)
    if name == "t":
        return str(element.text or "")
    if name.endswith("Pr") or element.tag == _DELETED:
        return ""
    parts = [(child.tag.removeprefix(M), _written(child)) for child in element]
    part, each = dict(parts), [text for kind, text in parts if kind in ("e", "mr", "oMath")]

    def setting(option: str, usual: str) -> str:
        found = element.find(f"{M}{name}Pr/{M}{option}")
        return usual if found is None else str(found.get(f"{M}val", ""))

    base = part.get("e", "")
    scripts = "".join(f"{sign}{grouped(part[kind])}" for sign, kind in (("_", "sub"), ("^", "sup")) if part.get(kind))
    match name:
        case "f" if setting("type", "") == "noBar":
            return f"{part.get('num', '')} choose {part.get('den', '')}"
        case "f":
            return fraction(part.get("num", ""), part.get("den", ""))
        case "sSup" | "sSub" | "sSubSup":
            return f"{grouped(base)}{scripts} "
        case "sPre":
            return f"{scripts} {base}"
        case "rad":
            return f"({base})^(1/{grouped(part['deg'])})" if part.get("deg") else f"sqrt({base})"
        case "nary":
            return f"{setting('chr', '∫')}{scripts} {grouped(base)}"
        case "d":
            return f"{setting('begChr', '(')}{setting('sepChr', '|').join(each)}{setting('endChr', ')')}"
        case "func":
            return f"{part.get('fName', '').strip()}{base if base.startswith('(') else f'({base})'}"
        case "limLow" | "limUpp":
            return f"{base}{'_' if name == 'limLow' else '^'}{grouped(part.get('lim', ''))} "
        case "acc":
            return f"{grouped(base)}{setting('chr', chr(0x302))}"
        case "bar":
            return f"bar({base})"
        case "mr":
            return ", ".join(each)
        case "m" | "eqArr" | "oMathPara":
            return "; ".join(each)
    return "".join(text for _, text in parts)
