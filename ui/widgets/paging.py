from collections.abc import Sequence
from typing import TypeVar

import streamlit as st

Item = TypeVar("Item")
_SIZE = 50


def page_of(items: Sequence[Item], key: str) -> Sequence[Item]:
    if len(items) <= _SIZE:
        return items
    firsts = {
        first: f"{first + 1:,} to {min(first + _SIZE, len(items)):,} of {len(items):,}"
        for first in range(0, len(items), _SIZE)
    }
    first = st.selectbox(
        "Show", firsts, format_func=firsts.__getitem__, key=key, width=220, label_visibility="collapsed"
    )
    return items[first : first + _SIZE]
