"""Showing what a file asks for, and taking the person's answer."""

import streamlit as st

from engine.export.grants import Grant, Review
from ui.widgets import messages


def granted(review: Review, file_id: str) -> list[Grant] | None:
    """None until the person has answered. A file that asks for nothing needs no answer."""
    if not review.grants:
        return []
    with st.form(f"consent_{file_id}", border=False):
        st.markdown("  \n".join(f"**{verb}** {messages.as_typed(what)}." for verb, what in review.abilities().items()))
        st.markdown("**It asks for the following. Tick only what you trust it with.**")
        ticked = []
        for number, grant in enumerate(review.grants):
            with st.container(gap=None):
                # The words are in the key, so that a tick never passes to another request.
                if st.checkbox(messages.as_typed(grant.text), key=f"grant_{file_id}_{hash(grant)}"):
                    ticked.append(grant)
                messages.quiet(grant.without, f"grant_{number}")
        return ticked if st.form_submit_button("Import it", type="primary") else None


def outcome(review: Review, granted: list[Grant]) -> str:
    """In short, for a toast."""
    if review.withheld(granted):
        return "What you did not tick was withheld. To grant it, import the file again."
    return "" if review.grants else "Its agent: " + " ".join(review.lines())
