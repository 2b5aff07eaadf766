"""The options that any strategy can have."""

from typing import get_args

import streamlit as st

from engine.spec import MAX_TEXT, Effort
from ui.editor import draft, fault_form, model_picker, team_form
from ui.editor.draft import widget
from ui.widgets.folds import fold

_TRIGGERS = {"hedging": "It sounds unsure", "circling": "It goes in circles", "failures": "It fails twice in a row"}
_PROTOCOLS = {
    "auto": "Whatever suits the model",
    "native": "The model's own tool calls (native)",
    "json": "Replies held to a form (JSON)",
    "text": "Thought and Action lines (text)",
}
_GUIDANCE_HELP = (
    "Small models get help from Loopglass: it looks in the documents first, stops repeated calls and sends back "
    "figures that have no source. Each help shows in the timeline. Turn it off to see what the bare model does. "
    "Auto helps only small models, and On helps any."
)


def guidance() -> None:
    """It stands beside the model, but is locked with the other options."""
    is_locked = draft.current().is_locked("options")
    st.container(key="guidance").radio(
        "Guidance",
        ["auto", "on", "off"],
        format_func=str.capitalize,
        horizontal=True,
        disabled=is_locked,
        help=f"{_GUIDANCE_HELP} Your teacher has locked this." if is_locked else _GUIDANCE_HELP,
        **widget("guidance"),
    )


def show() -> None:
    fold("Memory", "memory", _memory)
    fold("Getting help", "help", _help)
    if not draft.current().is_locked("model"):
        fold("Changing model during a run", "escalation", _escalation)
    if not draft.current().is_locked("tools"):
        fault_form.show()
    fold("Advanced", "advanced", _advanced)


def _memory() -> None:
    st.caption("The agent keeps everything until the model can read no more, then summarises. It can forget sooner:")
    st.number_input(
        "Shorten old results every … steps", 1, 10_000, None, placeholder="Never", **widget("memory", "shorten_every")
    )
    st.number_input(
        "Summarise every … steps", 2, 10_000, None, placeholder="Never", **widget("memory", "summarize_every")
    )
    st.text_area(
        "Pinned facts",
        height=80,
        placeholder="One on each line",
        help="These and the task are never forgotten. They stay at the front of every packet, word for word.",
        **widget("memory", "pinned"),
    )
    st.checkbox(
        "Let it keep notes", help="Adds a Notes tool. Notes outlive every summary.", **widget("memory", "notes")
    )
    st.checkbox(
        "Structured thoughts",
        help="Each Thought gives the goal, what is known and what to check. Not with the model's own tool calls.",
        **widget("memory", "structured_thoughts"),
    )
    st.text_area("Prompt for summaries", height=120, **widget("memory", "summary_prompt"))


def _help() -> None:
    st.checkbox(
        "Ask me when it is stuck or unsure",
        help="The run waits for your answer, even across a restart. Waiting does not count as run time.",
        **widget("ask_me"),
    )
    team_form.helpers()


def _escalation() -> None:
    values = draft.current().values
    model_picker.other_model("When it struggles, move to", "No other model", "escalate", "to")
    if values["escalate"]["to"]:
        st.pills(
            "It is struggling when",
            list(_TRIGGERS),
            selection_mode="multi",
            format_func=_TRIGGERS.__getitem__,
            wrap=True,
            help="At least one stays chosen.",
            **widget("escalate", "on", take=lambda on: values["escalate"].update(on=on or values["escalate"]["on"])),
        )
    model_picker.other_model("When the budget runs low, move to", "No other model", "downgrade", "to")
    if values["downgrade"]["to"]:
        st.slider("Share of tokens or cost used by then", 1, 99, format="%d%%", **widget("downgrade", "percent"))


def _advanced() -> None:
    st.selectbox("How it asks for tools", _PROTOCOLS, format_func=_PROTOCOLS.__getitem__, **widget("protocol"))
    st.selectbox(
        "Effort",
        get_args(Effort),
        index=None,
        format_func=lambda effort: {"xhigh": "Extra high"}.get(effort, effort.title()),
        placeholder="The model's default",
        help="How hard a reasoning model thinks. More effort takes more tokens. The local model has no such setting.",
        **widget("effort"),
    )
    st.number_input(
        "Longest reply (tokens)", 16, 1_000_000, None, 500, placeholder="The model's default", **widget("reply_tokens")
    )
    st.checkbox("Tell the model how many steps it has left", **widget("tell_steps_left"))
    st.text_area("Description, for people", height=68, max_chars=MAX_TEXT, **widget("description"))
    help = "It is in the Task box when the agent is opened."
    st.text_area("Example task", height=68, max_chars=MAX_TEXT, help=help, **widget("example_task"))
