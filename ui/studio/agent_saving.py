"""Choosing which agent to edit, and saving or exporting it."""

from contextlib import suppress

import streamlit as st

from engine.agents.examples import example_agents
from engine.agents.yaml_file import difference
from engine.errors import UserError
from engine.records import EditConflict, SavedAgent
from engine.spec import AgentSpec
from ui.agents import agent_dialogs
from ui.editor import draft
from ui.server import workspace
from ui.studio import parts, selection
from ui.widgets import messages
from ui.widgets.binding import BoundValues, with_text

_NEW = "new"


def new_agent() -> None:
    name = workspace().agents.free_name("My agent")
    selection.show_agent(AgentSpec.model_validate({"name": name, "tools": ["calculator"]}), None)


def show_picker() -> None:
    parts.part("agent", _picker, draft.origin)


def show_footer() -> None:
    with st.container(key="saving"):
        parts.part("name", _name, lambda: (draft.values("name"), messages.problem("save")))
        parts.part("standing", _standing, lambda: (draft.origin(), draft.values(), draft.current().as_run))


def _picker() -> None:
    saved = workspace().agents.saved()
    agents: dict[str, tuple[AgentSpec, SavedAgent | None]] = {agent.id: (agent.spec, agent) for agent in saved}
    labels = {agent.id: agent.spec.name for agent in saved}
    for key, handout in draft.handouts().items():
        agents[key], labels[key] = (handout.spec, handout), f"{handout.spec.name} (your teacher's)"
    for example in example_agents():
        key = draft.Draft(example).key
        agents[key], labels[key] = (example, None), f"{example.name} (example)"
    for key, other in draft.all_drafts().items():
        if key not in agents and (other.changed or other is draft.current()):
            agents[key], labels[key] = (other.base, other.saved), f"{other.base.name} (not saved)"
    labels[_NEW] = "New agent…"

    def choose(key: str) -> None:
        new_agent() if key == _NEW else selection.show_agent(*agents[key])

    # A new widget for other agents, so that one that has gone cannot be chosen.
    form = BoundValues({"picker": draft.current().key}, str(hash(tuple(labels))), parts.updating)
    st.selectbox("Agent", label_visibility="collapsed", **form.widget("picker", take=choose, choices=labels))


def _name() -> None:
    if draft.current().handout:
        return
    st.text_input("Name", max_chars=80, label_visibility="collapsed", **with_text(draft.widget("name")))
    st.button("Save", on_click=parts.updating(_save))
    messages.show_problem("save")
    if conflict := st.session_state.pop("conflict", None):
        _resolve(conflict)


def _standing() -> None:
    current = draft.current()
    is_changed = current.changed
    words = "Not saved yet"
    if current.handout:
        words = "This is your teacher's agent. Your changes last while this tab is open, and each run is kept."
    elif current.saved:
        words = f"Version {current.saved.version} · {'' if is_changed else 'no '}unsaved changes"
    elif not is_changed and current.base in example_agents():
        words = "An example. Save makes it yours."
    marks = " unsaved" * is_changed + " only-copy" * any(one.is_only_copy for one in draft.all_drafts().values())
    st.html(f'<p class="standing{marks}">{words}</p>')  # shortcuts.js looks for these.
    if not current.handout:
        with suppress(UserError):
            agent_dialogs.export_button(current.spec(), current.saved, "export_draft")


def _to_save() -> AgentSpec:
    """A saved agent keeps the model that was on show, even if a key is added later."""
    current = draft.current()
    if current.saved and not current.changed:
        return current.base
    kept = {"model": current.values["model"]}
    if not current.saved and current.values["example_task"] == current.base.example_task and selection.task().strip():
        kept["example_task"] = selection.task().strip()
    is_reworked = any(current.values[part] != getattr(current.base, part) for part in ("name", "instructions"))
    if current.base in example_agents() and is_reworked and current.values["description"] == current.base.description:
        kept["description"] = ""  # It describes the example, which this no longer is.
    return current.spec().model_copy(update=kept)


def _save() -> None:
    with messages.problems_at("save"):
        try:
            _saved_as(workspace().agents.save(_to_save(), draft.current().saved))
        except EditConflict as conflict:
            st.session_state["conflict"] = conflict


def _saved_as(saved: SavedAgent) -> None:
    if selection.task().strip() == draft.current().base.example_task:
        selection.set_task(saved.spec.example_task)
    team = workspace().agents.teammates(saved) if draft.current().base.agents else []
    unpacked = f" It works with {', '.join(f'“{name}”' for name in team)}, on the Agents page." * bool(team)
    draft.go_on_as(saved)
    is_left_out = selection.task().strip() not in ("", saved.spec.example_task)
    left_out = " The task is not saved with it: its example task is under More settings › Advanced." * is_left_out
    messages.toast(f"Saved “{saved.spec.name}” as version {saved.version}.{unpacked}{left_out}")


@st.dialog("This agent changed somewhere else", width="medium")
def _resolve(conflict: EditConflict) -> None:
    agents, mine, theirs = workspace().agents, _to_save(), conflict.newest
    st.text(str(conflict))
    if theirs:
        st.caption(f"Lines with − are in version {theirs.version}. Lines with + are yours.")
        st.code(difference(theirs.spec, mine) or "Both made the same change.", language="diff", wrap_lines=True)
    with st.container(horizontal=True), messages.problems_at("conflict"):
        if st.button("Save mine as a copy", type="primary"):
            _saved_as(agents.save_copy(mine))
            st.rerun()
        if theirs and st.button(f"Save mine as version {theirs.version + 1}"):
            _saved_as(agents.save(mine, theirs))
            st.rerun()
        if theirs and st.button("Drop my changes"):
            draft.open_agent(theirs.spec, theirs, discard_changes=True)
            st.rerun()
    messages.show_problem("conflict")
