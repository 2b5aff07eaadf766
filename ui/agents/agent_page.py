"""An agent's Use tab: using it outside the Studio, and tuning its limits from its runs."""

import streamlit as st

from engine.analysis.tuning import FEWEST_RUNS
from engine.errors import UserError
from engine.records import SavedAgent
from engine.runs.history import present_limits
from engine.spec import Limits
from engine.support.text import duration, file_stem, money, one_line
from ui import frame
from ui.agents import agent_dialogs, calling
from ui.ask import chat
from ui.classroom import handing_out
from ui.server import hosting, workspace
from ui.sheets import page as sheets
from ui.tools import preview
from ui.triggers import link, schedules, webhooks
from ui.urls import site
from ui.widgets import messages
from ui.widgets.download_button import download_button

_KEY = "agent_page"


def show(agent: SavedAgent) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(f"Version {agent.version} · {messages.when(agent.saved_at)}", width="stretch")
        agent_dialogs.export_button(agent.spec, agent, "export_saved")
        if st.button("Versions", type="tertiary"):
            agent_dialogs.versions(agent.id)
    parts = {"Publish": _publishing, "Run over a sheet": sheets.show}
    parts |= {"Schedule": schedules.show, "Webhook": webhooks.show} if workspace().is_owner else {}
    parts |= {"Call it": calling.show, "Export to Python": _script, "Tune its limits": _limits}
    for tab, draw in zip(st.tabs(list(parts), key="agent_tab", on_change="rerun"), parts.values(), strict=True):
        if tab.open:
            with tab:
                draw(agent)
    messages.show_problem(_KEY)


def _publishing(agent: SavedAgent) -> None:
    agents = workspace().agents
    published = next((one for one in agents.published() if one.id == agent.id), None)

    def publish() -> None:
        with messages.problems_at(_KEY):
            agents.publish(agent)

    def take_down() -> None:
        agents.unpublish(agent.id)
        if workspace().is_owner:
            link.revoke(agent.id)

    st.write("A published agent answers on the Ask page, with no settings. Later edits do not change it.")
    st.text(
        f"Version {published.version} is published. The newest is {agent.version}."
        if published
        else "It is not published."
    )
    shown = one_line(agent.spec.description, 300)
    about = f"The chat describes it so: “{shown}” To change that" if shown else "To give its chat a description"
    messages.quiet(f"{about}, press Task under Build.", "about")
    with st.container(horizontal=True):
        st.button(f"Publish version {agent.version}", type="primary", on_click=publish)
        if published:
            if st.button("Open its chat"):
                chat.begin(agent.id)
                st.switch_page(frame.page("Ask"))
            st.button("Take it down", on_click=take_down, help="Any link for colleagues is revoked too.")
    if published and hosting.is_shared and workspace().is_owner:
        handing_out.agent(published)
    elif published:
        st.code(f"{site()}/ask?agent={published.id}", language=None)
    if workspace().is_owner:
        link.show(agent, published)


def _script(agent: SavedAgent) -> None:
    from python_export.script import Script

    st.write("A plain program to read, change and run: the prompt, the loop, then the tools. It needs no Loopglass.")
    try:
        script = Script(workspace(), agent.spec, agent)
    except UserError as error:
        st.error(messages.as_typed(str(error)))
        return
    name = f"{file_stem(agent.spec.name, 'my')}-agent.py"  # With a hyphen, it can hide no module that it imports.
    download_button("Download the script", script.text, name, "text/x-python", type="primary")
    st.code(f'pip install {" ".join(script.libraries())}\npython {name} "Your task"', "bash", wrap_lines=True)
    messages.title("Not included", "not_included")
    st.text("\n".join(f"• {note}" for note in script.not_included))
    messages.title("How it starts", "script_opening")
    st.code(script.opening, "python", line_numbers=True)


def _limits(agent: SavedAgent) -> None:
    history, agents, now = workspace().history, workspace().agents, present_limits(agent)

    def apply() -> None:
        with messages.problems_at(_KEY):
            assert suggestion
            messages.toast(f"Saved the limits as version {history.apply(agent, suggestion).version}.")

    if suggestion := history.suggestion(agent):
        new = suggestion.limits.falling_back_on(now)
        preview.table(
            ["Limits", "Steps", "Tokens", "Cost", "Time"], [["Now", *_in_words(now)], ["Suggested", *_in_words(new)]]
        )
        st.text(suggestion.evidence)
        st.button("Apply as a new version", type="primary", disabled=new == now, on_click=apply)
    else:
        st.write(
            f"Limits are suggested once this agent has answered {FEWEST_RUNS} times. Running a test set is a quick way."
        )
    st.session_state["tunes_itself"] = any(one.id == agent.id for one in agents.tuning_themselves())
    st.toggle(
        "Apply suggestions automatically, after every 20 runs. This never raises the cost limit.",
        key="tunes_itself",
        on_change=lambda: agents.set_tunes_itself(agent.id, st.session_state["tunes_itself"]),
    )


def _in_words(limits: Limits) -> list[str]:
    return [f"{limits.steps:,}", f"{limits.tokens:,}", money(limits.cost_usd), duration(limits.seconds or 0)]
