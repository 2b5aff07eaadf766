"""What the pages of schedules and webhooks share: their buttons, where results go, and the list of firings."""

from collections.abc import Callable
from datetime import tzinfo

import streamlit as st

from engine.support.text import money, one_line
from engine.triggers.trigger import Firing, Trigger
from ui.server import workspace
from ui.studio import selection
from ui.widgets import clickable, messages, ticking
from ui.widgets.numbers import Number

BUDGET = Number("Daily budget ($)", 0, 100_000)
ONLY_HERE = "The address works on this computer alone. For others to reach it, start Loopglass with `--shared`."
EDITING = "trigger_being_edited"
_STATES = {
    "due": ("Starting", "ready"),
    "running": ("Running", "ready"),
    "posting": ("Posting", "action"),
    "answered": ("Answered", "answer"),
    "failed": ("Failed", "failed"),
    "missed": ("Missed", "action"),
    "skipped": ("Skipped", "ready"),
}


def delivery_fields(key: str, post_to: str, budget: float) -> None:
    with st.container(horizontal=True):
        BUDGET.field(f"budget_{key}", budget, width=150)
        help = "Each result goes there as JSON, and is tried again if it is not taken. It is also kept under Runs."
        st.text_input(
            "Post the result to (optional)", post_to, key=f"post_{key}", placeholder="https://", help=help, width=420
        )


def controls(trigger: Trigger, more: Callable[[], None]) -> None:
    triggers = workspace().triggers
    if trigger.paused:
        st.warning(messages.as_typed(trigger.paused))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        label, act = ("Resume", triggers.resume) if trigger.paused else ("Pause", triggers.pause)
        st.button(label, key=f"pause_{trigger.id}", on_click=act, args=[trigger.id])
        more()
        st.button(
            "Change",
            key=f"edit_{trigger.id}",
            type="tertiary",
            on_click=st.session_state.update,
            kwargs={EDITING: trigger.id},
        )
        if st.button("Delete", key=f"delete_{trigger.id}", type="tertiary"):
            _confirm(trigger.id)
        spent = workspace().spending.by_trigger_today(trigger.id)
        messages.quiet(f"Today: {money(spent)} of {money(trigger.budget)}", f"spent_{trigger.id}")


def firings(trigger: Trigger, zone: tzinfo | None = None) -> None:
    if run_id := st.session_state.pop("firing_pressed", None):
        with messages.problems_at("agent_page"):
            selection.show_run(run_id)
            st.rerun()
    found = workspace().triggers.firings(trigger.id)
    if found:
        rows = (_row(firing, zone) for firing in found)
        with st.container(height=260 if len(found) > 5 else "content", border=False):
            clickable.show(
                clickable.listing(rows),
                f"firings_{trigger.id}",
                lambda _, id: st.session_state.update(firing_pressed=id),
            )
    with st.container(key=f"watching_{trigger.id}"):
        ticking.every(2, _redraw_on_news)(trigger, _standing(found))


def _standing(found: list[Firing]) -> list[tuple[str, str, str]]:
    return [(firing.id, firing.state, firing.note) for firing in found]


def _redraw_on_news(trigger: Trigger, shown: list[tuple[str, str, str]]) -> None:
    if _standing(workspace().triggers.firings(trigger.id)) != shown:
        st.rerun()


def _row(firing: Firing, zone: tzinfo | None) -> list[str]:
    run, time = selection.summary_of(firing.id), firing.at.astimezone(zone)
    label, look = ("Waiting for you", "action") if run and run.status == "waiting" else _STATES[firing.state]
    said = f"{one_line((run and run.answer) or '', 140)} {one_line(firing.note, 300)}".strip()
    opening = [clickable.button("Open", f"open {firing.id}", "outlined")] * bool(run)
    return [clickable.block(f"{time:%a} {time.day} {time:%b, %H:%M}", below=said), clickable.tag(label, look), *opening]


@st.dialog("Delete it?")
def _confirm(trigger_id: str) -> None:
    st.text("It will start no more runs. Those that it has started stay on the Runs page.")
    if st.button("Yes, delete", type="primary"):
        workspace().triggers.delete(trigger_id)
        st.rerun()
