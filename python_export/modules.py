"""Reading one of Loopglass's source files: what it defines, and what each definition refers to."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
_OURS = ("engine", "python_export", "tool_library")
_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Ref(NamedTuple):
    """A name at the top of a module. With no name, the module itself."""

    module: str
    name: str = ""

    @property
    def is_ours(self) -> bool:
        return self.module.partition(".")[0] in _OURS


@dataclass(frozen=True)
class Use:
    ref: Ref
    node: ast.expr
    hidden: frozenset[str]
    """The local names there. What it refers to cannot take one of them."""
    at_load: bool
    """It is needed as the file is loaded, so its definition has to come first."""


class Module:
    def __init__(self, name: str, path: Path) -> None:
        self.name, self.lines = name, path.read_bytes().splitlines()
        tree = ast.parse(path.read_bytes())
        self.statements = [statement for statement in tree.body if _is_code(statement)]
        self._imported = {alias: ref for node in ast.walk(tree) for alias, ref in imports_in(node)}
        self._defined = {name for statement in self.statements for name in names_of(statement)}

    def defining(self, name: str) -> list[ast.stmt]:
        """A statement that defines nothing comes with everything, since it is there for its effect."""
        return [statement for statement in self.statements if name in (names_of(statement) or [name])]

    def resolve(self, name: str) -> Ref | None:
        """Follows a name through any imports, to where it is defined. None for one of Python's own."""
        if name in self._defined:
            return Ref(self.name, name)
        ref = self._imported.get(name)
        if not (ref and ref.is_ours and ref.name):
            return ref
        return module(ref.module).resolve(ref.name) or Ref(f"{ref.module}.{ref.name}")

    def uses(self, node: ast.AST, hidden: frozenset[str] = frozenset(), at_load: bool = True) -> Iterator[Use]:
        holder = node.value if isinstance(node, ast.Attribute) else node
        if isinstance(node, ast.expr) and isinstance(holder, ast.Name):
            ref = None if holder.id in hidden else self.resolve(holder.id)
            if ref and ref.is_ours and not ref.name and isinstance(node, ast.Attribute):
                ref, holder = module(ref.module).resolve(node.attr), node
            yield from [Use(ref, holder, hidden, at_load)] if ref else []
            return
        is_scope = isinstance(node, _Function | _Comprehension)
        inner = hidden | set(_bound_in(node)) if is_scope else hidden
        for field, value in ast.iter_fields(node):
            is_later = field == "body" and isinstance(node, _Function)
            is_hint = field == "returns" or (field == "annotation" and isinstance(node, ast.arg))
            if field == "target" and isinstance(node, ast.AnnAssign) and node.col_offset:
                continue  # A field of a class.
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    scope = inner if is_later or isinstance(node, _Comprehension) else hidden
                    yield from self.uses(child, scope, at_load and not (is_later or is_hint))


@cache
def module(name: str) -> Module:
    stem = ROOT / name.replace(".", "/")
    return Module(name, stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py"))


def defined_in(package: str, name: str) -> Ref | None:
    """Where in a package's files this name is defined."""
    for path in sorted((ROOT / package.replace(".", "/")).rglob("*.py")):
        dotted = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        if name.encode() in path.read_bytes() and any(name in names_of(one) for one in module(dotted).statements):
            return Ref(dotted, name)
    return None


def names_of(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [statement.name]
    targets: list[ast.expr] = [statement.target] if isinstance(statement, ast.AnnAssign | ast.AugAssign) else []
    targets += statement.targets if isinstance(statement, ast.Assign) else []
    return [node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)]


def imports_in(node: ast.AST) -> list[tuple[str, Ref]]:
    if isinstance(node, ast.Import):
        return [(alias.asname or alias.name.partition(".")[0], Ref(alias.name)) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [(alias.asname or alias.name, Ref(str(node.module), alias.name)) for alias in node.names]
    return []


def _is_code(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return not (is_text or isinstance(statement, ast.Import | ast.ImportFrom | ast.If))


def _bound_in(scope: ast.AST) -> Iterator[str]:
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ExceptHandler | ast.MatchAs) and node.name:
            yield node.name
        yield from (alias for alias, ref in imports_in(node) if not ref.is_ours)
        if not isinstance(node, _Function | _Comprehension):
            yield from _bound_in(node)
        elif isinstance(node, _Comprehension):
            yield from (one.target.id for one in ast.walk(node) if isinstance(one, ast.NamedExpr))
