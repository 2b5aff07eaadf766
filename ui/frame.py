"""What surrounds every page: the navigation, the styles, and a last net for errors."""

import logging
from collections.abc import Sequence
from typing import Any

import streamlit as st

from engine.errors import StorageError, UserError
from engine.support.disk_errors import explained
from ui import components, server
from ui.assets import PAGE_STYLES, static_text
from ui.widgets import messages, numbers, ticking

_WAITING = "Waiting for you"

logger = logging.getLogger(__name__)


def show(pages: Sequence[Any]) -> None:
    ticking.begin_page()
    numbers.begin_page()
    st.set_page_config("Loopglass", static_text("page/icon.svg"), layout="wide")
    st.logo(static_text("page/logo.svg"), size="large")
    st.html(f"<style>{''.join(map(static_text, PAGE_STYLES))}</style>")
    components.script("page/double_clicks")(key="double_clicks")
    st.session_state["pages"] = {page.title: page for page in pages}
    page = st.navigation(pages, position="top")
    st.session_state["page_titles"] = [*st.session_state.get("page_titles", [""])[-1:], page.title]
    try:
        _keep_to_one_member()
        _waiting_button(is_on_show=page.title == _WAITING)
        page.run()
    except UserError as error:  # Streamlit hands any other to `show_fault`.
        show_fault(error)
    messages.show_toasts()
    server.catch_up()


def _waiting_button(is_on_show: bool) -> None:
    state, button = st.session_state, components.script("page/waiting")
    button(key="waiting_button", data={"isOnShow": is_on_show}, on_open_change=lambda: state.update(opens_waiting=True))
    if state.pop("opens_waiting", False):
        st.switch_page(page(_WAITING))


def show_fault(error: Exception) -> bool:
    """Also for one that a button's callback let through."""
    error = explained(error) or error
    if isinstance(error, UserError):
        st.error(messages.as_typed(str(error)))
        if isinstance(error, server.SignedOut):
            st.html('<a href="/join">Go to the sign-in page</a>')
        elif isinstance(error, StorageError):
            st.button("Try again", key=f"again_{id(error)}", on_click=st.rerun)
    else:
        logger.error("A page failed", exc_info=error)
        st.error(
            "Loopglass hit a fault of its own. Your saved work is safe: reload the page. The terminal has details."
        )
    return True


def _keep_to_one_member() -> None:
    """A tab that reconnects after someone else has signed in keeps nothing of the last person's."""
    state, member = st.session_state, server.workspace().member
    if state.setdefault("member", member) != member:
        state.clear()
        st.rerun()


def has_just_arrived() -> bool:
    """True when the last redraw was of another page."""
    return len(set(st.session_state.get("page_titles", ()))) > 1


def title() -> str:
    """Of the page that is being drawn."""
    return str(st.session_state["page_titles"][-1])


def page(title: str) -> Any:
    return st.session_state["pages"][title]
