"""What a query compares with a date, a time or a duration. SQLite compares any form in silence, letter by letter."""

import fnmatch
import re
from collections.abc import Iterator, Sequence

from engine.tool import ToolError, one_line
from tool_library.tables.catalogue import ColumnInfo, TableInfo
from tool_library.tables.query_notes import Reads
from tool_library.tables.values import DATES, DURATION, NUMBERS, hours

_TOKEN = re.compile(r"'(?:[^']|'')*+'|`[^`]*`|\[[^\]]*\]|--[^\n]*|/\*.*?(?:\*/|\Z)|\b[^\W\d]\w*|\s+", re.DOTALL)
# These match a query's outline, in which a column is @0 and a text is '0'.
_COLUMN = r"(?:[\w@]++\.)?@\d++"
_OPERAND = (
    rf"(?<![\w.@])(?:(?:date|datetime|time|min|max) ?\( ?{_COLUMN} ?\)|strftime ?\( ?'\d+' ?, ?{_COLUMN} ?\)|{_COLUMN})"
)
_VALUE = r"(?:'\d++'|\d++(?:[-/.]\d++)*+)(?! ?[-+*/|])"
_START = r"(?<![-+*/|])(?<![-+*/|] )"
_SIGN = r"[<>]=?+(?!>)|==?|!=|<>"
_FORWARD = re.compile(
    rf"{_START}(?P<operand>{_OPERAND}) ?(?:not )?(?:(?P<sign>{_SIGN}|like|is(?: not)?) ?(?P<value>{_VALUE})"
    rf"|between ?(?:(?P<low>{_VALUE})|.{{1,80}}?) ?\band\b ?(?P<high>{_VALUE})?"
    rf"|in ?\((?P<among>(?: ?{_VALUE} ?,?)++)\))"
)
_BACKWARD = re.compile(
    rf"{_START}(?<![\w@.])(?P<value>{_VALUE}) ?(?P<sign>{_SIGN}) ?(?P<operand>{_OPERAND})(?! ?[-+*/|])"
)
_DATE_ARGUMENT = re.compile(r"\b(?:(?:date|datetime|julianday|unixepoch) ?\(|strftime ?\( ?'\d+' ?,) ?'(\d+)'")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_PARTS = {"%Y": "2026", "%m": "03", "%d": "04", "%H": "09", "%M": "05", "%w": "3", "%Y-%m": "2026-03"}
_PARTS["%Y-%m-%d"] = "2026-03-04"
_MADE_BY = {"date": "2026-03-04", "time": "09:05:00", "datetime": "2026-03-04 09:05:00"}


def check_literals(sql: str, tables: Sequence[TableInfo], reads: Reads) -> str:
    """Refuses a comparison that cannot be right, and returns a warning where it cannot tell."""
    columns = [c for table in tables for c in table.columns if (table.name.casefold(), c.name.casefold()) in reads]
    if not any(column.form or column.kind == DURATION for column in columns):
        return ""
    outline, texts = _outline(sql, columns)
    # A name that the query gives to something else, or that two unlike columns have, may not mean this column.
    renamed = set(re.findall(r"(?:\bas|\)) ?@(\d+)", outline))
    compared, warning = set[str](), ""
    for operand, sign, value in _comparisons(outline):
        number = re.findall(r"@(\d+)", operand)[-1]
        column = columns[int(number)]
        forms = {(bool(c.form), c.kind == DURATION) for c in columns if c.name.casefold() == column.name.casefold()}
        if number in renamed or len(forms) > 1:
            continue
        text = texts[int(value[1:-1])] if value[0] == "'" else None
        written = value if text is None else f"'{one_line(text, 40)}'"
        if column.kind == DURATION and text and (NUMBERS["number"](text) is None or "(" in operand):
            example = hours(text) or 7.5
            raise ToolError(
                f"{column.name} is a number of hours. Compare it with one such as {example}, not {written}."
            )
        subject, form = _form_of(operand, column, texts)
        if form or not column.form:
            compared.add(value)
        if form and text != "" and not (text and _fits(text, sign, form)):
            if text and sign in ("<=", ">") and _shape(form).startswith(_shape(text) + ":"):
                warning = (
                    f"Warning: {written} has no seconds, so that very minute counts as later. Write it as '{form}'."
                )
                continue
            raise ToolError(
                f"{subject} is text such as '{form}'{', with the year first' * bool(_ISO.match(form))}, so comparing "
                f"it with {written} would give a wrong result. Write the value in that form, whole and in quotes."
            )
    dated = next((column for column in columns if _ISO.match(column.form)), None)
    arguments = set(map(int, _DATE_ARGUMENT.findall(outline)))
    for place, text in enumerate(texts) if dated else ():
        if dated and f"'{place}'" not in compared and _is_other_date(text):
            advice = f"{dated.name} is text such as '{dated.form}', with the year first"
            if place in arguments:
                raise ToolError(f"SQLite cannot read '{text}' as a date. {advice}. Write the date in that form.")
            warning = (
                f"Warning: {advice}. If '{text}' is compared with it, this result is wrong: write it in that form."
            )
    return warning


