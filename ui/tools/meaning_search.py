"""Offering search by meaning, showing its download, and turning it on and off."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from engine.errors import UserError
from engine.models.embeddings import DOWNLOAD_SIZE, EMBEDDER, WEIGHTS
from engine.records import Upload
from engine.support.text import count, file_size
from engine.tool import ToolError
from tool_library.search.index import Index
from ui.server import workspace
from ui.tools import uploads
from ui.widgets import messages, ticking

_PLACE = "meaning"
_STEP = "meaning_step"
_ABOUT = "It finds “annual leave” when the agent asks for “holiday allowance”, also across languages."
_SOURCE = "Its model comes once from Hugging Face, and runs on this computer."


def show() -> None:
    """The switch, which is also the offer while one is due."""
    if is_due(bool(_documents())):
        return offer()
    is_on = workspace().inventory.connections.services.by_meaning
    with st.container(border=True, gap="xsmall", key="meaning_switch"):
        st.markdown(f"**Search by meaning** is {'on' if is_on else 'off'}")
        st.caption(_ABOUT if _is_ready() else f"{_ABOUT} {_SOURCE}")
        if is_on:
            _backlog()
            st.button("Turn it off", on_click=_turn_off)
        else:
            _accept_button()


def is_due(has_documents: bool) -> bool:
    """Whether there is an offer to answer, or a download to watch. Only the owner decides."""
    if not workspace().is_owner:
        return False
    services = workspace().inventory.connections.services
    is_wanted = not _is_ready() if services.by_meaning else has_documents and not services.meaning_declined
    return is_wanted or _STEP in st.session_state


def is_document(upload: Upload) -> bool:
    return workspace().inventory.collections.kind_for(upload.name).id == "search_docs"


def offer() -> None:
    with st.container(border=True, gap="xsmall", key="meaning_offer"):
        if st.session_state.get(_STEP) == "accepted":
            _begin()
        if EMBEDDER.installation and EMBEDDER.installation.state == "working":
            st.session_state[_STEP] = "begun"
            return ticking.every(0.5, _progress)()
        if st.session_state.get(_STEP) == "begun":
            _finish()
        if problem := messages.problem(_PLACE):
            st.error(messages.as_typed(problem))
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                st.markdown(f"**{_question()}**")
                st.caption(_ABOUT if _is_ready() else f"{_ABOUT} {_SOURCE}")
            _accept_button()
            st.button("Not now", key="meaning_later", type="tertiary", on_click=_not_now)


def _question() -> str:
    if not workspace().inventory.connections.services.by_meaning:
        return "Search by meaning too?"
    need = "has a model that does not work" if WEIGHTS.installed else "needs its new model"
    return f"Search by meaning {need}. Only keywords are searched for now."


def _accept_button() -> None:
    label = "Turn it on" if _is_ready() else f"Download ({file_size(DOWNLOAD_SIZE)})"
    st.button(label, key="meaning_accept", on_click=st.session_state.__setitem__, args=[_STEP, "accepted"])


def _is_ready() -> bool:
    return WEIGHTS.installed and not WEIGHTS.failed_to_load


def _begin() -> None:
    """It is on from here, so that the page need not stay open until the download ends."""
    with messages.problems_at(_PLACE):
        if not _is_ready():
            with st.spinner("Asking the model hub…"):
                EMBEDDER.download()
        workspace().inventory.connections.change(by_meaning=True)
    st.session_state[_STEP] = "begun"


def _progress() -> None:
    if not (installation := EMBEDDER.installation) or installation.state != "working":
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.progress(installation.share, messages.as_typed(f"Search by meaning: {installation.text}"))
        st.button("Cancel", key="meaning_cancel", on_click=_not_now)


def _finish() -> None:
    del st.session_state[_STEP]
    if messages.problem(_PLACE):
        return
    with messages.problems_at(_PLACE):
        if not _is_ready() and EMBEDDER.installation and EMBEDDER.installation.state == "failed":
            raise UserError(EMBEDDER.installation.text)
        if workspace().inventory.connections.services.by_meaning:
            _prepare_documents()
            messages.toast("Search by meaning is on.")
        st.rerun()


def _prepare_documents() -> None:
    """A long one carries on in the background."""
    inventory = workspace().inventory
    try:
        with st.spinner("Starting the model…"):
            EMBEDDER.embed(["A trial"])
    except ToolError as error:
        raise UserError(
            "The model would not start. Close other programs to free some memory, or download it again."
        ) from error
    with uploads.progress_bar() as progress:
        for upload in _documents():
            with suppress(ToolError, UserError):  # A run that needs the document says what is wrong with it.
                Index(replace(inventory.supplies(progress=progress), files=[inventory.blobs.file(upload.pinned())]))


def _documents() -> list[Upload]:
    return [
        file for collection in workspace().inventory.collections.all() for file in collection.files if is_document(file)
    ]


def _backlog() -> None:
    from tool_library.search.vectors import backlog

    def show_progress() -> None:
        if not (jobs := backlog()):
            st.rerun()
        st.progress(jobs[0].share, f"Preparing {count(len(jobs), 'document')}. Keywords are searched meanwhile.")

    if backlog():
        ticking.every(1, show_progress)()


def _not_now() -> None:
    _turn_off()
    messages.toast("You can turn search by meaning on later, in the Library under Your files.")


def _turn_off() -> None:
    for key in (_STEP, f"problem_{_PLACE}"):
        st.session_state.pop(key, None)
    if EMBEDDER.installation:
        EMBEDDER.installation.cancel()
    workspace().inventory.connections.change(by_meaning=False, meaning_declined=True)
