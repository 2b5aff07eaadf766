"""The named connections: looking for servers on this computer, adding one, and each one's own form."""

from urllib.parse import urlsplit

import streamlit as st

from engine.errors import UserError
from engine.settings.connection_test import refresh_models
from engine.settings.discovery import connect_local_servers
from engine.settings.servers import KINDS, KindId, Server
from engine.support import background
from engine.support.text import count
from ui.server import workspace
from ui.settings import providers
from ui.widgets import messages

_NONE_FOUND = (
    "Neither Ollama nor LM Studio answered at its usual address. Start one (in LM Studio, under Developer), "
    "then look again. If it has another address, add it as a connection."
)


def show() -> None:
    st.caption("Connect as many as you like. Their models appear under Model in the Studio.")
    for name, server in workspace().settings.preferences.servers.items():
        _connection(name, server)
    with st.container(horizontal=True):
        is_looking = st.button("Look for Ollama and LM Studio", icon=":material/search:")
        st.button("Add a connection", icon=":material/add:", on_click=_set_adding, args=[True])
    if is_looking:
        _look()
    if st.session_state.get("adding_server"):
        _new_connection()
    if found := st.session_state.pop("servers_found", None):
        st.success(messages.as_typed(found))
    messages.show_problem("servers")


def _connection(name: str, server: Server) -> None:
    models = workspace().models
    title, listed = models.settings.about(name).title, list(models.listed(name))
    with st.expander(messages.as_typed(title), key=f"server_{name}"):
        state = count(len(listed), "model") if models.settings.is_set_up(name) else "It needs a key"
        example = f"{name}:{listed[0] if listed else 'ID'}"
        st.caption(messages.as_typed(f"{state} at {urlsplit(server.url).netloc}. In an agent file, write {example}"))
        providers.show(name)
        if st.button("Remove connection", key=f"remove_server_{name}", type="tertiary"):
            _confirm_removal(name)


@st.dialog("Remove this connection?")
def _confirm_removal(name: str) -> None:
    title = workspace().settings.about(name).title
    st.text(f"The key and prices of {title} go too. Agents that use it will need another model.")
    if st.button("Remove it", type="primary"):
        _remove(name)
        st.rerun()


def _look() -> None:
    with messages.problems_at("servers"), st.spinner("Looking…"):
        if found := background.submit(connect_local_servers(workspace().models)).result():
            st.session_state["servers_found"] = " ".join(found)
            st.rerun()
        st.info(_NONE_FOUND)


def _new_connection() -> None:
    with st.container(border=True, key="new_server"):
        kind = st.selectbox("Service", list(KINDS), format_func=lambda kind: KINDS[kind].title, key="new_server_kind")
        known = KINDS[kind]
        with st.form(f"new_server_{kind}", border=False):
            help = "An agent file names a model by this, a colon and the model's id."
            name = st.text_input("Name", known.name, placeholder="office-server", help=help)
            url = st.text_input("Address (base URL)", known.url, placeholder="http://localhost:8000/v1")
            hint = "Paste a key" if known.needs_key else "Only if the server needs one"
            key = st.text_input("API key", type="password", placeholder=hint, autocomplete="off")
            with st.container(horizontal=True):
                is_sent = st.form_submit_button("Add", type="primary")
                st.form_submit_button("Cancel", type="tertiary", on_click=_set_adding, args=[False])
        if is_sent:
            _add(name, kind, url, key)


def _add(name: str, kind: KindId, url: str, key: str) -> None:
    """It stays even if it lists nothing, since the server may only be switched off."""
    models = workspace().models
    with messages.problems_at("servers"), st.spinner("Connecting…"):
        name = models.settings.add_server(name, kind, url, key)
        _set_adding(False)
        title = models.settings.about(name).title
        try:
            listed = background.submit(refresh_models(models, name)).result()
        except UserError as error:
            raise UserError(f"{title} is added, but its models could not be listed. {error}") from None
        st.session_state["servers_found"] = f"{title} is added, with {count(len(listed), 'model')}."
    if not st.session_state["adding_server"]:
        st.rerun()


def _set_adding(is_adding: bool) -> None:
    st.session_state["adding_server"] = is_adding


def _remove(name: str) -> None:
    with messages.problems_at("servers"):
        workspace().settings.remove_server(name)
        messages.toast("The connection is removed.")
