"""What every forked `loopglass` would otherwise load for itself. tests/browser/test_installed.py starts cold."""

import gc
import importlib

from streamlit import env_util

_LIBRARIES = ["alembic.command", "anthropic", "genai_prices.data", "httpx2", "numpy", "rich.console"]
_OUR_OWN = ["engine.workspace", "tool_library", "ui.run_view.feed", "tests.support.settling"]

for name in [*_LIBRARIES, *_OUR_OWN]:
    importlib.import_module(name)
env_util.is_repl()  # Streamlit asks before its first element, and the first asking looks up every module's file.
gc.freeze()
