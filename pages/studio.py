"""Build an agent, give it a task, and watch."""

import streamlit as st

from engine.agents.examples import FIRST_RECORDING
from ui import frame
from ui.editor import agent_form, draft, limit_fields
from ui.interventions import questions, what_if
from ui.run_view import mount
from ui.sharing import dialogs as sharing
from ui.studio import agent_saving, parts, selection, shortcuts, task_bar
from ui.widgets import messages


def show() -> None:
    if st.session_state.pop("to_learn", False):
        st.switch_page(frame.page("Learn"))
    selection.arrive()
    parts.begin(before_callback=limit_fields.take_edits, after_redraw=_drawn)
    parts.part("run", _run, _run_inputs)
    with st.container(key="unseen"):
        shortcuts.show()
        parts.part("dialogs", _dialogs, lambda: (what_if.asked(), sharing.asked()))
    with st.sidebar:
        agent_saving.show_picker()
        agent_form.show()
        agent_saving.show_footer()
    _drawn()


def _drawn() -> None:
    draft.note_drawn()
    selection.update_address()


def _run() -> None:
    run = selection.run()
    question = questions.oldest(run)
    task_bar.show(run, question)
    mount.show(run, question, draft.current(), on_request=parts.updating(_from_the_view))


def _run_inputs() -> object:
    agent = draft.origin(), draft.values(*draft.BEHIND_LIMITS)
    return st.session_state.get("run_id") or agent, selection.task(), messages.problem("run")


def _dialogs() -> None:
    what_if.show()
    sharing.show()


def _from_the_view(request: str | dict[str, str | int]) -> None:
    match request:
        case "watch":
            selection.follow_address({"run": FIRST_RECORDING})
        case "build":
            with messages.problems_at("run"):
                agent_saving.new_agent()
                shortcuts.open_form()
        case "learn":
            st.session_state["to_learn"] = True
            st.rerun()
        case "share":
            sharing.ask(st.session_state["run_id"])
            parts.draw_only("dialogs")
        case {"followUp": str(task)}:
            task_bar.start(follow_up=task)
        case {"whatIf": int(seq)}:
            what_if.ask(st.session_state["run_id"], seq)
        case {"fix": str(finding)}:
            task_bar.fix_and_run_again(finding)
