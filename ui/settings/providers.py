"""One provider's address and key, and "Test connection". A saved key is never sent back to the browser."""

import streamlit as st

from engine.errors import UserError
from engine.settings.connection_test import check_connection, refresh_models
from engine.settings.settings import PROVIDERS
from engine.support import background
from engine.support.model_id import ProviderId
from ui.server import workspace
from ui.widgets import messages


def show(provider: ProviderId) -> None:
    settings, known = workspace().settings, PROVIDERS[provider]
    source, fixed_url = settings.key_source(provider), settings.url_from_environment(provider)
    key_state = {
        "environment": f"Set by {known.key_variable}",
        "file": "A key is saved. Paste another to replace it.",
        None: "Paste a key" if provider == "anthropic" else "Only if the server needs one",
    }
    if result := st.session_state.pop(f"tested_{provider}", None):
        st.session_state[f"key_{provider}"] = ""
    with st.form(f"connection_{provider}", border=False):
        st.text_input(
            "Address (base URL)",
            "" if fixed_url else settings.preferences.base_urls.get(provider, ""),
            placeholder=f"Set by {known.url_variable}" if fixed_url else known.default_url,
            disabled=fixed_url,
            key=f"url_{provider}",
        )
        st.text_input(
            "API key",
            type="password",
            placeholder=key_state[source],
            disabled=source == "environment",
            autocomplete="off",
            key=f"key_{provider}",
        )
        model = _model_to_test(provider)
        with st.container(horizontal=True):
            st.form_submit_button("Save", on_click=_save, args=[provider])
            testing = st.form_submit_button("Test connection")
            if source == "file":
                st.form_submit_button("Remove key", type="tertiary", on_click=_remove_key, args=[provider])
    if not messages.show_problem(provider) and testing:
        _test(provider, model)
    if result:
        st.success(messages.as_typed(result))


def _model_to_test(provider: ProviderId) -> str | None:
    if provider == "anthropic":
        return None
    return st.selectbox(
        "Model to test",
        list(workspace().models.listed(provider)),
        index=None,
        placeholder="The first that the server lists",
        accept_new_options=True,
        help="The test gives it one small sum, to see whether it calls a tool and uses the result.",
        key="model_to_test",
    )


def _entered(provider: ProviderId) -> tuple[str | None, str]:
    is_fixed = workspace().settings.url_from_environment(provider)
    return None if is_fixed else st.session_state[f"url_{provider}"], st.session_state[f"key_{provider}"]


def _save(provider: ProviderId) -> None:
    settings = workspace().settings
    with messages.problems_at(provider):
        settings.set_connection(provider, *_entered(provider))
        st.session_state[f"key_{provider}"] = ""
        messages.toast("Saved.")
        if settings.is_set_up(provider):
            background.submit(refresh_models(workspace().models, provider))


def _remove_key(provider: ProviderId) -> None:
    with messages.problems_at(provider):
        workspace().settings.set_key(provider, "")
        messages.toast("The key is removed.")


def _test(provider: ProviderId, model: str | None) -> None:
    url, key = _entered(provider)
    with messages.problems_at(provider), st.spinner("Testing…"):
        try:
            result = background.submit(check_connection(workspace().models, provider, url, key, model)).result()
        except UserError as error:
            kept = " The saved key is unchanged." if key.strip() and workspace().settings.key_source(provider) else ""
            raise UserError(f"{error}{kept}") from None
        st.session_state[f"tested_{provider}"] = result
        st.rerun()
    messages.show_problem(provider)
