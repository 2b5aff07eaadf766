"""Importing, exporting, renaming, and looking through an agent's versions."""

from functools import partial
from io import BytesIO
from typing import Any

import streamlit as st

from engine.agents.yaml_file import difference, write_agent
from engine.errors import UserError
from engine.export.grants import Grant, Review
from engine.records import SavedAgent
from engine.spec import AgentSpec
from engine.support.text import file_stem
from ui.server import workspace
from ui.tools import uploads
from ui.widgets import consent, messages
from ui.widgets.download_button import download_button

_HOW_TO_GRANT = "To grant what was withheld, import the file again and tick it, or set it up in the Studio."


@st.dialog("Import an agent")
def import_file() -> None:
    help = "It is saved as a new agent, and replaces nothing."
    if file := st.file_uploader("An agent file (YAML or JSON), or a ZIP with its files", help=help):
        with messages.problems_at("import"):
            review = workspace().transfer.review(file)
            if (granted := consent.granted(review, file.file_id)) is not None:
                _import(file, review, granted)
    messages.show_problem("import")


def _import(file: uploads.File, review: Review, granted: list[Grant]) -> None:
    with uploads.progress_bar() as progress:
        imported = workspace().transfer.imported(file, progress, granted)
    for line in [imported.summary, *([] if review.grants else review.lines())]:
        uploads.tell("import", "success", line)
    withheld = review.withheld(granted)
    for line in [*imported.to_do, *withheld, *[_HOW_TO_GRANT] * bool(withheld)]:
        uploads.tell("import", "warning", line)
    st.rerun()


@st.dialog("Export")
def export(spec: AgentSpec, saved: SavedAgent | None) -> None:
    transfer = workspace().transfer
    try:
        transfer.exported(spec, saved)
    except UserError as error:
        st.error(messages.as_typed(f"“{spec.name}” cannot be exported, since the file could not be imported. {error}"))
        return

    def with_files() -> BytesIO:
        transfer.export_with_files(output := BytesIO(), spec, saved)
        return output

    st.text("Its settings, sub-agents and your own tools go with it. Secrets never do. Should its files go too?")
    with st.container(horizontal=True):
        download_button(
            "With its files",
            with_files,
            f"{file_stem(spec.name, 'agent')}.zip",
            "application/zip",
            type="primary",
        )
        _plain_export("Without them", spec, saved)


def export_button(spec: AgentSpec, saved: SavedAgent | None, key: str) -> None:
    try:
        is_plain = workspace().transfer.is_plain(spec, saved)
    except UserError:  # The dialog says what is wrong.
        is_plain = False
    if is_plain:
        _plain_export("Export", spec, saved, key=key, type="tertiary")
    elif st.button("Export", key=f"{key}_choice", type="tertiary"):
        export(spec, saved)


def _plain_export(label: str, spec: AgentSpec, saved: SavedAgent | None, **options: Any) -> None:
    content = partial(workspace().transfer.exported, spec, saved)
    download_button(label, content, f"{file_stem(spec.name, 'agent')}.yaml", "application/yaml", **options)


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
