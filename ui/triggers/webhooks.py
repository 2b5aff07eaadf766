"""An agent's webhooks."""

import json
import shlex
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import streamlit as st

from engine.errors import UserError
from engine.records import SavedAgent
from engine.runs.tasks import checked_task
from engine.support.text import one_line
from engine.support.validation import checked
from engine.triggers.trigger import Trigger, Webhook
from engine.triggers.triggers import DAILY_BUDGETS
from engine.values.fields import shown
from ui.server import hosting, workspace
from ui.tools import preview
from ui.triggers import common
from ui.urls import site
from ui.widgets import input_fields, messages

_PLACE, _SECRETS = "webhook", "webhook_secrets"
_MOST_PATHS = 60


def show(agent: SavedAgent) -> None:
    st.write("Another system posts any JSON to a secret address, and that starts a run of the newest saved version.")
    hooks, editing = workspace().triggers.of_agent(agent.id, "webhook"), st.session_state.get(common.EDITING)
    for trigger in hooks:
        with st.container(border=True):
            (_form if trigger.id == editing else _card)(agent, trigger)
    if not hooks or editing == _PLACE:
        with st.container(border=True):
            _form(agent, None, can_cancel=bool(hooks))
    else:
        st.button("Add a webhook", on_click=st.session_state.update, kwargs={common.EDITING: _PLACE})
    if not hosting.is_shared:
        st.caption(common.ONLY_HERE)


def _card(agent: SavedAgent, trigger: Trigger) -> None:
    settings, secrets = trigger.settings, st.session_state.setdefault(_SECRETS, {})
    assert isinstance(settings, Webhook)
    if secret := secrets.get(trigger.id):
        address = f"{site()}/hooks/{secret}"
        st.text("Copy this address now, since it is not kept. Whoever has it can start runs.")
        st.code(address, language=None, wrap_lines=True)
        if not (settings.task_path or settings.input_paths):
            body = {"task": agent.spec.example_task[:300] or "Your task", **input_fields.examples(agent.spec.inputs)}
            sent = shlex.quote(json.dumps(body, ensure_ascii=False))
            st.code(
                f'curl {shlex.quote(address)} -H "Content-Type: application/json" -d {sent}', "bash", wrap_lines=True
            )
    else:
        st.text("Its address was shown when it was made. If that is lost, make a new one.")

    def renew() -> None:
        secrets[trigger.id] = workspace().triggers.new_secret(trigger.id)

    help = "The old address stops working."
    common.controls(trigger, partial(st.button, "New address", key=f"renew_{trigger.id}", on_click=renew, help=help))  # type: ignore[arg-type]
    if trigger.last_delivery and (problem := _tried(agent, settings, json.loads(trigger.last_delivery))[1]):
        st.warning(messages.as_typed(f"The last delivery does not fit. {problem} Press Change to match its fields."))
    common.firings(trigger)


def _form(agent: SavedAgent, trigger: Trigger | None, can_cancel: bool = True) -> None:
    state, key = st.session_state, trigger.id if trigger else f"hook_{agent.id}"
    old = trigger.settings if trigger and isinstance(trigger.settings, Webhook) else Webhook()
    st.caption(
        "Say where in the JSON each thing is, as in `ticket.text`. Left empty, a field of the same name is used. "
        "With none, the agent gets all the JSON."
    )
    with st.container(horizontal=True):
        st.text_input("The task is at", old.task_path, key=f"path_{key}", placeholder="task", width=220)
        for field in agent.spec.inputs:
            label, usual = messages.as_typed(f"“{field.name}” is at"), old.input_paths.get(field.name, "")
            st.text_input(label, usual, key=f"path_{key}_{field.name}", placeholder=field.name, width=220)
        help = "An id that has come before starts no second run. Without one, the same body counts as the same."
        st.text_input("Its id is at (optional)", old.id_path, key=f"id_{key}", help=help, width=220)
    st.text_input("Words for every delivery (optional)", old.task, key=f"task_{key}", placeholder="Sort this ticket.")
    common.delivery_fields(key, old.post_to, trigger.budget if trigger else DAILY_BUDGETS["webhook"])

    def typed(post_to: str = "") -> Webhook:
        paths = {field.name: state[f"path_{key}_{field.name}"].strip() for field in agent.spec.inputs}
        given = {
            "task": state[f"task_{key}"],
            "task_path": state[f"path_{key}"].strip(),
            "id_path": state[f"id_{key}"].strip(),
        }
        inputs = {name: path for name, path in paths.items() if path}
        return checked(Webhook, {**given, "input_paths": inputs, "post_to": post_to}, "It cannot be saved")

    def save() -> None:
        with messages.problems_at(f"{_PLACE}_{key}"):
            settings, budget, triggers = (
                typed(state[f"post_{key}"]),
                common.BUDGET.typed(f"budget_{key}"),
                workspace().triggers,
            )
            if trigger:
                triggers.change(trigger.id, settings, budget)
            else:
                made, secret = triggers.create(agent, settings, budget)
                state.setdefault(_SECRETS, {})[made.id] = secret
            state.pop(common.EDITING, None)

    if trigger and trigger.last_delivery:
        delivery = json.loads(trigger.last_delivery)
        preview.table(["In the last delivery", "Its value"], list(islice(_paths(delivery, ""), _MOST_PATHS)))
        asked, problem = _tried(agent, typed(), delivery)
        messages.wrong(problem, key) if problem else messages.quiet(f"The agent would get: {one_line(asked, 300)}", key)
    with st.container(horizontal=True):
        st.button(
            "Save the webhook" if trigger else "Make its address", key=f"save_{key}", type="primary", on_click=save
        )
        if can_cancel:
            st.button("Cancel", key=f"cancel_{key}", type="tertiary", on_click=state.pop, args=[common.EDITING, None])
    messages.show_problem(f"{_PLACE}_{key}")


def _tried(agent: SavedAgent, settings: Webhook, delivery: Any) -> tuple[str, str]:
    """What the agent would be given, or else why it could not be."""
    try:
        task = checked_task(agent.spec, settings.task_for(agent.spec, delivery))
    except UserError as error:
        return "", str(error)
    return " · ".join(
        filter(None, [task.text, *(f"{name}: {shown(value)}" for name, value in task.inputs.items())])
    ), ""


def _paths(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _paths(item, f"{path}.{name}".removeprefix("."))
    elif isinstance(value, list) and value:
        yield from _paths(value[0], f"{path}[0]")
    else:
        yield path, shown(value)
