"""Which tool is open in the Library, and the ways out of it."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from engine.records import SavedTool
from ui import components, frame
from ui.server import workspace
from ui.studio import selection
from ui.tools.values import Values
from ui.widgets import messages
from ui.widgets.binding import BoundValues


@dataclass
class Opened:
    kind: str
    form: BoundValues
    saved: SavedTool | None = None
    as_opened: Values = field(init=False)

    def __post_init__(self) -> None:
        self.as_opened = deepcopy(self.form.values)

    @property
    def is_built_in(self) -> bool:
        """Its settings are only being tried, so they are no draft."""
        kind = workspace().tools.get(self.kind)
        return kind is not None and kind.shelf == "built_in"

    @property
    def is_changed(self) -> bool:
        return bool(_filled(self.form.values) != _filled(self.as_opened))


def _filled(value: Any) -> Any:
    """Drawing a form adds blanks to its values, and those are no change."""
    if isinstance(value, dict):
        parts = {name: _filled(part) for name, part in value.items()}
        return {name: part for name, part in parts.items() if part not in (None, "", [], {})}
    return [_filled(part) for part in value] if isinstance(value, list) else value


def current() -> Opened | None:
    opened: Opened | None = st.session_state.get("open_tool")
    return opened


def open_tool(kind: str, values: Values, saved: SavedTool | None = None) -> None:
    """The settings that a built-in tool was tried with come back."""
    earlier: dict[str, Opened] = st.session_state.setdefault("opened_tools", {})
    fresh = Opened(kind, BoundValues(values), saved)
    st.session_state["open_tool"] = fresh if saved else earlier.setdefault(kind, fresh)


def close(forget: bool = False) -> None:
    opened = st.session_state.pop("open_tool", None)
    if opened and forget:
        st.session_state["opened_tools"].pop(opened.kind, None)


def mount_script() -> None:
    tool = current()
    edited = tool if tool and not tool.is_built_in else None
    with st.container(key="unseen"):
        data = {
            "isEditor": bool(edited),
            "isDraft": bool(edited and edited.is_changed),
            "screen": tool.kind if tool else "",
        }
        components.script("page/tool_draft")(key="tool_draft", data=data)


@st.dialog("Unsaved changes")
def ask_before_leaving(words: str, save: Callable[[], bool] | None = None) -> None:
    """`save` says whether it worked."""
    st.text(words)
    with st.container(horizontal=True):
        if save and st.button("Save and leave", type="primary") and save():
            close(forget=True)
            st.rerun()
        if st.button("Keep editing", type="secondary" if save else "primary"):
            st.rerun()
        if st.button("Discard"):
            close(forget=True)
            st.rerun()
    messages.show_problem("tool")


def use_label() -> str:
    return messages.as_typed(f"Add to {selection.draft().document['name']}")


def is_in_studio() -> bool:
    return frame.title() == "Studio"


def use_in_studio(tools: Sequence[Values]) -> None:
    selection.add_tools(tools)
    close()
    messages.toast("Added. Save the agent to keep it.")
    st.rerun() if is_in_studio() else st.switch_page(frame.page("Studio"))
