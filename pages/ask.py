"""A plain chat with a published agent."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from engine.inventory.attachments import LARGEST
from engine.records import GOING, RunSummary, SavedAgent
from ui import frame
from ui.ask import chat
from ui.widgets import input_fields, messages


def show() -> None:
    with st.container(key="narrow_page"):
        agents = chat.offered()
        if not agents and "agent" not in st.query_params:
            st.title("Ask")
            st.write("Published agents answer questions here. To publish one, save it, then open its Use tab.")
            st.page_link(frame.page("Agents"), label="Go to the agents", icon=":material/arrow_forward:")
            return
        talk = chat.current(agents)
        agent = agents.get(talk.agent_id)
        runs = _conversation(agents, agent, talk) if agent else _without_agent(agents, talk)
    if agent or st.session_state.get("ask_text"):  # A question that was typed is kept for another agent.
        st.chat_input(
            "Ask a follow-up" if runs else "Ask a question",
            key="ask_text",
            disabled=agent is None or (bool(runs) and runs[-1].status in GOING),
            accept_file="multiple",
            max_upload_size=LARGEST // 10**6,
            on_submit=partial(_send, agent, talk) if agent else None,
        )


def _send(agent: SavedAgent, talk: chat.Chat) -> None:
    sent = st.session_state["ask_text"]
    chat.ask(agent, talk, sent.text, sent.files)


def _conversation(agents: Mapping[str, SavedAgent], agent: SavedAgent, talk: chat.Chat) -> list[RunSummary]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title(messages.as_typed(agent.spec.name))
        if len(agents) > 1:
            chat.picker(agents, talk)
        if talk.run_ids:
            st.button("New chat", on_click=chat.begin, args=[agent.id])
    if not talk.run_ids:
        st.text(agent.spec.description or "Ask a question below.")
        input_fields.show(agent.spec.inputs, agent.id)
        if agent.spec.inputs:
            st.button("Send these alone", on_click=chat.ask, args=[agent, talk, ""])
        elif (example := agent.spec.example_task) and not agent.spec.example_attachments:
            st.button(messages.as_typed(example[:200]), on_click=chat.ask, args=[agent, talk, example])
    runs = chat.turns(talk)
    if talk.run_ids and all(run.status != "answered" for run in runs):  # After an answer, the chat keeps its inputs.
        input_fields.show(agent.spec.inputs, agent.id)
    messages.show_problem("ask")
    return runs


def _without_agent(agents: Mapping[str, SavedAgent], talk: chat.Chat) -> list[RunSummary]:
    st.title("Ask")
    runs = chat.turns(talk)
    if not messages.show_problem("ask"):
        st.warning("The agent that this link is for is not published. Ask whoever sent it for a new one.")
    if agents:
        st.text("You can ask one of these instead:")
    for id, agent in agents.items():
        st.button(messages.as_typed(agent.spec.name), key=f"ask_{id}", on_click=chat.begin, args=[id])
    return runs
