"""Only the command line turns an agent's paths into files. Relative ones start from the agent file's folder."""

import os
from pathlib import Path

from engine.agents.references import with_tools
from engine.errors import UserError
from engine.inventory.collections import MOST_FILES
from engine.inventory.inventory import Inventory, file_choice
from engine.spec import AgentSpec, PinnedFile, ToolUse
from engine.support.model_id import ModelId
from engine.tool import Reader


def with_full_path(model: str, folder: Path) -> str:
    """A file that exists wins over a hub name."""
    name = (parsed := ModelId.parse(model)).name
    path = folder / Path(name).expanduser()
    is_file = path.is_file() or (name.endswith(".gguf") and (name.count("/") < 2 or name.startswith(".")))
    return f"local:{path.resolve()}" if parsed.is_local and is_file else model


def with_files(spec: AgentSpec, folder: Path, inventory: Inventory) -> AgentSpec:
    """Each file is copied into the home, so that the run keeps what it saw. One on disk wins over an upload."""

    def pin(use: ToolUse) -> ToolUse:
        reader = inventory.kinds[use.use].reader if use.use in inventory.kinds else None
        if reader is None:
            return use
        files: dict[str, str | PinnedFile] = {}
        for given in file_choice(use).files:
            path = folder / os.path.expanduser(str(given))  # noqa: PTH111  Unlike Path's, it takes any text.
            if isinstance(given, str) and os.path.exists(path):  # noqa: PTH110
                for name, member in _members(path, reader).items():
                    name = f"{member.parent.name}/{name}" if name in files else name
                    files[name] = _pinned(name, member, inventory)
            else:
                files[str(given)] = _uploaded(given, path, inventory)
        written = [file if isinstance(file, str) else file.model_dump(exclude_defaults=True) for file in files.values()]
        return use.changed(files=written if "files" in use.options else None)

    return with_tools(spec, pin)


def _members(path: Path, reader: Reader) -> dict[str, Path]:
    """A folder stands for the files in it that the tool reads. Hidden files and links are left out."""
    if not path.is_dir():
        return {path.name: path}
    members = {}
    for folder, inner, names in os.walk(path):
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        for member in (Path(folder, name) for name in sorted(names) if not name.startswith(".") and reader.takes(name)):
            if member.is_file() and not member.is_symlink():
                members[member.relative_to(path).as_posix()] = member
        if len(members) > MOST_FILES:
            raise UserError(f"{path} holds over {MOST_FILES:,} files. Name a smaller folder.")
    if not members:
        raise UserError(f"{path} holds no file that this tool reads. Check the path.")
    return members


def _pinned(name: str, path: Path, inventory: Inventory) -> PinnedFile:
    if not path.is_file():
        raise UserError(f"{path} is not an ordinary file. Name a file or a folder.")
    try:
        with path.open("rb") as content:
            return inventory.collections.pin_outside(
                name.encode("utf-8", "surrogateescape").decode(errors="replace"), content
            )
    except OSError as error:
        raise UserError(f"{path} cannot be read ({error.strerror}). Check its permissions.") from error


def _uploaded(given: str | PinnedFile, path: Path, inventory: Inventory) -> str | PinnedFile:
    try:
        inventory.collections.pinned_one(given)
    except UserError as error:
        raise UserError(f"There is no file at {path}. {error}") from error
    return given
