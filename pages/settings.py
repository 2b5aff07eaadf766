"""Connections, local models, prices, caps and tokens."""

import streamlit as st

from ui.server import workspace
from ui.settings import caps_and_tokens, local_models, prices, providers, servers
from ui.widgets import messages


def show() -> None:
    with st.container(key="narrow_page"):
        st.title("Settings")
        if not workspace().is_owner:
            st.text("Your teacher sets up the models, tools and budgets. The Class page shows yours.")
            with st.container(border=True):
                st.subheader("API tokens")
                caps_and_tokens.tokens()
            return
        with st.container(border=True):
            st.subheader("On this computer")
            local_models.show()
        with st.container(border=True, key="claude"):
            st.subheader("Claude")
            providers.show("anthropic")
        with st.container(border=True, key="servers"):
            st.subheader("Model servers")
            servers.show()
        with st.container(border=True, key="openai"):
            st.subheader("OpenAI-compatible server")
            st.caption("The built-in connection, for models written `openai:ID`. For OpenAI itself, give only a key.")
            providers.show("openai")
        with st.container(border=True, key="prices"):
            st.subheader("Prices")
            prices.show()
        parts = {
            "Spending": caps_and_tokens.spending,
            "Keeping runs": caps_and_tokens.keeping,
            "API tokens": caps_and_tokens.tokens,
        }
        for title, draw in parts.items():
            with st.container(border=True):
                st.subheader(title)
                draw()
        messages.quiet(f"Agents, runs and keys are kept in {workspace().home}", "home")
