"""A sum as it was typed, turned into tokens. Whatever could be read in two ways is refused."""

import re
import unicodedata
from dataclasses import dataclass, field

from engine.tool import ToolError
from tool_library.calculator.functions import LIST_FUNCTIONS

_SPELLINGS = str.maketrans(
    {"÷": "/", "∕": "/", "π": " pi ", "√": " sqrt ", "’": "'"}
    | dict.fromkeys("×·⋅∗✕", "*")
    | dict.fromkeys("−–‐‑", "-")
    | dict.fromkeys("\u00a0\u2009\u202f", "\u202f")
    | {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # Full-width forms.
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾", "0123456789+-()")
_CURRENCY = re.compile("[$€£¥₽₹₩₺₴₪]")
_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|log(?:10|2)(?=\s*\()|[^\W\d_]+|\*\*|//|\S")
_GROUPED = r"(?<![\d.,'])[1-9]\d{{0,2}}(?:{0}\d{{3}})+(?!\d|[,']\d)"
_THOUSANDS = re.compile(_GROUPED.format(","))
_YEAR, _PART = r"(?:1[5-9]|2[01])\d\d", r"(?:0?[1-9]|[12]\d|3[01])"
_DATE = re.compile(
    rf"(?<![\d.])(?:{_YEAR}-(?:0[1-9]|1[0-2])-[0-3]?\d|(?!\d\d00/1){_YEAR}/(?:0[1-9]/[0-3]?\d|1[0-2]/[0-3]\d)"
    rf"|{_PART}([-/]){_PART}\1{_YEAR})(?!\d|\.\d)"
)
_UNCLEAR_COMMAS = (
    "It is unclear which commas separate the numbers. Write each number without commas, and its decimals with a point."
)


def tokens_of(expression: str) -> list[str]:
    text = expression.lower().translate(_SPELLINGS).strip().removesuffix("?").strip().strip("=")
    if _DATE.search(text):  # Or it would be two subtractions, or two divisions.
        raise ToolError("That holds a date, and the calculator takes only numbers. Use a tool for dates.")
    if len(currencies := sorted(set(_CURRENCY.findall(text)))) > 1:
        raise ToolError(f"That mixes {' and '.join(currencies)}. Convert to one currency, and leave the signs out.")
    if re.search(r"(?<![\d.])0x[\da-f]", text):
        raise ToolError("The calculator takes only decimal numbers. To multiply, write *.")
    if re.search(r"(?<![\d,])\d{1,3}(?:[ .\u202f]\d{3}){1,9},\d\d?(?!\d)", text) and "(" not in text:
        raise ToolError("Write decimals with a point and no thousands marks, as in 1234.56.")
    if re.search(r"\d%(?:\s+[\d.(]|\()|\s%\s+-[\d.(]|\s%\s*(?:pi|e)\b", text):
        raise ToolError("It is unclear whether % is a percentage or a remainder. Write 15% of 80, or 17 mod 5.")
    text = re.sub(r"\(\s*\[([^\[\]()]*)\]\s*\)", r"(\1)", text).replace("[", "(").replace("]", ")")
    text = _without_commas(_without_spaces(text))
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾]+", lambda raised: f"^({raised[0].translate(_SUPERSCRIPTS)})", text)
    text = re.sub(r"(?<![\d.])(?:(\d+) ?)?([¼-¾⅐-⅞])", _fraction, text)
    return _TOKEN.findall(_CURRENCY.sub(" ", text))


def _fraction(match: re.Match[str]) -> str:
    return f"({match[1] or 0}+{unicodedata.normalize('NFKC', match[2]).replace('⁄', '/')})"


def _without_spaces(text: str) -> str:
    """Spaces and apostrophes as thousands marks."""

    def joined(number: re.Match[str]) -> str:
        groups = re.split(r"\D", number[0])
        if " " in number[0] and len(groups[0]) == 3 and not any(group[0] == "0" for group in groups):
            raise ToolError(f"“{number[0][:30]}” may be one number or several. Remove the spaces, or add + - * or /.")
        return "".join(groups)

    return re.sub(_GROUPED.format("[ \u202f']"), joined, text)


@dataclass
class _Bracket:
    function: str
    commas: list[int] = field(default_factory=list)
    """Where its own commas and semicolons are, and not those of the brackets inside it."""


def _without_commas(text: str) -> str:
    """Takes out the commas that are thousands marks. Inside a function's brackets, they may be separators."""
    numbers = {at: n for n in _THOUSANDS.finditer(text) for at in range(*n.span()) if text[at] == ","}
    brackets = [_Bracket("")]
    still_open = brackets[:]
    for mark in re.finditer(r"(?:(?<![a-z])([a-z]+)\s*)?\(|[),;]", text):
        if mark[0].endswith("("):
            brackets.append(_Bracket(mark[1] or ""))
            still_open.append(brackets[-1])
        elif mark[0] != ")":
            still_open[-1].commas.append(mark.start())
        elif len(still_open) > 1:
            still_open.pop()
    marks = {at for bracket in brackets for at in _thousands_marks(text, bracket, numbers)}
    return "".join(character for at, character in enumerate(text) if at not in marks)


def _thousands_marks(text: str, bracket: _Bracket, numbers: dict[int, re.Match[str]]) -> list[int]:
    possible = [at for at in bracket.commas if at in numbers]
    others = [at for at in bracket.commas if at not in numbers]
    tight = [at for at in others if re.fullmatch(r"\d,\d", text[at - 1 : at + 2])]
    # No number on its own begins with a zero, and in a list of prices each would have its sign.
    is_sure = [",0" in numbers[at][0] or bool(_CURRENCY.match(text[: numbers[at].start()][-1:])) for at in possible]
    if bracket.function in LIST_FUNCTIONS:
        has_semicolons = any(text[at] == ";" for at in others)
        has_zeros = any(re.match(r"0\d", text[at + 1 : at + 3]) for at in tight)
        if tight and (possible or has_zeros or len(tight) < len(others)):
            raise ToolError(_UNCLEAR_COMMAS)
        if possible and not has_semicolons and not (others and any(is_sure)):
            raise ToolError(_UNCLEAR_COMMAS)
    elif bracket.function in ("pow", "log") and possible and not others and not all(is_sure):
        if bracket.function == "log" or len(possible) > 1:
            raise ToolError(_UNCLEAR_COMMAS)
        return []
    return possible
