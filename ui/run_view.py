"""Mounts the run view. It draws itself from its own stream, so a rerun of the page costs it nothing."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from engine.events import Json
from engine.limits import Spent
from engine.records import RunSummary
from engine.spec import Limits
from ui import tickets
from ui.assets import static_text
from ui.view.progress import meters

_KEY = "run_view"
_STYLES = ("view.css", "timeline.css", "panels.css")
_LOADER = """
export default function (component) {
  const host = component.parentElement;
  host.latest = component;
  host.loading ??= import(new URL("view/static/view.js", document.baseURI).href);
  host.loading.then(({ RunView }) => host.latest && (host.view ??= new RunView(host)).update(host.latest));
  return () => { host.view?.destroy(); host.view = host.latest = null; };
}
"""


@cache
def _component() -> Any:
    css = "\n".join(map(static_text, _STYLES))
    return st.components.v2.component(_KEY, html=static_text("view.html"), css=css, js=_LOADER)


def show(run: RunSummary | None, limits: Limits, free: bool, on_request: Callable[[Any], None]) -> None:
    """With no run, it shows the ways in, and meters for `limits`. `on_request` hears what the person chose."""
    data: Json = {"run": None, "meters": meters(limits, Spent(), free)}
    if run:
        data = {"run": run.id, "status": run.status, "recording": run.is_recording, "ticket": tickets.issue(run.id)}

    def requested() -> None:
        if request := st.session_state[_KEY].get("request"):
            on_request(request)

    _component()(key=_KEY, data=data, on_request_change=requested)
