"""Finding the source files, and the outside libraries, that some of Loopglass's modules need."""

import ast
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[2]
_OURS = ("engine", "tool_library")
_CATALOGUES = ("engine.strategies", "tool_library")  # Each would bring all its entries with it.
# An exported script has its prices written in, and searches by keyword alone.
_NEVER_CALLED = {"genai_prices", "numpy"}
_DISTRIBUTIONS = {
    "dateutil": "python-dateutil",
    "docx": "python-docx",
    "yaml": "pyyaml",
    "PIL": "pillow",
    "pydantic_core": "pydantic",
}


def needed_by(modules: Iterable[str]) -> tuple[dict[str, str], list[str]]:
    """Each file's text under its path, with those of `modules` first, and the names to give pip."""
    queue, files, libraries = list(modules), dict[str, str](), set[str]()
    for module in queue:
        top, stem = module.partition(".")[0], module.replace(".", "/")
        path = next((p for p in (f"{stem}.py", f"{stem}/__init__.py") if (_ROOT / p).is_file()), None)
        if top == "zoneinfo":
            libraries.add("tzdata")
        if top not in _OURS:
            libraries |= {_DISTRIBUTIONS.get(top, top.replace("_", "-"))} if _is_installed_by_pip(top) else set()
        elif path and path not in files and module not in _CATALOGUES and (_ROOT / path).name in _names_in(path):
            files[path] = (_ROOT / path).read_text(encoding="utf-8")
            queue += _imports(ast.parse(files[path]))
    return files, sorted(libraries)


def _names_in(path: str) -> list[str]:
    """On a disk that ignores letter case, the class `Tool` would otherwise pass for a file."""
    return [file.name for file in (_ROOT / path).parent.iterdir()]


def _is_installed_by_pip(name: str) -> bool:
    return name not in sys.stdlib_module_names and name not in _NEVER_CALLED


def _imports(node: ast.AST) -> Iterator[str]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from (alias.name for alias in child.names)
        elif isinstance(child, ast.ImportFrom) and child.module:
            yield from (child.module, *(f"{child.module}.{alias.name}" for alias in child.names))
        elif not (isinstance(child, ast.If) and getattr(child.test, "id", "") == "TYPE_CHECKING"):
            yield from _imports(child)
