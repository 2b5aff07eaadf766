"""Choosing a model, with a place for its key and a word on what leaves this computer."""

from functools import partial

import streamlit as st

from engine.errors import UserError
from engine.settings.connection_test import refresh_models
from engine.spec import AgentSpec
from engine.support import background
from engine.support.model_id import ModelId
from engine.support.validation import checked
from ui import frame
from ui.editor import draft
from ui.server import workspace
from ui.widgets import messages


def show() -> None:
    models, settings = workspace().models, workspace().settings
    model = draft.current().values["model"]
    labels = {choice: models.label(choice) for choice in [*models.choices(), model]}
    provider = ModelId.parse(model).provider
    is_owner = workspace().is_owner
    needs_key = is_owner and provider == "anthropic" and not settings.is_set_up("anthropic")
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        st.selectbox(
            "Model",
            accept_new_options=is_owner,
            help="Pick one, or type any other: `anthropic:ID`, `ollama:ID` or `local:owner/repository`."
            if is_owner
            else None,
            **draft.widget("model", take=partial(_choose, labels), choices=labels),
        )
        if is_owner and not needs_key:
            popover = st.popover("Key", help="Paste an API key to use Claude", key="key_popover", on_change="rerun")
            if popover.open:
                with popover:
                    _key_form()
    messages.show_problem("model")
    st.caption(messages.as_typed(models.what_leaves(model)))
    if needs_key:
        _key_form()


def other_model(label: str, without: str, *place: str) -> None:
    """A further model for the agent, if it is to have one."""
    models, chosen = workspace().models, draft.form().value(*place)
    choices = filter(None, [*models.choices(), draft.current().values["model"], chosen])
    labels = {"": without, **{choice: models.label(choice) for choice in choices}}
    st.selectbox(label, **draft.widget(*place, unset="", choices=labels))
    if chosen:
        st.caption(messages.as_typed(models.what_leaves(chosen)))


def _choose(labels: dict[str, str], typed: str | None) -> None:
    typed = (typed or "local").strip()
    if typed.startswith("claude-"):
        typed = f"anthropic:{typed}"
    elif typed not in labels and (":" not in typed or workspace().models.missing_connection(typed)):
        # Enter sends a search as it was typed, not what it found. Ollama's own names have a colon.
        typed = next((model for model, label in labels.items() if typed.casefold() in label.casefold()), typed)
    with messages.problems_at("model"):
        draft.put("model", checked(AgentSpec, {"name": "-", "model": typed}, "Not changed").model)


def _key_form() -> None:
    source = workspace().settings.key_source("anthropic")
    if source == "environment":
        st.caption("Claude's key comes from ANTHROPIC_API_KEY.")
    else:
        with st.form("key_form", clear_on_submit=True, border=False):
            placeholder = "A key is saved. Paste another to replace it." if source else "sk-ant-…"
            st.text_input(
                "Claude API key", type="password", key="pasted_key", placeholder=placeholder, autocomplete="off"
            )
            st.form_submit_button("Save key", on_click=_save_key)
        st.caption("It is kept on this computer, in a file that only you can read.")
    st.page_link(frame.page("Settings"), label="Ollama, OpenAI and other servers", icon=":material/settings:")


def _save_key() -> None:
    models, values = workspace().models, draft.current().values
    key, st.session_state["pasted_key"] = st.session_state["pasted_key"], ""
    with messages.problems_at("model"):
        if not key.strip():
            raise UserError("The key field was empty. Paste your key, then save it.")
        workspace().settings.set_key("anthropic", key)
        background.submit(refresh_models(models, "anthropic"))
        if ModelId.parse(values["model"]).provider != "anthropic":
            values["model"] = models.default()
        messages.toast("The key is saved.")
        st.rerun()  # Every list of models changes.
