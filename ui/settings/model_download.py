"""Offering a local model, and showing its download."""

from collections.abc import Callable, Sequence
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
    among: Sequence[Weights] = ()
    """What the best is chosen from, if not from all that fit."""
    offer: "Offer | None" = None
    installation: "Installation | None" = None
    problem: str = ""

    def choose(self, weights: Weights | None) -> None:
        self.weights, self.offer, self.problem = weights, None, ""


def ask_for(weights: Weights | None, place: str, as_default: bool = False, among: Sequence[Weights] = ()) -> None:
    st.session_state[_KEY] = _Wish(weights, place, as_default, weights is None and not among, among)


def is_asked_at(place: str) -> bool:
    return getattr(st.session_state.get(_KEY), "place", None) == place


def dismiss() -> None:
    st.session_state.pop(_KEY, None)


def show(place: str, accept_label: str, when_installed: Callable[[], None]) -> None:
    """The download that is under way, or the offer that is waiting, if there is either."""
    installation, requested = workspace().models.installation, st.session_state.get(_KEY)
    if installation and installation.state == "working":
        if requested:
            requested.installation = installation
        with st.container(border=True):
            ticking.every(0.5, _progress)()
    elif requested and requested.place == place:
        finished, requested.installation = requested.installation, None
        if finished and finished.state == "done":
            if requested.as_default and finished.offer.weights in (requested.weights, *requested.among):
                workspace().models.set_default_local(finished.offer.weights)
            dismiss()
            when_installed()
            st.rerun()
        if finished and finished.state == "failed":
            requested.problem = finished.text
        with st.container(border=True):
            _offer(requested, accept_label)


def _offer(requested: _Wish, accept_label: str) -> None:
    from engine.models.local.install import offer

    if not (requested.offer or requested.problem):
        try:
            with st.spinner("Asking the model hub what there is to download…"):
                requested.offer = offer(requested.weights, requested.among)
        except UserError as error:
            requested.problem = str(error)
    if requested.problem:
        st.error(messages.as_typed(requested.problem))
    if requested.offer:
        title = messages.as_typed(requested.offer.weights.title)
        st.markdown(f"**Download {title} ({file_size(requested.offer.size)})?**  \n{_describe(requested.offer)}")
    with st.container(horizontal=True, vertical_alignment="center"):
        if requested.offer:
            st.button(accept_label, key="accept_download", type="primary", on_click=_accept, args=[requested])
        else:
            st.button("Try again", type="primary", on_click=requested.choose, args=[requested.weights])
        st.button("Not now", on_click=dismiss)
        if requested.open_choice:
            st.caption("Other models:", width="content")
            for other in catalogue():
                if not requested.offer or other != requested.offer.weights:
                    about = f"{other.about} Needs {other.memory_gb:g} GB of memory."
                    st.button(other.title, type="tertiary", help=about, on_click=requested.choose, args=[other])


def _accept(requested: _Wish) -> None:
    assert requested.offer
    requested.problem, requested.installation = "", workspace().models.install(requested.offer)


def _describe(offer: "Offer") -> str:
    weights, fetched = offer.weights, offer.already_fetched
    sentences = [
        weights.about,
        "It comes once from Hugging Face, then runs on this computer: free, offline and with no key.",
        offer.prospects,
        f"Licence: {weights.licence}." if weights.licence else "",
        "" if offer.fits_on_disk else f"It needs {file_size(offer.room_needed)} free, which is more than the disk has.",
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
