"""The gallery of saved and example agents."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from engine.agents.examples import example_agents, simple_examples, work_examples
from engine.errors import UserError
from engine.inventory.agents import UNDO_DAYS
from engine.inventory.custom_tools import CUSTOM
from engine.records import SavedAgent
from engine.spec import AgentSpec, ToolUse
from engine.support.text import one_line
from engine.tools.builtin import AGENT
from ui import components, frame
from ui.agents import agent_dialogs
from ui.picture.outline import outline
from ui.server import workspace
from ui.studio import selection
from ui.tools import uploads
from ui.widgets import messages

_COLUMNS = 2


def show() -> None:
    with st.container(key="page"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.title("Agents")
            if workspace().agents.published():
                st.page_link(frame.page("Ask"), label="Ask a published agent")
            if st.button("Import"):
                agent_dialogs.import_file()
            if st.button("New agent", type="primary"):
                selection.new_agent()
                st.switch_page(frame.page("Studio"))
        messages.show_problem("agents")
        uploads.show_outcome("import")
        _undo_offer()
        st.subheader("Yours")
        saved = workspace().agents.saved()
        if not saved:
            st.caption("Agents that you save in the Studio appear here. An example below is a good place to start.")
        _gallery([(agent.spec, agent) for agent in saved])
        st.subheader("Examples from real work")
        st.caption("Each comes with sample files, and a test set on its Test tab.")
        _gallery([(example, None) for example in work_examples()])
        st.subheader("Simple examples")
        st.caption("Each shows one tool or one strategy. The lessons use some of them.")
        _gallery([(example, None) for example in simple_examples()])
        _recently_deleted()


def _gallery(agents: Sequence[tuple[AgentSpec, SavedAgent | None]]) -> None:
    for first in range(0, len(agents), _COLUMNS):
        for column, (spec, saved) in zip(st.columns(_COLUMNS), agents[first : first + _COLUMNS], strict=False):
            key = saved.id if saved else f"example_{example_agents().index(spec)}"
            with column.container(border=True, height="stretch", vertical_alignment="distribute", key=f"card_{key}"):
                _summary(spec, saved, key)
                _buttons(spec, saved, key)


def _summary(spec: AgentSpec, saved: SavedAgent | None, key: str) -> None:
    with st.container(gap="xxsmall"):
        messages.title(spec.name, key)
        st.text(one_line(spec.description or spec.instructions, 160) or "No instructions yet.")
        components.picture(outline(spec, lambda _, tool: tool.name or _title(tool), _name_of), f"picture_{key}")
        if saved:
            messages.quiet(f"Version {saved.version} · {messages.when(saved.saved_at)}", key)


def _name_of(reference: str) -> str:
    return versions[0].spec.name if (versions := workspace().agents.versions(reference)) else reference


def _title(tool: ToolUse) -> str:
    try:
        if tool.use == AGENT:
            return _name_of(str(tool.options["agent"]))
        return (
            workspace().inventory.custom.named_by(tool).name
            if tool.use == CUSTOM
            else workspace().tools[tool.use].title
        )
    except UserError:
        return "A deleted tool"


def _buttons(spec: AgentSpec, saved: SavedAgent | None, key: str) -> None:
    agents = workspace().agents
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if st.button("Open", key=f"open_{key}"):
            selection.show_agent(spec, saved)
            st.switch_page(frame.page("Studio"))
        if saved and st.button(
            "Publish", key=f"use_{key}", help="Or run it over a sheet, on a schedule or from a program"
        ):
            selection.show_agent(spec, saved, "use")
            st.switch_page(frame.page("Studio"))
        _action("Duplicate", key, lambda: messages.toast(f"Saved “{agents.duplicate(spec).spec.name}”."))
        agent_dialogs.export_button(spec, saved, f"export_{key}")
        if saved:
            if st.button("Rename", key=f"rename_{key}", type="tertiary"):
                agent_dialogs.rename(saved)
            if st.button("Versions", key=f"versions_{key}", type="tertiary"):
                agent_dialogs.versions(saved.id)
            if not agents.users_of(saved):
                _action("Delete", key, lambda: _delete(saved))
            elif st.button("Delete", key=f"Delete_{key}", type="tertiary"):
                _confirm_deletion(saved)


def _action(label: str, key: str, act: Callable[[], None]) -> None:
    def guarded() -> None:
        with messages.problems_at("agents"):
            act()

    st.button(label, key=f"{label}_{key}", type="tertiary", on_click=guarded)


def _delete(agent: SavedAgent) -> None:
    workspace().agents.delete(agent)
    st.session_state["just_deleted"] = agent


@st.dialog("Delete this agent?")
def _confirm_deletion(agent: SavedAgent) -> None:
    users = ", ".join(f"“{user.spec.name}”" for user in workspace().agents.users_of(agent))
    st.text(f"{users} cannot run without “{agent.spec.name}”. You can bring it back for {UNDO_DAYS} days.")
    if st.button("Delete it", type="primary"):
        with messages.problems_at("agents"):
            _delete(agent)
        st.rerun()


def _undo_offer() -> None:
    with st.container():
        if agent := st.session_state.pop("just_deleted", None):
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                st.text(f"Deleted “{agent.spec.name}”. Its runs are kept.")
                _action("Undo", agent.id, lambda: workspace().agents.undelete(agent))


def _recently_deleted() -> None:
    if deleted := workspace().agents.recently_deleted():
        with st.expander(f"Deleted in the last {UNDO_DAYS} days"):
            for agent in deleted:
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.text(agent.spec.name)
                    _action("Bring back", agent.id, partial(workspace().agents.undelete, agent))
