"""The tools that the course's own live runs need, which work whatever a class's rules allow."""

from engine.inventory.inventory import file_choice
from engine.spec import PinnedFile, ToolUse

CHALLENGE_TOOLS = ("calculator", "search_docs", "dates")
_KINDS = (*CHALLENGE_TOOLS, "lookup_table", "run_sql")


def is_course_tool(use: ToolUse) -> bool:
    """For a tool whose files are resolved. It stays off the network, and reads only the samples."""
    return use.use in _KINDS and all(isinstance(file, PinnedFile) and file.is_sample for file in file_choice(use).files)
