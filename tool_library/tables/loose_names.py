"""People head columns "Paid?" and "Price (£)", and models write Paid and Price_£ without the quotes."""

import re
from collections.abc import Sequence

from tool_library.tables.catalogue import TableInfo, quoted

_WORD = re.compile(r"[^\W_]+")
_QUOTED = r"""'(?:[^']|'')*+'|"(?:[^"]|"")*+"|`[^`]*`|\[[^\]]*\]"""


def with_exact_names(sql: str, infos: Sequence[TableInfo]) -> str:
    """For a query that has failed. A name is mended only where one column alone has its letters and digits."""
    names: dict[str, set[str]] = {}
    for name in (column.name for table in infos for column in table.columns):
        names.setdefault(_bare(name), set()).add(name)
    tables = {_bare(table.name) for table in infos}
    meant = {bare: name for bare, (name, *others) in names.items() if bare and not others and bare not in tables}
    loose = sorted((name for name in meant.values() if not name.isalnum()), key=len, reverse=True)
    forms = "|".join(f"{re.escape(name)}|{'[ _]?'.join(_WORD.findall(name))}_?" for name in loose)

    def exact(found: re.Match[str]) -> str:
        name = None if found[0].startswith("'") else meant.get(_bare(found[0]))
        return quoted(name) if name else found[0]

    return re.sub(rf"{_QUOTED}|(?<!\w)(?:{forms or '(?!)'})(?![\w(])", exact, sql, flags=re.IGNORECASE)


def _bare(name: str) -> str:
    return "".join(_WORD.findall(name)).casefold()
