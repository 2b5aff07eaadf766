"""An agent's tools in a script: each one's function, bound to its settings and its files."""

import json
import sys
from dataclasses import replace
from typing import Any

from engine.errors import UserError
from engine.inventory.inventory import Inventory, file_choice
from engine.spec import PinnedFile, ToolUse
from engine.tool import StoredFile, Supplies, ToolError, ToolKind
from engine.tools.build import options_of
from engine.tools.toolbox import ReadyTool
from python_export import documents
from python_export.draft import Draft
from python_export.linker import PARTS
from python_export.literals import Called, Name
from python_export.modules import Ref, defined_in
from tool_library import files, lookup_table, python_function
from tool_library.tables.load import tables_of

_LEFT_OUT = {
    "calculator": "The calculator's rarer functions and notations.",
    "search_docs": "The finer points of Loopglass's search. The script searches by keyword, and knows English endings.",
    "run_sql": "Most of Loopglass's warnings about a doubtful query.",
    "chart": "Drawing a chart. The model gets its rows.",
    "fetch_page": "Reading a PDF on the web, and clearing a page of its menus.",
}


def function_of(
    tool: ReadyTool, uses: list[ToolUse], others: list[ReadyTool], inventory: Inventory, draft: Draft
) -> Name | Called:
    """`others` are all the tools that its entry gives."""
    use = uses[tool.info.entry or 0]
    kind = inventory.kinds[use.use]
    options, sources = options_of(use, kind), [one for one in uses if one.use == kind.files_of] or [use]
    pinned = [file for one in sources for file in file_choice(one).files if isinstance(file, PinnedFile)]
    supplies = replace(
        inventory.supplies(), files=list({one.name: inventory.blobs.file(one) for one in pinned}.values())
    )
    if tool.tool.is_empty:
        return draft.bound(draft.code("has_no_files"), "This tool has no files. Use another.")
    settings = _settings(kind.id, options, tool, supplies, draft)
    if settings is None:
        packed = {file.name: draft.pack("file", file.path.read_bytes()) for file in supplies.files}
        given = options.model_dump(mode="json", exclude_defaults=True)
        return draft.bound(draft.code("library_tool"), draft.copy(_place_of(kind)), others.index(tool), given, packed)
    draft.notes += [_LEFT_OUT[kind.id]] if kind.id in _LEFT_OUT else []
    plain = defined_in(f"{PARTS}.tools", tool.kind)
    assert plain, tool.kind
    return draft.bound(draft.copy(plain), *settings)


def _settings(kind: str, options: Any, tool: ReadyTool, supplies: Supplies, draft: Draft) -> list[Any] | None:
    """What its plain function takes before the model's arguments. None if it has no such function."""
    match kind:
        case "calculator" | "dates" | "web_search":
            return []
        case "search_docs":
            return [draft.pack("documents", documents.prepared(supplies)), options.passages]
        case "run_sql" | "chart":
            packed = draft.pack("tables", tables_of(supplies.files, supplies).path.read_bytes())
            return [packed, options.rows, options.seconds] if kind == "run_sql" else [packed]
        case "files" | "list_files" | "read_file" | "write_file":
            return [
                draft.pack("files", json.dumps({one.name: _text(one, supplies) for one in supplies.files}).encode())
            ]
        case "lookup_table":
            return [lookup_table.parsed(options.rows)]
        case "python":
            return [options.seconds, options.memory_mb]
        case "python_function":
            names = (one.name for one in python_function.arguments_of(python_function.function_in(options.code), {}))
            sent_as = dict(zip(tool.info.parameters["properties"], names, strict=True))
            return [options.seconds, options.memory_mb, options.code, sent_as]
        case "weather" | "wikipedia" | "fetch_page":
            return list(options.model_dump().values())
    return None


def _text(file: StoredFile, supplies: Supplies) -> str:
    try:
        return files.text_in(file, supplies)
    except ToolError as error:
        return f"[{error}]"


def _place_of(kind: ToolKind) -> Ref:
    modules = [vars(module) for name, module in list(sys.modules.items()) if name.startswith("tool_library.")]
    name = next((name for names in modules for name, value in names.items() if value is kind), "")
    if place := name and defined_in("tool_library", name):
        return place
    raise UserError(f"{kind.title} is not in the folder tool_library, so it cannot be exported.")
