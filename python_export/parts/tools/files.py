"""A folder that holds the text of the agent's files, and whatever it writes."""

import json
import os
import re
import sys
from datetime import datetime
from pathlib import Path

from engine.support.text import count
from engine.tool import ToolError
from python_export.parts.packed import unpacked
from tool_library.files import inside_folder

WRITTEN: dict[str, str] = {}
WRITTEN_TO = Path(f"written-{datetime.now().astimezone():%Y%m%d-%H%M%S}-{os.getpid()}")


def list_files(packed: str, /, path: str = "") -> str:
    folder, files = inside_folder(path.strip("*/")), json.loads(unpacked(packed)) | WRITTEN
    names = sorted(name for name in files if folder in (".", name) or name.startswith(f"{folder}/"))
    return "\n".join(f"{name} ({count(len(files[name].encode()), 'byte')})" for name in names) or "The folder is empty."


def read_file(packed: str, /, path: str, start: int = 0) -> str:
    files = json.loads(unpacked(packed)) | WRITTEN
    if (text := files.get(inside_folder(path))) is None:
        raise ToolError(f"There is no file {path}. The files are: {', '.join(sorted(files)) or 'none'}.")
    end = int(start) + 15_000
    more = f"[Characters {start} to {end} of {len(text)}. Use start to read on.]\n" if len(text) > end else ""
    return f"{more}{text[int(start) : end]}"


def write_file(packed: str, /, path: str, text: str) -> str:
    """It goes to a new folder, under a plain name, so that nothing of the person's can be overwritten."""
    WRITTEN[name := inside_folder(path)] = text
    WRITTEN_TO.mkdir(exist_ok=True)
    (file := WRITTEN_TO / re.sub(r"[^\w. -]|^\.", "_", name)).write_bytes(text.encode())
    print(f"Wrote {file}", file=sys.stderr)
    return f"Wrote {name} ({count(len(text), 'character')})."
