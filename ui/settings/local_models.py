"""The models on this computer: downloading, removing, and choosing the default."""

from contextlib import suppress

import streamlit as st

from engine.errors import UserError
from engine.models.local import weights as local
from engine.support.text import file_size
from ui.server import workspace
from ui.settings import model_download
from ui.widgets import messages


def show() -> None:
    st.caption("A small model that runs here, free and offline. Nothing leaves this computer.")
    default = None
    with suppress(UserError):
        default = workspace().models.weights("local")
    for weights in dict.fromkeys([*local.catalogue(), *local.installed(), *([default] if default else [])]):
        _row(weights, is_default=weights == default)
    with st.container():
        model_download.show("settings", "Download", when_installed=lambda: messages.toast("The model is ready."))
    with st.form("other_model", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Use another GGUF model",
            placeholder="The path of a .gguf file, or owner/repository on Hugging Face",
            help="To pick one file, write `owner/repository:Q4_K_M` or `owner/repository/file.gguf`.",
            key="other_model_name",
        )
        st.form_submit_button("Use it", on_click=lambda: _make_default(st.session_state["other_model_name"]))
    messages.show_problem("local")


def _row(weights: local.Weights, is_default: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.text(weights.title)
            if weights.failed_to_load:
                state = "It would not load on this computer."
            elif weights.installed:
                state = f"{file_size(weights.path.stat().st_size)} on disk."
            else:
                state = f"Needs {weights.memory_gb:g} GB of memory."
            messages.quiet(f"{weights.about} {state}".strip(), weights.id)
        if is_default:
            st.badge("Default", color="green")
        elif weights.installed:
            st.button("Make default", key=f"default_{weights.id}", on_click=_make_default, args=[weights.id])
        if weights.installed:
            st.button(
                "Remove" if weights.downloadable else "Forget",
                key=f"remove_{weights.id}",
                on_click=_remove,
                args=[weights],
            )
        else:
            st.button(
                "Download", key=f"download_{weights.id}", on_click=model_download.ask_for, args=[weights, "settings"]
            )


def _make_default(name: str) -> None:
    with messages.problems_at("local"):
        weights = local.find(name.strip().strip("\"'"))
        if weights.installed:
            workspace().models.set_default_local(weights)
        else:
            model_download.ask_for(weights, "settings", as_default=True)


def _remove(weights: local.Weights) -> None:
    with messages.problems_at("local"):
        workspace().models.remove_local(weights)
