"""The Studio's tabs that are ordinary pages: Test, Use, and the making of a tool."""

import streamlit as st

from engine.errors import UserError
from ui import frame
from ui.agents import agent_dialogs, agent_page
from ui.assistants import wrong
from ui.server import workspace
from ui.studio import selection
from ui.test_sets import page as test_sets
from ui.tools import catalogue, opened
from ui.tools.values import own_tool
from ui.widgets import messages


def _test() -> None:
    try:
        agent = workspace().drafts.runnable(selection.draft())
    except UserError as error:
        st.warning(messages.as_typed(f"{error} Mend it under Build, then test it here."))
        return
    test_sets.show(agent)
    st.page_link(frame.page("Compare"), label="Compare strategies or models on one task", icon=":material/compare:")


def _use() -> None:
    draft, space = selection.draft(), workspace()
    if draft.key in space.drafts.handouts():
        st.write("This is your teacher's agent. You can ask it questions from the Class page.")
    elif saved := space.agents.get(draft.key):
        if space.drafts.get(draft.key):
            st.info(f"These use version {saved.version}, without your unsaved changes. Press Save to include them.")
        agent_page.show(saved)
    else:
        st.write(
            "Press **Save** first. Then you can give colleagues a link to this agent, run it over a sheet or on a "
            "schedule, call it from a program, or export it to Python."
        )
        try:
            agent_dialogs.export_button(space.drafts.runnable(draft)[0], None, "export_draft")
        except UserError as error:
            st.warning(messages.as_typed(str(error)))


def _tool() -> None:
    opened.mount_script()
    if not catalogue.show_open_tool("‹ Back to the agent"):
        imported = st.session_state.pop("imported_tools", None)
        selection.add_tools(list(map(own_tool, imported.ids if imported else ())))
        st.rerun()


PAGES = {"test": _test, "use": _use, "tool": _tool, wrong.TAB: wrong.show}
