"""A plain chat with a published agent."""

from collections.abc import Mapping

import streamlit as st

from engine.records import GOING, SavedAgent
from ui import frame
from ui.ask import chat
from ui.widgets import messages


def show() -> None:
    with st.container(key="narrow_page"):
        agents = chat.offered()
        if not agents and "agent" not in st.query_params:
            st.title("Ask")
            st.write("Published agents answer questions here. To publish one, save it, then press Use on its card.")
            st.page_link(frame.page("Agents"), label="Go to the agents", icon=":material/arrow_forward:")
            return
        talk = chat.current(agents)
        if (agent := agents.get(talk.agent_id)) is None:
            _offer_others(agents)
            return
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.title(messages.as_typed(agent.spec.name))
            if len(agents) > 1:
                chat.picker(agents, talk)
            if talk.run_ids:
                st.button("New chat", on_click=chat.begin, args=[agent.id])
        if not talk.run_ids:
            st.text(agent.spec.description or "Ask a question below.")
            if example := agent.spec.example_task:
                st.button(messages.as_typed(example[:200]), on_click=chat.ask, args=[agent, talk, example])
        runs = chat.turns(talk)
        messages.show_problem("ask")
    is_busy = bool(runs) and runs[-1].status in GOING
    st.chat_input(
        "Ask a follow-up" if runs else "Ask a question",
        key="ask_text",
        disabled=is_busy,
        on_submit=lambda: chat.ask(agent, talk, st.session_state["ask_text"]),
    )


def _offer_others(agents: Mapping[str, SavedAgent]) -> None:
    st.title("Ask")
    st.warning("The agent that this link is for is not published. Ask whoever sent it for a new one.")
    if agents:
        st.text("These agents are:")
    for id, agent in agents.items():
        st.button(messages.as_typed(agent.spec.name), key=f"ask_{id}", on_click=chat.begin, args=[id])
