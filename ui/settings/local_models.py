"""The models on this computer: downloading, removing, and choosing the default."""

from contextlib import suppress

import streamlit as st

from engine.errors import UserError
from engine.models.local import speed
from engine.models.local import weights as local
from engine.models.local.prompt_caches import KEEP_DAYS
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
    _better_model()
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
    _prompt_caches()


def _better_model() -> None:
    """The hub is asked only at a press, so that opening Settings contacts nobody."""
    better = local.better_than_installed()
    if better or not local.best_installed():
        with st.container(horizontal=True, vertical_alignment="center"):
            if better:
                subject = "Better models fit" if better[1:] else "A better model fits"
                st.markdown(f"**{subject} this computer:** {', '.join(weights.title for weights in better)}.")
            else:
                st.markdown("Loopglass can choose the best of these that fits this computer and can be downloaded.")
            asked = {"place": "settings", "as_default": bool(better), "among": better}
            st.button("Find the best", on_click=model_download.ask_for, args=[None], kwargs=asked)


def _prompt_caches() -> None:
    caches = workspace().models.prompt_caches
    if size := caches.size:
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                st.text("Prompt caches")
                messages.quiet(
                    f"{file_size(size)} of instructions and documents that a model has read, kept so that agents "
                    f"start quickly. Each is deleted after {KEEP_DAYS} days without use.",
                    "prompt_caches",
                )
            st.button("Clear", key="clear_prompt_caches", on_click=caches.drop)


def _state(weights: local.Weights) -> str:
    if weights.failed_to_load:
        return "It would not load on this computer."
    if weights.installed:
        size = weights.path.stat().st_size
        return f"{file_size(size)} on disk. {speed.step_time(weights, size)}"
    size, memory = weights.likely_size, f"Needs {weights.memory_gb:g} GB of memory"
    original = file_size(int(weights.parameters * local.ORIGINAL_BYTES_A_PARAMETER))
    download = f"A download of about {file_size(size)}" + f" ({original} if it must be converted)" * bool(
        weights.convert
    )
    if weights not in local.suitable():
        return f"{download}. {memory}, which is more than this computer has."
    return f"{download}. {memory}. {speed.step_time(weights, size)}"


def _row(weights: local.Weights, is_default: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.text(weights.title)
            messages.quiet(f"{weights.about}\n{_state(weights)}".strip(), weights.id)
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
