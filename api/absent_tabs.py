"""Limits how many tabs that have lost their connection, or closed, are kept in case they come back."""

from streamlit import config
from streamlit.runtime import Runtime
from streamlit.runtime.memory_session_storage import MemorySessionStorage

_KEPT = 64
"""Enough for a class whose network drops. The process does not shrink again after holding Streamlit's usual 128."""


def keep_fewer() -> None:
    """Streamlit has no setting for it. Call this before any tab connects."""
    storage = MemorySessionStorage(_KEPT, config.get_option("server.disconnectedSessionTTL"))
    Runtime.instance()._session_mgr._session_storage = storage  # type: ignore[attr-defined]
