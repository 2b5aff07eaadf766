"""Copying some definitions, and all that they refer to, out of their modules and into one file."""

import ast
import builtins
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby

from python_export.modules import Ref, Use, imports_in, module

PARTS = "python_export.parts"
_FILLED_IN = f"{PARTS}.filled_in"
_DISTRIBUTIONS = {"dateutil": "python-dateutil", "pydantic_core": "pydantic", "zoneinfo": "tzdata"}

Statement = tuple[str, ast.stmt]
"""With its module's name."""


class Linker:
    """A definition keeps its name, unless another has that already. It then gets its module's as a prefix."""

    def __init__(self, wanted: Sequence[Ref], taken: Iterable[str]) -> None:
        self._uses: dict[Statement, list[Use]] = {}
        self._written: set[Statement] = set()
        self._names: dict[Ref, str] = {}
        found = list(wanted)
        for ref in found:
            for statement in (one for one in self._defining(ref) if one not in self._uses):
                self._uses[statement] = list(module(ref.module).uses(statement[1]))
                found += [use.ref for use in self._uses[statement]]
        self.refs = list(dict.fromkeys(found))
        self._name_all(wanted, {*taken, *vars(builtins)})

    def needs(self, name: str) -> bool:
        """Whether any code reads this value, which the export fills in."""
        return Ref(_FILLED_IN, name) in self.refs

    def libraries(self) -> list[str]:
        """The names to give pip."""
        inside = [ref for _, statement in self._uses for node in ast.walk(statement) for _, ref in imports_in(node)]
        tops = {ref.module.partition(".")[0] for ref in [*self.refs, *inside] if not ref.is_ours}
        needed = (top for top in tops if top in _DISTRIBUTIONS or top not in sys.stdlib_module_names)
        return sorted({_DISTRIBUTIONS.get(top, top.replace("_", "-")) for top in needed})

    def imports(self) -> list[str]:
        outside = sorted((ref for ref in self.refs if not ref.is_ours), key=lambda ref: (bool(ref.name), ref))
        lines = [f"import {ref.module}" for ref in outside if not ref.name]
        for name, refs in groupby((ref for ref in outside if ref.name), key=lambda ref: ref.module):
            named = (ref.name + f" as {self._names[ref]}" * (self._names[ref] != ref.name) for ref in refs)
            lines.append(f"from {name} import {', '.join(named)}")
        return sorted(lines, key=lambda line: re.split("[ .]", line)[1] not in sys.stdlib_module_names)

    def take(self, refs: Iterable[Ref], gap: str = "\n\n\n") -> str:
        """The code of those not taken yet, each module's in its own order."""
        statements = list(dict.fromkeys(statement for ref in refs for statement in self._defining(ref)))
        modules = [name for name, _ in statements]
        statements.sort(key=lambda one: (modules.index(one[0]), one[1].lineno))
        text, last_was_short = "", False
        for statement in (one for wanted in statements for one in self._in_order(wanted)):
            is_short = not isinstance(statement[1], ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
            text += ("\n" if is_short and last_was_short else gap) + self._code(statement)
            last_was_short = is_short
        return text.strip()

    def _defining(self, ref: Ref) -> list[Statement]:
        is_copied = ref.is_ours and ref.module != _FILLED_IN
        return [(ref.module, statement) for statement in module(ref.module).defining(ref.name)] if is_copied else []

    def _in_order(self, statement: Statement) -> Iterator[Statement]:
        if statement in self._written:
            return
        self._written.add(statement)
        for use in (use for use in self._uses[statement] if use.at_load):
            earlier = (
                one for one in self._defining(use.ref) if one[0] != statement[0] or one[1].lineno < use.node.lineno
            )
            yield from (one for needed in earlier for one in self._in_order(needed))
        yield statement

    def _name_all(self, wanted: Sequence[Ref], taken: set[str]) -> None:
        hidden: dict[Ref, set[str]] = defaultdict(set)
        for use in (use for uses in self._uses.values() for use in uses):
            hidden[use.ref] |= use.hidden
        for ref in sorted(self.refs, key=lambda ref: (bool(ref.name), ref not in wanted, PARTS not in ref.module)):
            name = ref.name or ref.module.partition(".")[0]
            prefixed = f"{ref.module.rpartition('.')[2]}_{name.strip('_')}"
            others = (f"{prefixed}{number or ''}" for number in count())
            keeps = ref in wanted or not ref.name or ref.module == _FILLED_IN or name not in taken | hidden[ref]
            self._names[ref] = name if keeps else next(one for one in others if one not in taken | hidden[ref])
            taken.add(self._names[ref])

    def _code(self, statement: Statement) -> str:
        name, node = statement
        lines: list[bytes | None] = [*module(name).lines]
        edits = [(use.node, self._names.get(use.ref)) for use in self._uses[statement]]
        for at, new in sorted(edits, key=lambda edit: (edit[0].lineno, -edit[0].col_offset)):
            if new and new != (old := ast.unparse(at)):
                line = lines[at.lineno - 1] or b""
                assert line[at.col_offset : at.end_col_offset] == old.encode(), f"{name}, line {at.lineno}"
                lines[at.lineno - 1] = line[: at.col_offset] + new.encode() + line[at.end_col_offset :]
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            heading, new = lines[node.lineno - 1] or b"", self._names[Ref(name, node.name)]
            lines[node.lineno - 1] = heading.replace(f" {node.name}".encode(), f" {new}".encode(), 1)
        for inner in (one for one in ast.walk(node) if isinstance(one, ast.stmt)):
            if any(ref.is_ours for _, ref in imports_in(inner)):
                lines[inner.lineno - 1 : inner.end_lineno] = [None] * (int(inner.end_lineno or 0) - inner.lineno + 1)
        first = min(one.lineno for one in [node, *getattr(node, "decorator_list", [])]) - 1
        while first and (lines[first - 1] or b"").startswith(b"#"):
            first -= 1
        return b"\n".join(line for line in lines[first : node.end_lineno] if line is not None).decode()
