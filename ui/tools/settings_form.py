"""One tool's own options and files, as the Library tries and edits them."""

from typing import Any, Literal, get_args, get_origin

import streamlit as st
from pydantic.fields import FieldInfo

from engine.spec import ToolUse
from engine.support.validation import checked
from engine.tool import ToolKind
from engine.tools.toolbox import ReadyTool
from ui.server import workspace
from ui.tools import uploads
from ui.tools.values import Values, written
from ui.widgets import numbers
from ui.widgets.binding import BoundValues


def use_of(settings: Values) -> ToolUse:
    numbers.check_all()
    return checked(ToolUse, written(settings), "The tool needs a change")


def tools_of(use: ToolUse) -> list[ReadyTool]:
    with uploads.progress_bar() as progress:
        return workspace().inventory.tools(use, workspace().inventory.supplies(progress=progress))


def own_options(kind: ToolKind, form: BoundValues) -> None:
    if kind.reader:
        _files(form, has_samples=bool(kind.reader.samples))
    for name, field in kind.options.model_fields.items():
        if field.title:
            _option(form, name, field)


def _option(form: BoundValues, name: str, field: FieldInfo) -> None:
    label, help = str(field.title), field.description
    if field.annotation is int:
        number = numbers.Number(label, _bound(field, "ge", 0), _bound(field, "le", 10**12), is_whole=True)
        number.bound(form, name, unset=field.default, help=help)
    elif get_origin(field.annotation) is Literal:
        choices = {choice: str(choice).capitalize() for choice in get_args(field.annotation)}
        st.selectbox(label, help=help, **form.widget(name, unset=field.default, choices=choices))
    else:
        widget = st.checkbox if field.annotation is bool else st.text_input
        widget(label, help=help, **form.widget(name, unset=field.default))


def _bound(field: FieldInfo, name: str, otherwise: int) -> Any:
    return next((getattr(rule, name) for rule in field.metadata if hasattr(rule, name)), otherwise)


def _files(form: BoundValues, has_samples: bool) -> None:
    collections = workspace().inventory.collections
    names = {collection.id: collection.name for collection in collections.all()}
    for reference in form.values.get("collections") or []:
        names.setdefault(reference, found.name if (found := collections.get(reference)) else "(deleted)")
    st.multiselect(
        "Collections",
        placeholder="None, so it uses samples" if has_samples else "None",
        help="Files are kept in collections, under Your files. A file that you add or replace there is used at once.",
        wrap=True,
        **form.widget("collections", unset=[], choices=names),
    )
