"""An agent's schedules."""

import itertools
from datetime import UTC, datetime
from functools import cache, partial
from zoneinfo import available_timezones

import streamlit as st

from engine.errors import UserError
from engine.records import SavedAgent
from engine.support.text import one_line
from engine.support.validation import checked
from engine.triggers import timing
from engine.triggers.trigger import Schedule, Trigger
from engine.triggers.triggers import DAILY_BUDGETS
from engine.values.task import Task
from ui.server import workspace
from ui.triggers import common
from ui.widgets import input_fields, messages

_PLACE = "schedule"
_TIMES_SHOWN = 3


def show(agent: SavedAgent) -> None:
    st.write(
        "A schedule runs the newest saved version, for as long as Loopglass is open. Missed times are listed, not run."
    )
    schedules, editing = workspace().triggers.of_agent(agent.id, "schedule"), st.session_state.get(common.EDITING)
    for trigger in schedules:
        with st.container(border=True):
            (partial(_form, agent) if trigger.id == editing else _card)(trigger)
    if not schedules or editing == _PLACE:
        with st.container(border=True):
            _form(agent, None, can_cancel=bool(schedules))
    else:
        st.button("Add a schedule", on_click=st.session_state.update, kwargs={common.EDITING: _PLACE})


def _card(trigger: Trigger) -> None:
    settings = trigger.settings
    assert isinstance(settings, Schedule)
    messages.title(f"{settings.when[:1].upper()}{settings.when[1:]} ({settings.zone})", trigger.id)
    st.text(one_line(" · ".join(filter(None, [settings.task.text, *map(str, settings.task.inputs.values())])), 200))
    if not trigger.paused:
        messages.quiet(_next_times(settings.when, settings.zone), f"next_{trigger.id}")

    def run_now() -> None:
        st.button("Run it now", key=f"now_{trigger.id}", on_click=workspace().triggers.fire_now, args=[trigger.id])

    common.controls(trigger, run_now)
    common.firings(trigger, timing.zone_named(settings.zone))


def _form(agent: SavedAgent, trigger: Trigger | None, can_cancel: bool = True) -> None:
    spec, state, key = agent.spec, st.session_state, trigger.id if trigger else f"new_{agent.id}"
    old = trigger.settings if trigger and isinstance(trigger.settings, Schedule) else None
    task = old.task if old else Task(text=spec.example_task, inputs=input_fields.examples(spec.inputs))
    own = old.zone if old else st.context.timezone if st.context.timezone in _zones() else "UTC"
    with st.container(horizontal=True):
        when = st.text_input(
            "When", old.when if old else "every weekday at 9:00", max_chars=200, key=f"when_{key}", width=340
        )
        zone = st.selectbox(
            "Time zone", _zones(), _zones().index(own) if own in _zones() else 0, key=f"zone_{key}", width=260
        )
    try:
        messages.quiet(_next_times(when, zone), f"times_{key}")
    except UserError as error:
        messages.wrong(str(error), f"times_{key}")
    st.text_area("Its task", task.text, height=68, key=f"task_{key}")
    input_fields.show(spec.inputs, key, task.inputs)
    common.delivery_fields(key, old.post_to if old else "", trigger.budget if trigger else DAILY_BUDGETS["schedule"])

    def save() -> None:
        with messages.problems_at(f"{_PLACE}_{key}"):
            given = {name: state[f"{name}_{key}"] for name in ("when", "zone")} | {"post_to": state[f"post_{key}"]}
            given["task"] = Task(text=state[f"task_{key}"], inputs=input_fields.typed(spec.inputs, key))
            settings, budget = checked(Schedule, given, "It cannot be saved"), common.BUDGET.typed(f"budget_{key}")
            triggers = workspace().triggers
            triggers.change(trigger.id, settings, budget) if trigger else triggers.create(agent, settings, budget)
            state.pop(common.EDITING, None)

    with st.container(horizontal=True):
        st.button("Save the schedule", key=f"save_{key}", type="primary", on_click=save)
        if can_cancel:
            st.button("Cancel", key=f"cancel_{key}", type="tertiary", on_click=state.pop, args=[common.EDITING, None])
    messages.show_problem(f"{_PLACE}_{key}")


def _next_times(when: str, zone: str) -> str:
    times = itertools.islice(timing.times_after(when, zone, datetime.now(UTC)), _TIMES_SHOWN)
    local = (time.astimezone(timing.zone_named(zone)) for time in times)
    return f"Next: {' · '.join(f'{time:%a} {time.day} {time:%b, %H:%M}' for time in local)}"


@cache
def _zones() -> list[str]:
    return sorted(available_timezones())
