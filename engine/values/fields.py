"""The values of an agent's inputs and result fields: reading them as people and models write them, and showing them."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Any, TypeVar

from engine.errors import FieldErrors, UserError
from engine.spec import MAX_TEXT, FieldSpec, InputField
from engine.support.text import key_of, one_line, well_formed
from engine.support.validation import choices_hint

Json = dict[str, Any]
F = TypeVar("F", bound=FieldSpec)

_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1", "x", "✓", "on"), True)
_YES_OR_NO |= dict.fromkeys(("no", "n", "false", "0", "off"), False)
_NOTHING = re.compile(
    r"\W*(null|none|n/?a|unknown|not (found|given|stated|known|available|provided|specified))?\W*", re.I
)
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?P<group>[,.])\d{3}((?P=group)\d{3})*(?P<part>(?!(?P=group))[,.]\d+)?")
_MOST_ITEMS = 500
_JSON_TYPES = {"text": "string", "number": "number", "yes_no": "boolean", "date": "string", "choice": "string"}


def named(name: str, fields: Iterable[F]) -> F | None:
    return next((field for field in fields if key_of(field.name) == key_of(name)), None)


def read_inputs(fields: Sequence[InputField], given: Mapping[str, Any]) -> Json:
    """Those that have a value, in the agent's order."""
    values, problems = dict[str, Any](), dict[str, str]()
    for name, value in given.items():
        if (field := named(name, fields)) is None:
            hint = choices_hint(name, [one.name for one in fields]) if fields else "It takes a task alone."
            problems[name] = f"The agent has no input called “{one_line(name, 80)}”. {hint}"
            continue
        try:
            values[field.name] = read(field, value)
        except UserError as error:
            problems[field.name] = str(error)
    for field in fields:
        if field.required and values.get(field.name) is None:
            problems.setdefault(field.name, f"“{field.name}” is needed. Fill it in.")
    if problems:
        raise FieldErrors(problems)
    return {field.name: values[field.name] for field in fields if values.get(field.name) is not None}


def read_result(fields: Sequence[FieldSpec], written: Mapping[str, Any]) -> Json:
    """Every field, with None for one that was not found. The error's words are for the model."""
    given = {field.name: value for name, value in written.items() if (field := named(name, fields))}
    missing = [field.name for field in fields if field.name not in given]
    if missing and (not given or len(given) < len(written)):
        raise UserError(f"It lacks {', '.join(f'“{name}”' for name in missing)}. Write null for what was not found.")
    result, problems = dict[str, Any](), list[str]()
    for field in fields:
        try:
            result[field.name] = None if says_nothing(field, given.get(field.name)) else read(field, given[field.name])
        except UserError as error:
            problems.append(str(error))
    if problems:
        raise UserError(" ".join(problems))
    return result


def says_nothing(field: FieldSpec, value: Any) -> bool:
    is_choice = isinstance(value, str) and value.casefold() in map(str.casefold, field.choices)
    return value is None or (isinstance(value, str) and not is_choice and bool(_NOTHING.fullmatch(value[:100])))


def read(field: FieldSpec, value: Any) -> Any:
    """None for an empty one."""
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    if not field.many:
        return _one(field, value)
    items = value if isinstance(value, list) else _split(field, value) if isinstance(value, str) else [value]
    if len(items) > _MOST_ITEMS:
        raise UserError(f"“{field.name}” has {len(items):,} values, and the most is {_MOST_ITEMS}.")
    return [_one(field, item) for item in items if item is not None and str(item).strip()]


