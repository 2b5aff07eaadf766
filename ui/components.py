"""Mounting a view that draws itself from its own stream, so that a rerun of the page costs it nothing."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import PurePosixPath
from typing import Any

import streamlit as st

from engine.values.event_parts import Json
from ui.assets import EDITOR_STYLES, LESSON_STYLES, PICTURE_STYLES, VIEW_STYLES, static_text, view_html

_LOADER = """
export default function (component) {
  const host = component.parentElement;
  host.latest = component;
  host.loading ??= import(new URL("view/static/NAME.js", document.baseURI).href);
  host.loading.then(({ View }) => host.latest && (host.view ??= new View(host)).update(host.latest));
  return () => { host.view?.destroy(); host.view = host.latest = null; };
}
"""


def mount(name: str, key: str, data: Json, on_request: Callable[[Any], None]) -> None:
    """`data` holds no list or dictionary: Streamlit would import pandas, a second's work, to see if it is a table."""

    def requested() -> None:
        if request := st.session_state[key].get("request"):
            on_request(request)

    styles = LESSON_STYLES if name.startswith("lesson/") else VIEW_STYLES
    _component(name, view_html(name), styles)(key=key, data=data, on_request_change=requested)


def editor() -> Any:
    return _component("editor/editor", view_html("editor/editor"), EDITOR_STYLES)


def picture(outline: Json, key: str) -> None:
    _component("picture/card", '<div class="card"></div>', PICTURE_STYLES)(
        key=key, data={"outline": json.dumps(outline)}
    )


@cache
def script(name: str) -> Any:
    """A component that draws nothing."""
    return st.components.v2.component(_registered_name(name), js=static_text(f"{name}.js"), isolate_styles=False)


@cache
def _component(name: str, html: str, styles: Sequence[str]) -> Any:
    css, js = "\n".join(map(static_text, styles)), _LOADER.replace("NAME", name)
    return st.components.v2.component(_registered_name(name), html=html, css=css, js=js)


def _registered_name(name: str) -> str:
    return PurePosixPath(name).name
