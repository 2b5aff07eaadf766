from collections.abc import Callable
from typing import Any

import streamlit as st

from ui.server import hosting, workspace


def download_button(label: str, content: bytes | Callable[[], Any], name: str, kind: str, **options: Any) -> None:
    """`content` is called on another thread, where `workspace()` does not know who asked."""
    kind = f"{kind}; for={workspace().member}" if hosting.is_shared else kind  # The guard reads this.
    st.download_button(label, content, name, kind, on_click="ignore", **options)
