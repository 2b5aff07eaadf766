"""The catalogue of tools. Adding one is a new file and a line here."""

from tool_library.calculator import CALCULATOR
from tool_library.dates import DATES
from tool_library.search_docs import SEARCH_DOCS

TOOLS = {kind.id: kind for kind in (CALCULATOR, SEARCH_DOCS, DATES)}
