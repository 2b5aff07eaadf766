"""A plan to edit: a line for each subtask, with those that it waits for."""

from collections.abc import Mapping, Sequence

import streamlit as st

from engine.strategies.plans import MOST_SUBTASKS
from engine.values.event_parts import Subtask


def show(steps: Sequence[Subtask], key: str, finished: Mapping[int, bool] | None = None) -> None:
    """`finished` says of each earlier subtask whether it has a result to wait for."""
    state, plan, finished = st.session_state, {step.id: step for step in steps}, finished or {}
    shown: list[int] = state.setdefault(key, list(plan))
    for id in shown:
        step = plan.get(id) or Subtask(id=id, task="")
        others = [*(other for other, done in finished.items() if done), *(other for other in shown if other != id)]
        state[f"{key}_{id}_needs"] = [n for n in state.get(f"{key}_{id}_needs", step.depends_on) if n in others]
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"subtask_{key}_{id}"):
            st.text(f"{id}.", width=18)
            st.text_area(
                f"Subtask {id}", step.task, placeholder="What to do", key=f"{key}_{id}", label_visibility="collapsed"
            )
            st.multiselect(
                f"Subtask {id} needs",
                others,
                key=f"{key}_{id}_needs",
                format_func=lambda needed: f"After {needed}",
                placeholder="Starts at once",
                label_visibility="collapsed",
                width=260,
                wrap=True,
            )
            st.button("Remove", key=f"{key}_{id}_remove", type="tertiary", on_click=shown.remove, args=[id])
    if len(shown) < MOST_SUBTASKS:
        next_id = max([0, *plan, *shown, *finished]) + 1
        st.button("Add a subtask", key=f"{key}_add", type="tertiary", on_click=shown.append, args=[next_id])


def typed(key: str) -> list[Subtask]:
    state = st.session_state
    return [
        Subtask(id=id, task=state[f"{key}_{id}"].strip(), depends_on=state[f"{key}_{id}_needs"]) for id in state[key]
    ]
