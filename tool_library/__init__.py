"""The catalogue of tools. Adding one is a new file and a line here."""

from tool_library.calculator import CALCULATOR
from tool_library.chart import CHART
from tool_library.dates import DATES
from tool_library.fetch_page import FETCH_PAGE
from tool_library.files import FILE_PARTS, FILES
from tool_library.http_request import HTTP
from tool_library.lookup_table import LOOKUP_TABLE
from tool_library.mcp_tool import MCP
from tool_library.python import PYTHON
from tool_library.python_function import PYTHON_FUNCTION
from tool_library.run_sql import RUN_SQL
from tool_library.search_docs import SEARCH_DOCS
from tool_library.weather import WEATHER
from tool_library.web_search import WEB_SEARCH
from tool_library.wikipedia import WIKIPEDIA

_BUILT_IN = (CALCULATOR, SEARCH_DOCS, DATES, RUN_SQL, CHART, FILES, *FILE_PARTS, PYTHON)
_ON_THE_WEB = (WIKIPEDIA, FETCH_PAGE, WEATHER, WEB_SEARCH)
_YOUR_OWN = (LOOKUP_TABLE, HTTP, PYTHON_FUNCTION, MCP)

TOOLS = {kind.id: kind for kind in (*_BUILT_IN, *_ON_THE_WEB, *_YOUR_OWN)}
