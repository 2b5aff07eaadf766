"""Making and changing the person's own tools."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from engine.errors import UserError
from engine.inventory.custom_tools import EarlierVersion
from engine.records import SavedTool
from engine.spec import ToolUse
from engine.tool import ToolError, ToolKind
from tool_library.lookup_table import parsed
from tool_library.python_function import function_in
from tool_library.reimport import differences
from ui.server import workspace
from ui.tools import http_editor, opened, preview, settings_form, try_it
from ui.tools.values import Values, own_tool, settings_of
from ui.widgets import messages, numbers
from ui.widgets.binding import BoundValues

_ROWS = "Animal, Legs, Home\nSpider, 8, Web\nHen, 2, Coop"
_FUNCTION = '''def delivery_price(kilos: float, express: bool = False) -> float:
    """Gives the price of sending a parcel, in euros.

    Args:
        kilos: The parcel's weight.
        express: Whether it must arrive tomorrow.
    """
    price = 4.5 + 1.2 * kilos
    return round(price * 2 if express else price, 2)
'''
_HINTS = {"lookup_table": ("rows", "Type some rows first."), "http": ("url", "Give an address first.")}


def blank(kind: str) -> Values:
    return {"code": _FUNCTION} if kind == "python_function" else {}


def values_of(tool: SavedTool) -> Values:
    values = settings_of(tool.definition)
    return http_editor.values_of(values) if tool.definition.use == "http" else values


def show(kind: ToolKind, tool: opened.Opened) -> None:
    form = tool.form
    editing, trying = st.columns([3, 2] if kind.id in ("http", "python_function") else 2, gap="medium")
    with editing:
        _naming(kind, form)
        {"lookup_table": _rows, "http": http_editor.show, "python_function": _code, "mcp": _server}[kind.id](form)
        settings_form.own_options(kind, form)
        _buttons(kind, tool)
    with trying:
        needed, hint = _HINTS.get(kind.id, ("", ""))
        try_it.show(lambda: _definition(kind, form), form.token, "" if form.values.get(needed) else hint)


def _definition(kind: ToolKind, form: BoundValues) -> ToolUse:
    values = http_editor.settings_of(form.values) if kind.id == "http" else dict(form.values)
    if kind.id == "python_function" and not values.get("name"):
        try:
            values["name"] = function_in(values.get("code") or "").name
        except ToolError as error:
            raise UserError(f"The function cannot be used: {error}") from error
    return settings_form.use_of({**values, "use": kind.id})


def _naming(kind: ToolKind, form: BoundValues) -> None:
    name, description = {
        "lookup_table": ("Animal facts", "Optional. The columns' names say it if you do not."),
        "python_function": ("The function's own name", "The docstring"),
    }.get(kind.id, ("Order status", "Gives the status of an order, by its number."))
    st.text_input("Name", max_chars=80, placeholder=name, **form.widget("name", unset=""))
    help = "The model reads this to decide when to use the tool."
    st.text_area("What it does", height=68, placeholder=description, help=help, **form.widget("description", unset=""))


def _rows(form: BoundValues) -> None:
    help = "The first line names the columns. Put commas between cells, or paste straight from a spreadsheet."
    with st.container(key="code_rows"):
        st.text_area("Rows", height=170, placeholder=_ROWS, help=help, **form.widget("rows", unset=""))
    try:
        names, *rows = parsed(form.values.get("rows") or "")
    except ToolError:  # "Try it" says what is wrong.
        st.caption(help)
    else:
        preview.table(names, rows[:50], ["looked up by", *["given back"] * (len(names) - 1)])


def _code(form: BoundValues) -> None:
    help = "Each argument needs a type: str, int, float, bool, list, dict or Literal. It has no files or network."
    with st.container(key="code_function"):
        st.text_area("Code", height=280, help=help, **form.widget("code", unset=""))


def _server(form: BoundValues) -> None:
    values = form.values
    messages.quiet(f"This is {values['tool']} on {values.get('url') or values['program']}.", "server")
    st.caption("If the server has changed this tool, add the server again to take the new version.")
    numbers.Number("Seconds to wait, at most", 1, 3_600, is_whole=True).bound(form, "seconds", unset=60)
    if values.get("url"):
        http_editor.allow_button(values["url"])


def save(kind: ToolKind, tool: opened.Opened) -> bool:
    with messages.problems_at("tool"):
        saved = workspace().inventory.custom.save(_definition(kind, tool.form), tool.saved.id if tool.saved else None)
        opened.close(forget=not tool.saved)
        opened.open_tool(kind.id, values_of(saved), saved)
        messages.toast(f"Saved “{saved.name}”.")
        return True
    return False


def _buttons(kind: ToolKind, tool: opened.Opened) -> None:
    def save_it() -> None:
        save(kind, tool)

    users = workspace().agents.users_of_item(tool.saved.id) if tool.saved else []
    with st.container(horizontal=True, vertical_alignment="center"):
        if opened.is_in_studio() and not tool.saved:
            if st.button("Save and add it", type="primary") and save(kind, tool):
                made = opened.current()
                assert made and made.saved
                opened.use_in_studio([own_tool(made.saved.id)])
        else:
            st.button("Save", type="secondary" if tool.saved else "primary", on_click=save_it)
        if tool.saved:
            if st.button(opened.use_label(), type="primary") and save(kind, tool):
                opened.use_in_studio([own_tool(tool.saved.id)])
            _button_that_drops(tool, "Delete", partial(_delete, tool.saved))
    messages.show_problem("tool")
    if users:
        messages.quiet(f"Used by {', '.join(user.spec.name for user in users)}. A change here reaches them.", "users")
    if tool.saved:
        _versions(tool, tool.saved)


def _versions(tool: opened.Opened, saved: SavedTool) -> None:
    if not (versions := workspace().inventory.custom.versions(saved.id)):
        return
    with st.expander("Earlier versions"):
        for number, version in enumerate(versions):
            changes = differences(settings_of(saved.definition), settings_of(version.definition))
            with st.container(horizontal=True, vertical_alignment="center"):
                with st.container(gap=None):
                    st.text(f"Until {messages.when(version.replaced_at)}")
                    words = f"If restored: {'; '.join(changes)}." if changes else "The same as the saved tool."
                    messages.quiet(words, f"version_{number}")
                _button_that_drops(tool, "Restore", partial(_restore, saved, version), key=f"restore_{version.id}")


def _button_that_drops(tool: opened.Opened, label: str, act: Callable[[], None], key: str | None = None) -> None:
    """It acts at once, unless that would lose what was typed."""
    if (
        st.button(label, key=key, type="tertiary", on_click=lambda: None if tool.is_changed else act())
        and tool.is_changed
    ):
        _ask_first(label, act)


@st.dialog("Unsaved changes")
def _ask_first(label: str, act: Callable[[], None]) -> None:
    st.text("Your changes to this tool are not saved, and would be lost.")
    with st.container(horizontal=True):
        if st.button("Keep editing", type="primary"):
            st.rerun()
        if st.button(f"{label} anyway"):
            act()
            st.rerun()


def _restore(tool: SavedTool, version: EarlierVersion) -> None:
    with messages.problems_at("tool"):
        restored = workspace().inventory.custom.save_over(tool.id, version.definition)
        opened.open_tool(restored.definition.use, values_of(restored), restored)
        messages.toast(f"Restored “{restored.name}”. What it replaced is among its earlier versions.")


def _delete(tool: SavedTool) -> None:
    workspace().inventory.custom.delete(tool)
    opened.close()
    messages.toast(f"Deleted “{tool.name}”. You can bring it back at the foot of this page.")