def shown(value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(map(shown, value))
    return "" if value is None else ("Yes" if value else "No") if isinstance(value, bool) else str(value)


def wants(field: FieldSpec) -> str:
    """What it takes, in words."""
    one = {"text": "text", "number": "a number", "yes_no": "true or false", "date": "a date, as YYYY-MM-DD"}.get(
        field.type, f"one of: {', '.join(field.choices)}"
    )
    return f"a list, each {one}" if field.many else one


def schema_of(field: FieldSpec) -> Json:
    schema: Json = {"type": _JSON_TYPES[field.type]}
    schema |= {"enum": list(field.choices)} if field.type == "choice" else {}
    schema |= {"format": "date"} if field.type == "date" else {}
    return {"type": "array", "items": schema} if field.many else schema


def result_schema(fields: Sequence[FieldSpec], describe: Callable[[FieldSpec], str]) -> Json:
    each = {one.name: {"anyOf": [schema_of(one), {"type": "null"}], "description": describe(one)} for one in fields}
    return {"type": "object", "properties": each, "required": list(each), "additionalProperties": False}


def _split(field: FieldSpec, text: str) -> list[str]:
    with suppress(ValueError, RecursionError):
        if isinstance(listed := json.loads(text), list):
            return listed
    is_plain = field.type == "choice" and not any("," in choice for choice in field.choices)
    return re.split(r"[;,\n]" if is_plain else r"[;\n]", text)


def _one(field: FieldSpec, value: Any) -> Any:
    if field.type == "text":
        return _text(field, value)
    found = None
    if isinstance(value, str | int | float):
        text = " ".join(unicodedata.normalize("NFKC", str(value)[:200]).split())
        found = _READERS[field.type](field, text)
    if found is None:
        takes = "yes or no" if field.type == "yes_no" else wants(field.model_copy(update={"many": False}))
        raise UserError(f"“{field.name}” takes {takes}, and “{one_line(well_formed(shown(value)), 60)}” does not fit.")
    return found


def _text(field: FieldSpec, value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if len(text) > MAX_TEXT:
        raise UserError(f"“{field.name}” has {len(text):,} characters, and the most is {MAX_TEXT:,}. Shorten it.")
    return well_formed(text).replace("\0", "").strip()


def _number(field: FieldSpec, text: str) -> int | float | None:
    kept = (sign for sign in text.replace("−", "-") if sign not in " '’" and unicodedata.category(sign) != "Sc")
    text = "".join(kept).removeprefix("+")
    if grouped := _GROUPED.fullmatch(text):
        has_one_sign = not grouped["part"] and text.count(grouped["group"]) == 1
        if has_one_sign and grouped["group"] == ",":
            either = f"{text.replace(',', '')} or {text.replace(',', '.')}"
            raise UserError(f"“{field.name}” is {text}, which could be {either}. Write whichever you mean.")
        text = text if has_one_sign else text.replace(grouped["group"], "")
    if not re.fullmatch(r"-?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", text, re.I | re.ASCII):
        return None
    if re.fullmatch(r"-?\d+", text):
        return int(text)
    number = float(text.replace(",", "."))
    return (int(number) if number.is_integer() and abs(number) < 1e15 else number) if math.isfinite(number) else None


def _date(field: FieldSpec, text: str) -> str | None:
    with suppress(ValueError):
        if iso := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)([T ]\d\d?:\d\d.*)?", text):
            return date(*map(int, iso.groups()[:3])).isoformat()
        if figures := re.fullmatch(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})", text):
            first, second, year = int(figures[1]), int(figures[3]), int(figures[4])
            if figures[2] != "." and first != second and max(first, second) <= 12:
                either = f"{date(year, second, first)} or {date(year, first, second)}"
                raise UserError(f"“{field.name}” is {text}, which could be {either}. Write whichever you mean.")
            return (date(year, first, second) if second > 12 else date(year, second, first)).isoformat()
    words = " ".join(re.sub(r"(?<=\d)(st|nd|rd|th)\b|[,.-]|\bof\b", " ", text).split())
    for form in ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"):
        with suppress(ValueError):
            return datetime.strptime(words, form).date().isoformat()  # noqa: DTZ007
    return None


def _choice(field: FieldSpec, text: str) -> str | None:
    alike = [one for one in field.choices if one.casefold() == text.casefold()]
    alike = alike or [one for one in field.choices if key_of(one) == key_of(text)]
    return alike[0] if len(alike) == 1 else None


_READERS: dict[str, Callable[[FieldSpec, str], Any]] = {
    "number": _number,
    "yes_no": lambda _, text: _YES_OR_NO.get(text.casefold()),
    "date": _date,
    "choice": _choice,
}
