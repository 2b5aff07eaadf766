"""Importing, renaming, and looking through an agent's versions."""

import streamlit as st

from engine.agent_file import difference, write_agent
from engine.records import SavedAgent
from ui import messages
from ui.services import workspace


@st.dialog("Import an agent")
def import_file() -> None:
    file = st.file_uploader("An agent file, in YAML or JSON", help="It is saved as a new agent, and replaces nothing.")
    if file:
        with messages.problems_at("import"):
            messages.toast(f"Imported “{workspace().agents.import_file(file.getvalue()).spec.name}”.")
            st.rerun()
    messages.show_problem("import")


@st.dialog("Rename")
def rename(agent: SavedAgent) -> None:
    with st.form("rename", border=False):
        name = st.text_input("New name", agent.spec.name, max_chars=80)
        if st.form_submit_button("Rename", type="primary"):
            with messages.problems_at("rename"):
                workspace().agents.rename(agent, name)
                st.rerun()
    messages.show_problem("rename")


@st.dialog("Versions", width="medium")
def versions(agent_id: str) -> None:
    history = workspace().agents.versions(agent_id)
    newest = history[0]
    by_number = {version.version: version for version in history}
    number = st.selectbox(
        "Version",
        by_number,
        format_func=lambda n: (
            f"Version {n} · {messages.when(by_number[n].saved_at)}{' · current' * (n == newest.version)}"
        ),
    )
    chosen, before = by_number[number], by_number.get(number - 1)
    changes, whole = st.tabs(["What changed", "The whole agent"])
    if before:
        changes.caption(f"Lines with − were in version {before.version}. Lines with + are new in version {number}.")
        changes.code(difference(before.spec, chosen.spec), language="diff", wrap_lines=True)
    else:
        changes.caption("This is the first version.")
    whole.code(write_agent(chosen.spec), language="yaml", wrap_lines=True)
    restore_help = "Saves these settings as a new version. No version is lost."
    if st.button("Restore this version", type="primary", disabled=chosen is newest, help=restore_help):
        with messages.problems_at("restore"):
            restored = workspace().agents.restore(newest, chosen)
            messages.toast(f"Version {number} is back, as version {restored.version}.")
            st.rerun()
    messages.show_problem("restore")
