"""One tool's settings: its own options and files, and for an agent its wording, approval and checks."""

from typing import Any

import streamlit as st

from engine.errors import UserError
from engine.spec import ToolUse
from engine.support.validation import checked
from engine.tool import ToolKind
from engine.tools.toolbox import ReadyTool
from ui.server import workspace
from ui.tools import uploads
from ui.tools.values import Values, written
from ui.widgets import messages
from ui.widgets.binding import BoundValues, option

Place = tuple[str, ...]


def use_of(settings: Values) -> ToolUse:
    return checked(ToolUse, written(settings), "The tool needs a change")


def tools_of(use: ToolUse) -> list[ReadyTool]:
    with uploads.progress_bar() as progress:
        return workspace().inventory.tools(use, workspace().inventory.supplies(progress=progress))


def own_options(kind: ToolKind, form: BoundValues, place: Place = ()) -> None:
    if kind.reader:
        _files(kind, form, place)
    for name, field in kind.options.model_fields.items():
        if field.title:
            option(field, form.widget(*place, name, unset=field.default))


def for_agent(form: BoundValues, place: Place) -> None:
    settings = _at(form, place)
    if kind := workspace().tools.get(settings["use"]):
        own_options(kind, form, place)
    try:
        as_made = {**settings, **dict.fromkeys(["name", "description", "companions", "approval", "checks"])}
        main, *companions = tools_of(use_of(as_made))
    except UserError as error:
        st.warning(messages.as_typed(str(error)))
        return
    st.checkbox(
        "Ask me before each call",
        help="The run waits, and you allow, edit or deny the call. It is on for tools that change the outside world.",
        **form.widget(*place, "approval", unset=main.needs_approval),
    )
    _wording(form, place, main, "")
    for tool in companions:
        _wording(form, (*place, "companions", tool.kind), tool, tool.info.title)
    _checks(form, (*place, "checks"))
    try:
        use_of(settings)
    except UserError as error:
        st.error(messages.as_typed(str(error)))


def _at(form: BoundValues, place: Place) -> Values:
    settings = form.values
    for part in place:
        settings = settings[part]
    return settings


def _files(kind: ToolKind, form: BoundValues, place: Place) -> None:
    assert kind.reader
    collections, settings = workspace().inventory.collections, _at(form, place)
    names = {collection.id: collection.name for collection in collections.all()}
    for reference in settings.get("collections") or []:
        names.setdefault(reference, found.name if (found := collections.get(reference)) else "(deleted)")
    has_samples = bool(kind.reader.samples)

    def choose(references: list[str]) -> None:
        settings["collections"] = references or None
        if has_samples and not references and settings.get("files") is None:
            settings["files"] = []  # Taking the person's files away must not put ours in their place.

    def drop_named() -> None:
        settings["files"] = [] if has_samples else None

    st.multiselect(
        "Collections",
        placeholder="None, so it uses samples" if has_samples and settings.get("files") is None else "None",
        help="Files are kept in collections, on the Tools page. A file that you add or replace there is used at once.",
        wrap=True,
        **form.widget(*place, "collections", take=choose, unset=[], choices=names),
    )
    files: list[Any] = [settings["files"]] if isinstance(settings.get("files"), str) else settings.get("files") or []
    if files:
        messages.quiet(f"Also: {', '.join(f if isinstance(f, str) else f['name'] for f in files)}", "named_files")
        st.button("Stop using those", type="tertiary", on_click=form.wrap(drop_named))
    elif has_samples and settings.get("files") == [] and not settings.get("collections"):
        st.button("Use the samples", type="tertiary", on_click=form.wrap(lambda: settings.update(files=None)))


def _wording(form: BoundValues, place: Place, tool: ReadyTool, subject: str) -> None:
    help = "The model chooses a tool by its name and description. Leave these empty to keep them."
    name, description = (f"{subject}: {word.lower()}" if subject else word for word in ("Name", "Description"))
    st.text_input(
        f"{name} for the model",
        max_chars=80,
        placeholder=tool.info.name,
        help=help,
        **form.widget(*place, "name", unset=""),
    )
    st.text_area(
        f"{description} for the model",
        height=80,
        placeholder=tool.info.description[:300],
        **form.widget(*place, "description", unset=""),
    )


def _checks(form: BoundValues, place: Place) -> None:
    st.markdown("**Check each result**", help="A result that fails is marked, and the model is told not to rely on it.")
    st.checkbox("It is not empty", **form.widget(*place, "not_empty", unset=False))
    st.text_input(
        "It has these fields",
        placeholder="price, customer.name",
        help="For JSON and tables. Put commas between the names.",
        **form.widget(*place, "fields", unset=""),
    )
    low, high = st.columns(2, gap="xsmall", wrap=False)
    low.number_input("At least", value=None, format="%g", **form.widget(*place, "min"))
    high.number_input("At most", value=None, format="%g", **form.widget(*place, "max"))
    st.text_input(
        "The field with that number",
        placeholder="Any field",
        **form.widget(*place, "number_in", unset=""),
    )
    st.text_input(
        "It holds this pattern",
        placeholder=r"ORD-\d+",
        help="Plain words, or a regular expression.",
        **form.widget(*place, "pattern", unset=""),
    )
