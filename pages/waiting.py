"""Every approval and question that waits for this person, whichever run it is in."""

import streamlit as st

from engine.agents.references import tools_in
from engine.runs.inbox import Waiting
from engine.support.text import one_line
from ui import frame
from ui.interventions import questions
from ui.server import workspace
from ui.studio import selection
from ui.widgets import messages, ticking

_OPEN = "waiting_open"
_MOST_LISTED = 50
_THROUGH = {"api": "through the API", "ask": "on the Ask page", "test": "in a test", "sheet": "in a sheet"}
_THROUGH |= {"mcp": "through MCP"}
_ASKERS = {"link": "a visitor, through its link", "schedule": "a schedule", "webhook": "a webhook"}


def show() -> None:
    with st.container(key="narrow_page"):
        st.title("Waiting for you")
        everything = workspace().inbox.all()
        questions.show_problem()
        if not everything:
            st.text("Nothing is waiting. Approvals and questions from every run appear here.")
        # One form at a time, so that a press cannot land on a call that was not read.
        opened = next((one for one in everything if one.id == st.session_state.get(_OPEN)), None)
        for one in everything[:_MOST_LISTED]:
            _card(one, is_open=one is (opened or everything[0]))
        if len(everything) > _MOST_LISTED:
            st.caption(f"{len(everything) - _MOST_LISTED:,} more will appear as these are answered.")
        ticking.every(2, _redraw_on_news)([one.id for one in everything])


def _redraw_on_news(shown: list[str]) -> None:
    if [one.id for one in workspace().inbox.all()] != shown:
        st.rerun()


def _card(one: Waiting, is_open: bool) -> None:
    with st.container(border=True, gap="xsmall", key=f"waiting_{one.id}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(gap=None):
                messages.title(one.agent_name, one.id)
                who = one.asker or _ASKERS.get(one.origin or "", "you")
                asked = f"Asked by {who} {_THROUGH.get(one.origin or '', '')}".strip()
                messages.quiet(f"{asked} · {messages.when(one.since)}", one.id)
            if not one.asker and st.button("See the run", key=f"see_{one.id}", type="tertiary"):
                selection.show_run(one.question.run)
                st.switch_page(frame.page("Studio"))
            if not is_open:
                st.button("Answer", key=f"answer_{one.id}", on_click=_open, args=[one.id])
        if one.task:
            st.text(one_line(one.task, 200))
        if is_open:
            _open(one.id)
            questions.show(one.question, does=_real_call(one))
        else:
            messages.quiet(one_line(one.question.text, 120), f"about_{one.id}")


def _open(id: str) -> None:
    st.session_state[_OPEN] = id


def _real_call(one: Waiting) -> str:
    """A member's log leaves out the service's host, so it is taken from the published agent."""
    if not (one.asker and one.question.call):
        return ""
    published = (agent for agent in workspace().agents.published() if agent.id == one.agent_id)
    uses = (use for agent in published for use in tools_in(agent.spec) if use.use == "http")
    options = [use.options for use in uses if use.name == one.question.call.title]
    return f"Calls {options[0].get('method', 'GET')} {options[0]['url']}" if len(options) == 1 else ""
