"""For a tool that has no plain function: its own code travels, with the guards that it has in Loopglass."""

import asyncio
import atexit
import json
import os
import tempfile
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from engine.tool import Json, Program, StoredFile, Supplies, Tool, ToolKind
from engine.tools.arguments import checked_arguments
from engine.tools.toolbox import as_result, call_tool
from engine.values.reach import UNDECLARED
from engine.values.supplies import Secret, Services
from python_export.parts.filled_in import SECRETS, SERVICES
from python_export.parts.packed import unpacked
from python_export.parts.privacy import check_addresses


def library_tool(kind: ToolKind, number: int, options: Json, files: dict[str, str], /, **arguments: Any) -> str:
    """`number` says which of the kind's tools, and `files` where each of its files is packed."""
    runner, shared = tool_supplies()
    for packed in files.values():
        (shared.derived / packed).write_bytes(unpacked(packed))
    stored = [StoredFile(name, packed, shared.derived / packed) for name, packed in files.items()]
    built = kind.build(kind.options(**options), Supplies(**{**vars(shared), "files": stored}))
    tool = built if isinstance(built, Tool) else built[number]
    checked = checked_arguments(tool.arguments, arguments)
    check_addresses((tool.reach or UNDECLARED[kind.touches]).addresses(dict(checked)))
    return as_result(runner.run(call_tool(tool, checked))).text


@cache
def tool_supplies() -> tuple[asyncio.Runner, Supplies]:
    """One event loop serves every call, so that an MCP server is started once."""
    listing = Path(__file__).with_name("mcp.json")
    servers = json.loads(listing.read_bytes())["mcpServers"] if listing.exists() else {}
    given = {name: about for name, about in SECRETS.items() if os.environ.get(about["variable"])}
    connections: Any = SimpleNamespace(
        services=Services(**SERVICES),
        secrets={name: Secret(value=os.environ[one["variable"]], origin=one["origin"]) for name, one in given.items()},
        programs={name: Program(**server) for name, server in servers.items() if "url" not in server},
        has_claude=False,
        embed=None,
    )
    runner, scratch = asyncio.Runner(), tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    no_folder: Any = None
    supplies = Supplies(connections, Path(scratch.name), no_folder)
    atexit.register(scratch.cleanup)
    atexit.register(lambda: runner.run(supplies.close()))
    return runner, supplies
