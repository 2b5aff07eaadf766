"""One tab's conversation on the Ask page. Each turn is a run that follows the last one with an answer."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import streamlit as st
from streamlit.typing import UploadedFile

from engine.errors import UserError
from engine.events import End, Notice
from engine.log.endings import SHARED_CAP
from engine.records import GOING, RunSummary, SavedAgent
from engine.values.task import Task
from ui import components
from ui.assistants import wrong
from ui.interventions import questions
from ui.run_view import mount, present
from ui.server import feed, workspace
from ui.widgets import input_fields, messages, ticking
from ui.widgets.binding import BoundValues

_KEY = "chat"
_MOST_TURNS = 50


@dataclass
class Chat:
    agent_id: str
    run_ids: list[str] = field(default_factory=list)


def offered() -> dict[str, SavedAgent]:
    return {agent.id: agent for agent in (*workspace().teachers_agents(), *workspace().agents.published())}


def current(agents: Mapping[str, SavedAgent]) -> Chat:
    """Its agent may not be among `agents`. No other takes its place unasked."""
    talk: Chat | None = st.session_state.get(_KEY)
    if talk is None:
        talk = st.session_state[_KEY] = Chat(_meant(st.query_params.get("agent", ""), agents))
        run_id: str | None = st.query_params.get("run")
        with suppress(UserError):  # The first turn may have been deleted.
            while run_id and len(talk.run_ids) < _MOST_TURNS:
                if (run := workspace().runs.summary(run_id)).agent_id != talk.agent_id:
                    break
                talk.run_ids.insert(0, run_id)
                run_id = run.parent_id
    address = {"agent": talk.agent_id} | ({"run": talk.run_ids[-1]} if talk.run_ids else {})
    if st.query_params.to_dict() != address:
        st.query_params.from_dict(address)
    return talk


def _meant(named: str, agents: Mapping[str, SavedAgent]) -> str:
    found = (id for id, agent in agents.items() if named.casefold() in (id, agent.spec.name.casefold(), ""))
    return next(found, None) or workspace().formerly_named(named) or named


def begin(agent_id: str) -> None:
    st.session_state[_KEY] = Chat(agent_id)


def picker(agents: Mapping[str, SavedAgent], talk: Chat) -> None:
    names = {id: agent.spec.name for id, agent in agents.items()}
    tied = BoundValues({"agent": talk.agent_id}, "ask").widget("agent", take=begin, choices=names)
    st.selectbox("Agent", label_visibility="collapsed", width=220, **tied)


def ask(agent: SavedAgent, talk: Chat, question: str, files: Sequence[UploadedFile] = ()) -> None:
    with messages.problems_at("ask"):
        after = next((run.id for run in reversed(_summaries(talk)) if run.status == "answered"), None)
        try:
            if agent.id not in offered():
                raise UserError(f"“{agent.spec.name}” is no longer published. Your question is kept for another agent.")
            attached = tuple(workspace().inventory.attachments.keep(file.name, file) for file in files)
            task = Task(text=question, inputs=input_fields.typed(agent.spec.inputs, agent.id), files=attached)
            talk.run_ids.append(workspace().runs.start(agent.spec, task, agent, after, origin="ask").id)
        except UserError:
            st.session_state["ask_text"] = question
            raise


def turns(talk: Chat) -> list[RunSummary]:
    runs = _summaries(talk)
    for run in runs:
        st.chat_message("user", avatar=":material/person:").text(run.task)
        with st.chat_message("assistant", avatar=":material/autorenew:"):
            if question := questions.oldest(run):
                questions.show(question)
            if run.status in GOING:
                ticking.every(0.5, _progress)(run, question.seq if question else 0)
            else:
                _reply(run)
    questions.show_problem()
    return runs


def _summaries(talk: Chat) -> list[RunSummary]:
    found = []
    for run_id in talk.run_ids:
        with suppress(UserError):
            found.append(workspace().runs.summary(run_id))
    return found


def _progress(run: RunSummary, question: int) -> None:
    update = feed(run.id).since(0)
    if (update["status"], update["question"]) != (run.status, question):
        st.rerun()
    statuses = [patch["state"]["now"]["status"] for patch in update["patches"] if "now" in patch["state"]]
    with st.container(horizontal=True, vertical_alignment="center"):
        waiting = update.get("place") and f"Waiting in line: number {update['place']}"
        messages.quiet(f"{waiting or statuses[-1]}…", "asking")
        st.button("Stop", type="tertiary", on_click=workspace().runs.stop, args=[run.id])


def _reply(run: RunSummary) -> None:
    end, patches = workspace().runs.events(run.id)[-1], feed(run.id).since(0)["patches"]
    if run.status == "answered" and not isinstance(end, End):  # The database has it a moment before the live log.
        st.rerun()
    if not isinstance(end, End) or end.answer is None:
        why = end.why if isinstance(end, End) else "Loopglass was closed before it had one."
        advice = "Tell whoever set this agent up." if run.status in ("error", "cost_limit") else "Try asking again."
        advice = end.advice if isinstance(end, End) and end.setting == SHARED_CAP else advice
        st.warning(messages.as_typed(f"There is no answer. {why} {advice}"))
    else:
        ending = json.dumps({**patches[-1]["state"]["ending"], "figures": None})
        components.mount(
            "run_view/reply", f"reply_{run.id}", mount.standing(run, None) | {"ending": ending}, lambda _: None
        )
        if workspace().agents.get(run.agent_id or "") and st.button(
            "This is wrong", f"correct_{run.id}", type="tertiary"
        ):
            wrong.go_to(run.id)
    for notice in workspace().runs.events(run.id):
        if isinstance(notice, Notice) and notice.kind in ("turns_left_out", "turn_shortened"):
            st.caption(messages.as_typed(notice.text))
    with st.expander("How it got there"):
        beats = [patch["state"]["beat"] for patch in patches[1:-1] if "beat" in patch["state"]]
        st.text("\n".join(map(present.as_text, beats[:200])) or "It used no tool.")
