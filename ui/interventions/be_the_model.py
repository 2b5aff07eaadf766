"""Being the model for one step: the packet on one side, and the reply on the other."""

from collections.abc import Callable
from html import escape

import streamlit as st

from engine.events import PendingStep
from engine.runs import forks
from engine.values.event_parts import Json, Subtask, ToolInfo, Written
from ui import server
from ui.interventions import plan_form
from ui.widgets import argument_form, messages

_ANSWER = ""


def show(run_id: str, step: PendingStep, key: str, problems: dict[str, str]) -> Callable[[], Written]:
    """Returns what reads the reply, for a button's callback."""
    reading, writing = st.columns([5, 4], gap="medium")
    with reading:
        st.caption("The packet. It is all that a model would know.")
        st.html(_as_html(server.feed(run_id).packet(step.request.step), step.tools))
    with writing:
        return _form(run_id, step, key, problems) if step.form else _reply(step, key, problems)


def _reply(step: PendingStep, key: str, problems: dict[str, str]) -> Callable[[], Written]:
    state, tools = st.session_state, {tool.sent_as: tool for tool in step.tools}
    st.text_area("Your thought", height=68, placeholder="What do you need next, and why?", key=f"{key}_thought")
    choices = {**{name: messages.as_typed(tool.title) for name, tool in tools.items()}, _ANSWER: "Give the answer"}
    if tools:
        st.radio("Your action", choices, format_func=choices.__getitem__, horizontal=True, key=f"{key}_tool")
    if tool := tools.get(state.get(f"{key}_tool", _ANSWER)):
        argument_form.show(tool.parameters, f"{key}_{tool.sent_as}", problems=problems)
    else:
        st.text_area("Your answer", height=68, key=f"{key}_answer")
        messages.wrong(problems.get("answer"), key)

    def written() -> Written:
        if tool is None:
            return Written(thought=state[f"{key}_thought"], answer=state[f"{key}_answer"])
        args = argument_form.typed(tool.parameters, f"{key}_{tool.sent_as}")
        return Written(thought=state[f"{key}_thought"], tool=tool.sent_as, args=args)

    return written


def _form(run_id: str, step: PendingStep, key: str, problems: dict[str, str]) -> Callable[[], Written]:
    form = step.form or {}
    if "steps" not in form["properties"]:
        argument_form.show(form, key, problems=problems)
        return lambda: Written(args=argument_form.typed(form, key))
    finished = forks.finished_subtasks(
        server.workspace().runs.events(run_id), step.request.path.rpartition("/step/")[0]
    )
    st.caption("Your plan. Write each subtask in plain words, and the form makes the JSON.")
    plan_form.show([Subtask(id=max([0, *finished]) + 1, task="")], key, finished)
    return lambda: Written(args={"steps": [subtask.model_dump() for subtask in plan_form.typed(key)]})


def _as_html(packet: Json, tools: list[ToolInfo]) -> str:
    for piece in next(part for part in packet["parts"] if part["id"] == "tools")["pieces"][:1]:
        if piece["text"].startswith("{"):  # Schemas, which the form beside it stands for.
            piece["text"] = "\n".join(f"{tool.title} ({tool.sent_as}): {tool.description}" for tool in tools)
    sections = "".join(
        f'<section class="{"new" * (part["id"] == "result")}">'
        f"<small>{escape(piece.get('from') or part['name'])}</small><p>{escape(piece['text'])}</p></section>"
        for part in packet["parts"]
        for piece in part["pieces"]
    )
    return f'<div class="reading" tabindex="0" role="region" aria-label="The packet"><div>{sections}</div></div>'
