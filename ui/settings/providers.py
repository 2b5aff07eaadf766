"""One connection's address and key, and "Test connection". A saved key is never sent back to the browser."""

import streamlit as st

from engine.errors import UserError
from engine.settings.connection_test import check_connection, refresh_models
from engine.settings.servers import KINDS
from engine.support import background
from ui.server import workspace
from ui.widgets import messages


def show(connection: str) -> None:
    settings, known = workspace().settings, workspace().settings.about(connection)
    source, fixed_url = settings.key_source(connection), settings.url_from_environment(connection)
    server = settings.server(connection)
    needs_key = KINDS[server.kind].needs_key if server else connection == "anthropic"
    key_state = {
        "environment": f"Set by {known.key_variable}",
        "file": "A key is saved. Paste another to replace it.",
        None: "Paste a key" if needs_key else "Only if the server needs one",
    }
    if result := st.session_state.pop(f"tested_{connection}", None):
        st.session_state[f"api_key_{connection}"] = ""
    with st.form(f"connection_{connection}", border=False):
        st.text_input(
            "Address (base URL)",
            "" if fixed_url else settings.own_url(connection),
            placeholder=f"Set by {known.url_variable}" if fixed_url else known.default_url,
            disabled=fixed_url,
            key=f"url_{connection}",
        )
        st.text_input(
            "API key",
            type="password",
            placeholder=key_state[source],
            disabled=source == "environment",
            autocomplete="off",
            key=f"api_key_{connection}",
        )
        model = _model_to_test(connection)
        with st.container(horizontal=True):
            st.form_submit_button("Save", on_click=_save, args=[connection])
            testing = st.form_submit_button("Test connection")
            if source == "file":
                st.form_submit_button("Remove key", type="tertiary", on_click=_remove_key, args=[connection])
    if not messages.show_problem(_place(connection)) and testing:
        _test(connection, model)
    if result:
        st.success(messages.as_typed(result))


def _place(connection: str) -> str:
    return f"connection_{connection}"


def _model_to_test(connection: str) -> str | None:
    if connection == "anthropic":
        return None
    return st.selectbox(
        "Model to test",
        list(workspace().models.listed(connection)),
        index=None,
        placeholder="The first that the server lists",
        accept_new_options=True,
        help="The test gives it one small sum, to see whether it calls a tool and uses the result.",
        key=f"model_to_test_{connection}",
    )


def _entered(connection: str) -> tuple[str | None, str]:
    is_fixed = workspace().settings.url_from_environment(connection)
    return None if is_fixed else st.session_state[f"url_{connection}"], st.session_state[f"api_key_{connection}"]


def _save(connection: str) -> None:
    settings = workspace().settings
    with messages.problems_at(_place(connection)):
        had_key = settings.key_source(connection)
        settings.set_connection(connection, *_entered(connection))
        st.session_state[f"api_key_{connection}"] = ""
        lost_key = had_key and not settings.key_source(connection)
        messages.toast("Saved. The key is not sent to the new address. Paste one for it." if lost_key else "Saved.")
        if settings.is_set_up(connection):
            background.submit(refresh_models(workspace().models, connection))


def _remove_key(connection: str) -> None:
    with messages.problems_at(_place(connection)):
        workspace().settings.set_key(connection, "")
        messages.toast("The key is removed.")


def _test(connection: str, model: str | None) -> None:
    url, key = _entered(connection)
    with messages.problems_at(_place(connection)), st.spinner("Testing…"):
        try:
            result = background.submit(check_connection(workspace().models, connection, url, key, model)).result()
        except UserError as error:
            kept = " The saved key is unchanged." if key.strip() and workspace().settings.key_source(connection) else ""
            raise UserError(f"{error}{kept}") from None
        st.session_state[f"tested_{connection}"] = result
        st.rerun()
    messages.show_problem(_place(connection))