def _outline(sql: str, columns: Sequence[ColumnInfo]) -> tuple[str, list[str]]:
    """The query in lower case with single spaces, and the texts that were taken out of it."""
    places, texts = {column.name.casefold(): place for place, column in enumerate(columns)}, list[str]()

    def plain(found: re.Match[str]) -> str:
        token = found[0]
        if token[0] == "'":
            texts.append(token[1:-1])
            return f"'{len(texts) - 1}'"
        if token.isspace() or token.startswith(("--", "/*")):
            return " "
        name, is_quoted = token.strip("`[]").casefold(), token[0] in "`["
        if name in places and (is_quoted or not sql[found.end() : found.end() + 9].lstrip().startswith("(")):
            return f"@{places[name]}"
        return "name" if is_quoted else name

    return re.sub(" +", " ", _TOKEN.sub(plain, sql.replace("@", "_"))), texts


def _comparisons(outline: str) -> Iterator[tuple[str, str, str]]:
    """Each as an operand, a sign and a value, in that order."""
    for found in _FORWARD.finditer(outline):
        pairs = [(found["sign"], found["value"]), (">=", found["low"]), ("<=", found["high"])]
        pairs += [("=", value) for value in re.findall(_VALUE, found["among"] or "")]
        yield from ((found["operand"], sign, value) for sign, value in pairs if value)
    for found in _BACKWARD.finditer(outline):
        yield found["operand"], found["sign"].translate(str.maketrans("<>", "><")), found["value"]


def _form_of(operand: str, column: ColumnInfo, texts: Sequence[str]) -> tuple[str, str]:
    """The operand as a query writes it, and an example of its values if their form is known."""
    function = operand.partition("(")[0].strip()
    if column.form and function == "strftime":
        parts = texts[int(operand.split("'")[1])]
        return f"strftime('{parts}', {column.name})", _PARTS.get(parts, "")
    if column.form and function in _MADE_BY:
        return f"{function}({column.name})", _MADE_BY[function]
    return column.name, column.form


def _shape(text: str) -> str:
    return re.sub("[0-9]", "0", text)


def _fits(text: str, sign: str, form: str) -> bool:
    own, whole = _shape(text), _shape(form)
    if sign == "like":
        pattern = own.upper().translate(str.maketrans("%_*?[", "*?###"))
        return any(fnmatch.fnmatchcase(shape, pattern) for shape in (whole, whole[:10]))
    if own == whole or (_ISO.fullmatch(text) and _ISO.match(form)):
        return True
    if sign in (">=", "<") and re.match(re.escape(own) + r"\D", whole):  # '2026-03' is where March begins.
        return True
    # More precision does no harm in a range, unless it is all zeros: as text, 09:00 comes before 09:00:00.
    stem = whole[:19]
    if not re.match(re.escape(stem) + r"(?!0)", own):
        return False
    rest = text[len(stem) :]
    is_padding = bool(rest) and not rest.strip("0:.TZ ")
    return "." in whole or sign in ("<=", ">") or (sign in ("<", ">=") and not is_padding)


def _is_other_date(text: str) -> bool:
    return len(text) < 40 and not _ISO.match(text) and any(read(text) for read in DATES.values())
