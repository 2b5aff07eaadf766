"""Offering a local model, and showing its download."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import streamlit as st

from engine.errors import UserError
from engine.models.local.weights import Weights, catalogue
from engine.support.text import file_size
from ui.server import workspace
from ui.widgets import messages, ticking

if TYPE_CHECKING:
    from engine.models.local.install import Installation, Offer

_KEY = "download_wish"


@dataclass
class _Wish:
    weights: Weights | None
    """None is the best that can be had."""
    place: str
    """The page that asked, and alone shows the offer."""
    as_default: bool
    open_choice: bool
    offer: "Offer | None" = None
    installation: "Installation | None" = None
    problem: str = ""

    def choose(self, weights: Weights | None) -> None:
        self.weights, self.offer, self.problem = weights, None, ""


def ask_for(weights: Weights | None, place: str, as_default: bool = False) -> None:
    st.session_state[_KEY] = _Wish(weights, place, as_default, open_choice=weights is None)


def dismiss() -> None:
    st.session_state.pop(_KEY, None)


def show(place: str, accept_label: str, when_installed: Callable[[], None]) -> None:
    """The download that is under way, or the offer that is waiting, if there is either."""
    installation, wish = workspace().models.installation, st.session_state.get(_KEY)
    if installation and installation.state == "working":
        if wish:
            wish.installation = installation
        with st.container(border=True):
            ticking.every(0.5, _progress)()
    elif wish and wish.place == place:
        finished, wish.installation = wish.installation, None
        if finished and finished.state == "done":
            if wish.as_default and finished.offer.weights == wish.weights:
                workspace().models.set_default_local(wish.weights)
            dismiss()
            when_installed()
            st.rerun()
        if finished and finished.state == "failed":
            wish.problem = finished.text
        with st.container(border=True):
            _offer(wish, accept_label)


def _offer(wish: _Wish, accept_label: str) -> None:
    from engine.models.local.install import offer

    if not (wish.offer or wish.problem):
        try:
            with st.spinner("Asking the model hub what there is to download…"):
                wish.offer = offer(wish.weights)
        except UserError as error:
            wish.problem = str(error)
    if wish.problem:
        st.error(messages.as_typed(wish.problem))
    if wish.offer:
        title = messages.as_typed(wish.offer.weights.title)
        st.markdown(f"**Download {title} ({file_size(wish.offer.size)})?**  \n{_describe(wish.offer)}")
    with st.container(horizontal=True, vertical_alignment="center"):
        if wish.offer:
            st.button(accept_label, key="accept_download", type="primary", on_click=_accept, args=[wish])
        else:
            st.button("Try again", type="primary", on_click=wish.choose, args=[wish.weights])
        st.button("Not now", on_click=dismiss)
        if wish.open_choice:
            st.caption("Other models:", width="content")
            for other in catalogue():
                if not wish.offer or other != wish.offer.weights:
                    about = f"{other.about} Needs {other.memory_gb:g} GB of memory."
                    st.button(other.title, type="tertiary", help=about, on_click=wish.choose, args=[other])


def _accept(wish: _Wish) -> None:
    assert wish.offer
    wish.problem, wish.installation = "", workspace().models.install(wish.offer)


def _describe(offer: "Offer") -> str:
    weights, fetched = offer.weights, offer.already_fetched
    sentences = [
        weights.about,
        "It comes once from Hugging Face, then runs on this computer: free, offline and with no key.",
        "It takes much less room once it is prepared." if offer.needs_converting else "",
        f"Licence: {weights.licence}." if weights.licence else "",
        f"{file_size(fetched)} is here already, and the download carries on from there." if fetched else "",
    ]
    return " ".join(filter(None, sentences))


def _progress() -> None:
    installation = workspace().models.installation
    if installation is None or installation.state != "working":
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.progress(installation.share, messages.as_typed(f"{installation.offer.weights.title}: {installation.text}"))
        st.button("Cancel", on_click=installation.cancel)
