"""Build an agent, give it a task, and watch."""

import streamlit as st

from engine.examples import FIRST_RECORDING
from ui import agent_form, agent_saving, draft, messages, run_controls, run_view, showing


def show() -> None:
    showing.arrive()
    run = showing.run()
    run_controls.show(run)
    run_view.show(run, draft.current(), on_request=_from_the_view)
    with st.sidebar:
        agent_saving.picker()
        agent_form.show()
        with st.container(key="saving"):
            agent_saving.footer()
    showing.update_address()


def _from_the_view(request: str | dict[str, str]) -> None:
    match request:
        case "watch":
            showing.follow_address({"run": FIRST_RECORDING})
        case "build":
            with messages.problems_at("run"):
                agent_saving.new_agent()
                run_controls.open_form()
        case {"followUp": str(task)}:
            run_controls.start(follow_up=task)
