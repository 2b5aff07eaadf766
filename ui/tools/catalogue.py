"""Every tool there is, as cards, and the page of the one that is open."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from engine.records import SavedTool
from engine.support.text import one_line
from engine.tool import ToolKind
from ui.server import workspace
from ui.tools import editors, importers, opened, settings_form, try_it
from ui.tools.makers import OPENAPI, makers
from ui.tools.values import own_tool, written
from ui.widgets import messages, numbers

_COLUMNS = 3
_TOUCHES = {
    "nothing": ("Touches nothing", "gray"),
    "files": ("Reads your files", "blue"),
    "network": ("Uses the network", "orange"),
}
_MOST_CARDS = 30


def show() -> None:
    st.subheader("Yours")
    _makers()
    _just_added()
    _yours()
    st.subheader("Built in")
    _cards([partial(_built_in_card, kind) for kind in workspace().inventory.allowed("built_in")])
    _deleted()


def show_open_tool(way_out: str = "‹ All tools") -> bool:
    tool = opened.current()
    if tool is None:
        return False
    kind, is_built_in = workspace().tools.get(tool.kind), tool.is_built_in
    is_import = tool.kind == OPENAPI or (tool.kind == "mcp" and not tool.saved)

    def leave() -> None:
        if is_built_in or not tool.is_changed:
            opened.close(forget=not (is_built_in or tool.saved))

    if st.button(way_out, type="tertiary", on_click=leave):
        if is_import or not kind:
            opened.ask_before_leaving("None of these tools has been saved yet.")
        else:
            what = f"Your changes to “{tool.saved.name}” are" if tool.saved else "This tool is"
            opened.ask_before_leaving(f"{what} not saved.", partial(editors.save, kind, tool))
    if is_import or not kind:
        (importers.from_openapi if tool.kind == OPENAPI else importers.from_mcp)(tool.form)
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.title(kind.title, width="content")
            _badge(kind)
        st.text(kind.summary)
        (_built_in_page if is_built_in else editors.show)(kind, tool)
    return True


def _built_in_page(kind: ToolKind, tool: opened.Opened) -> None:
    settings, trying = st.columns([2, 3], gap="medium")
    with settings:
        st.subheader("Settings")
        settings_form.own_options(kind, tool.form)
        st.caption("Each agent has its own copy. Press it in the agent's picture for rewording, approval and checks.")
        if st.button(opened.use_label(), type="primary"):
            with messages.problems_at("tool"):
                numbers.check_all()
                opened.use_in_studio([{"use": kind.id, **written(tool.form.values)}])
        messages.show_problem("tool")
    with trying:
        try_it.show(lambda: settings_form.use_of({"use": kind.id, **tool.form.values}), tool.form.token)


def _makers() -> None:
    offered = makers(workspace().inventory)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.caption("Make a tool:" if offered else "Your teacher has turned making tools off.", width="content")
        for id, (title, summary) in offered.items():
            st.button(title, help=summary, on_click=opened.open_tool, args=[id, editors.blank(id)])


def _just_added() -> None:
    if (done := st.session_state.get("imported_tools")) is not None:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.text(done.summary)
            if st.button(opened.use_label(), type="primary"):
                opened.use_in_studio([own_tool(id) for id in st.session_state.pop("imported_tools").ids])
            st.button("Undo", on_click=importers.undo)
            st.button("Not now", type="tertiary", on_click=st.session_state.pop, args=["imported_tools", None])


def _yours() -> None:
    tools = workspace().inventory.custom.all()[::-1]
    if len(tools) > 9:
        wanted = st.text_input("Find a tool", placeholder="Find a tool", label_visibility="collapsed").casefold()
        tools = [tool for tool in tools if wanted in f"{tool.name} {tool.definition.description}".casefold()]
    _cards([partial(_own_card, tool) for tool in tools[:_MOST_CARDS]])
    if len(tools) > _MOST_CARDS:
        st.caption(f"And {len(tools) - _MOST_CARDS} more. Type part of a name to find one.")


def _cards(cards: Sequence[Callable[[], None]]) -> None:
    for first in range(0, len(cards), _COLUMNS):
        for column, card in zip(st.columns(_COLUMNS), cards[first : first + _COLUMNS], strict=False):
            with column:
                card()


def _card(key: str, title: str, about: str, kind: ToolKind, open_it: Callable[[], None]) -> None:
    with st.container(border=True, height="stretch", vertical_alignment="distribute", key=f"card_{key}"):
        with st.container(gap="xxsmall"):
            messages.title(title, key)
            st.text(about)
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            st.button("Open", key=f"open_{key}", on_click=open_it)
            _badge(kind)


def _built_in_card(kind: ToolKind) -> None:
    _card(kind.id, kind.title, kind.summary, kind, partial(opened.open_tool, kind.id, {}))


def _own_card(tool: SavedTool) -> None:
    kind = workspace().tools[tool.definition.use]
    about = one_line(f"{kind.title}. {tool.definition.description or ''}", 130)
    _card(tool.id, tool.name, about, kind, partial(opened.open_tool, kind.id, editors.values_of(tool), tool))


def _badge(kind: ToolKind) -> None:
    label, colour = _TOUCHES[kind.touches]
    st.badge(label, color=colour)  # type: ignore[arg-type]


def _deleted() -> None:
    custom = workspace().inventory.custom
    if deleted := [tool for tool in custom.all(deleted_too=True) if tool.is_deleted]:
        with st.expander("Deleted tools"):
            for tool in deleted[::-1][:_MOST_CARDS]:
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.text(tool.name)
                    st.button(
                        "Bring back", key=f"back_{tool.id}", type="tertiary", on_click=custom.undelete, args=[tool]
                    )
