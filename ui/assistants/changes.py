"""Showing what a proposal would change, and putting it in the Studio's draft, where Undo takes it back."""

import difflib
import re
from html import escape

import streamlit as st

from engine.agents.documents import document_of
from engine.agents.yaml_file import difference
from engine.spec import AgentSpec
from ui.studio import selection


def show(old: AgentSpec, new: AgentSpec) -> None:
    if old.instructions != new.instructions:
        st.html(f'<div class="reworded" tabindex="0">{_marked(old.instructions, new.instructions)}</div>')
    if (rest := new.model_copy(update={"instructions": old.instructions})) != old:
        st.code(difference(old, rest), language="diff", wrap_lines=True)


def apply(old: AgentSpec, new: AgentSpec, tab: str = "build", task: str | None = None) -> None:
    """Only the settings that differ, since the person may have changed others meanwhile."""
    before, after = document_of(old), document_of(new)
    changes = {name: after.get(name) for name in before | after if before.get(name) != after.get(name)}
    selection.open_draft(selection.current().key, tab, changes=changes, task=task)


def _marked(old: str, new: str) -> str:
    before, after = (re.findall(r"\s*\S+", text) for text in (old, new))
    pieces = []
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(None, before, after).get_opcodes():
        gone, come = escape("".join(before[start:end])), escape("".join(after[new_start:new_end]))
        pieces += [come] if kind == "equal" else [f"<del>{gone}</del>" * bool(gone), f"<ins>{come}</ins>" * bool(come)]
    return "".join(pieces)
