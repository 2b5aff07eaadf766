"""The text of an agent's files, for the assistants to look through."""

from collections.abc import Iterable, Iterator

from engine.analysis.causes import FileText
from engine.errors import StorageError, UserError
from engine.inventory.inventory import Inventory, file_choice
from engine.spec import PinnedFile, ToolUse


def pinned_in(uses: Iterable[ToolUse]) -> list[PinnedFile]:
    """`uses` are resolved."""
    found = (file for use in uses for file in file_choice(use).files if isinstance(file, PinnedFile))
    return list({file.sha256: file for file in found}.values())


def texts_of(files: Iterable[PinnedFile], inventory: Inventory) -> Iterator[FileText]:
    """One at a time, since there may be thousands. A table gives only its first rows, and a database nothing."""
    for file in files:
        reader = inventory.collections.kind_for(file.name).reader
        try:
            text = inventory.attachments.contents(file, inventory.supplies()).text
        except StorageError:
            raise
        except UserError:
            text = ""
        yield FileText(file.name, text, bool(reader and reader.is_tabular))
