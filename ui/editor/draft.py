"""The agent that is being edited in one tab. The form's widgets hold its values."""

import secrets
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from engine.agents.default_limits import fitting_limits
from engine.agents.examples import example_agents
from engine.classroom.permissions import PARTS
from engine.records import SavedAgent
from engine.spec import AgentSpec, Limits
from engine.support.model_id import ModelId
from ui.editor import form_values
from ui.server import workspace
from ui.studio import parts
from ui.widgets.binding import BoundValues

BEHIND_LIMITS = ("limits", "strategy", "options", "helpers", "model")
"""The values that decide which limits are shown."""


@dataclass
class Draft:
    base: AgentSpec
    """As it was opened or last saved. It also carries the options that the form has no widget for."""
    saved: SavedAgent | None = None
    values: dict[str, Any] = field(default_factory=dict)
    """The widgets' values, kept while another agent or page is on show."""
    token: str = field(default_factory=lambda: secrets.token_hex(4))
    handout: SavedAgent | None = None
    """The teacher's published agent, if this is one."""
    as_run: dict[str, Any] | None = None
    """The values that its last run had. Opening that run brings them back."""

    @property
    def key(self) -> str:
        return self.origin.id if self.origin else f"unsaved:{self.base.name}"

    @property
    def origin(self) -> SavedAgent | None:
        """What its runs are filed under."""
        return self.saved or self.handout

    def replace_values(self, values: dict[str, Any]) -> None:
        """The widgets on show are tied to the old ones, so the form is drawn again."""
        self.values, self.token = values, secrets.token_hex(4)

    def is_locked(self, part: str) -> bool:
        return bool(self.handout and part in (self.handout.locked or ()))

    def spec(self) -> AgentSpec:
        """Raises `UserError` while the form holds something that an agent cannot."""
        spec = form_values.spec_of(self._settings(self.values), self.base)
        kept = {name: value for name, value in self.base if self.is_locked(name if name in PARTS else "options")}
        return spec.model_copy(update=kept) if kept else spec

    def limits_that_fit(self) -> Limits:
        return form_values.limits_that_fit(self._settings(self.values))

    def limits(self) -> Limits:
        chosen = Limits.model_construct(**self.values["limits"])
        return workspace().permissions.lowered(chosen.falling_back_on(self.limits_that_fit()))

    @property
    def changed(self) -> bool:
        return self._settings(self.values) != self._settings(_values_of(self.base))

    @property
    def is_only_copy(self) -> bool:
        return not (self.as_run and self._settings(self.as_run) == self._settings(self.values)) and self.changed

    def note_run(self) -> None:
        self.as_run = deepcopy(self.values)

    def _settings(self, values: dict[str, Any]) -> dict[str, Any]:
        return form_values.settings_of(values, self.base, workspace().models.default())


def current() -> Draft:
    draft: Draft = st.session_state["draft"]
    return draft


def is_open() -> bool:
    return "draft" in st.session_state


def all_drafts() -> dict[str, Draft]:
    drafts: dict[str, Draft] = st.session_state.setdefault("drafts", {})
    return drafts


def open_agent(spec: AgentSpec, saved: SavedAgent | None = None, *, discard_changes: bool = False) -> Draft:
    """Edit this agent. Changes that were made to it earlier in this tab come back."""
    draft = Draft(spec, saved, _values_of(spec))
    earlier = all_drafts().get(draft.key)
    if earlier and earlier.changed and not discard_changes:
        draft = earlier
    st.session_state["draft"] = all_drafts()[draft.key] = draft
    return draft


def go_on_as(saved: SavedAgent) -> None:
    """After a save. The form stays as drawn, unless saving changed what it shows."""
    before = current()
    all_drafts().pop(before.key, None)
    same_form = Draft(saved.spec, saved, before.values, before.token)
    after = Draft(saved.spec, saved, _values_of(saved.spec)) if same_form.changed else same_form
    st.session_state["draft"] = all_drafts()[after.key] = after


def open_handout(agent: SavedAgent) -> Draft:
    earlier = all_drafts().get(agent.id)
    is_same = earlier and earlier.handout and (earlier.base, earlier.handout.locked) == (agent.spec, agent.locked)
    draft = earlier if earlier and is_same else Draft(agent.spec, None, _values_of(agent.spec), handout=agent)
    st.session_state["draft"] = all_drafts()[agent.id] = draft
    return draft


def handouts() -> dict[str, SavedAgent]:
    return {agent.id: agent for agent in workspace().teachers_agents() if agent.locked is not None}


def open_as_run(spec: AgentSpec, agent_id: str) -> None:
    """Show the settings that a run had, as changes to the agent that it came from."""
    if saved := workspace().agents.get(agent_id):
        draft = open_agent(saved.spec, saved)
    elif handout := handouts().get(agent_id):
        draft = open_handout(handout)
    else:
        draft = open_agent(next((example for example in example_agents() if example.name == spec.name), spec))
    if not draft.changed:
        model = draft.values["model"]
        same_model = model == "local" and ModelId.parse(str(spec.model)).is_local
        draft.replace_values({**_values_of(spec), "model": model if same_model else spec.model})
        for name, fitting in fitting_limits(spec):  # A run writes down the limits that its agent left open.
            if draft.values["limits"][name] == fitting and getattr(draft.base.limits, name) is None:
                draft.values["limits"][name] = None
        draft.note_run()


def change_to(spec: AgentSpec) -> None:
    """As if the person had made these changes in the form."""
    current().replace_values({**_values_of(spec), "model": current().values["model"]})


def values(*names: str) -> object:
    """For a part of the page that depends on these of the form's values, or with no names, on all."""
    draft = current()
    return draft.token, [draft.values[name] for name in names or draft.values]


def shared_values(*names: str) -> object:
    """As `values`, for a part that changes them only with `put`. It stays as drawn for another agent with the same."""
    return [current().values[name] for name in names]


def put(name: str, value: Any) -> None:
    """Into the agent whose form was drawn last. A click that came with this one may have opened another."""
    st.session_state.get("drawn_draft", current()).values[name] = value


def note_drawn() -> None:
    st.session_state["drawn_draft"] = current()


def origin() -> object:
    """For a part of the page that depends on which agent this is, and which version."""
    draft = current()
    return draft.key, draft.saved and draft.saved.version


def form() -> BoundValues:
    """Agents share the widgets of the values that they have in common, since a browser is slow to make new ones."""
    return BoundValues(current().values, "agent", parts.updating)


def widget(*place: str | int, **how: Any) -> dict[str, Any]:
    return form().widget(*place, **how)


def _values_of(spec: AgentSpec) -> dict[str, Any]:
    return form_values.values_of(spec, workspace().models.default())
