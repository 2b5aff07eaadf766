"""Build an agent, give it a task, and watch."""

import streamlit as st

from engine.examples import FIRST_RECORDING
from engine.models.directory import provider_of
from ui import agent_form, agent_saving, draft, messages, run_controls, run_view, showing


def show() -> None:
    showing.arrive()
    run, current = showing.run(), draft.current()
    run_controls.show(run)
    run_view.show(run, current.limits(), free=not provider_of(current.values["model"]), on_request=_choose_way_in)
    with st.sidebar:
        agent_saving.picker()
        agent_form.show()
        with st.container(key="saving"):
            agent_saving.footer()
    showing.update_address()


def _choose_way_in(request: str) -> None:
    with messages.problems_at("view"):
        if request == "watch":
            showing.show_run(FIRST_RECORDING)
        elif request == "build":
            agent_saving.new_agent()
            run_controls.open_form()
