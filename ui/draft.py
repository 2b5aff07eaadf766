"""The agent that is being edited in one tab. The form's widgets hold its values."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from engine.examples import example_agents
from engine.records import SavedAgent
from engine.spec import AgentSpec, Limits
from engine.strategies import STRATEGIES
from engine.validation import checked
from ui.services import workspace

_PLAIN_FIELDS = ("name", "description", "instructions", "protocol", "effort", "reply_tokens")


@dataclass
class Draft:
    base: AgentSpec
    """As it was opened or last saved. It also carries the options that the form has no widget for."""
    saved: SavedAgent | None = None
    values: dict[str, Any] = field(default_factory=dict)
    """The widgets' values, kept while another agent or page is on show."""
    token: str = field(default_factory=lambda: secrets.token_hex(4))
    """Part of each widget's key, so that a late value from one agent's form never lands in another's."""

    @property
    def key(self) -> str:
        return self.saved.id if self.saved else f"unsaved:{self.base.name}"

    def spec(self) -> AgentSpec:
        """Raises `UserError` while the form holds something that an agent cannot."""
        values, base = self.values, self.base
        strategy = base.strategy if values["strategy"] == base.strategy.use else values["strategy"]
        defaults = STRATEGIES[values["strategy"]].limits
        limits = {
            name: values[name]
            for name in Limits.model_fields
            if values[name] != getattr(defaults, name) or getattr(base.limits, name) is not None
        }
        kept = [tool for tool in base.tools if tool.use in values["tools"]]
        added = [kind for kind in values["tools"] if kind not in {tool.use for tool in kept}]
        unchanged_default = base.model is None and values["model"] == workspace().models.default()
        settings = {
            **{name: values[name] for name in _PLAIN_FIELDS},
            "example_task": base.example_task,
            "model": None if unchanged_default else values["model"],
            "strategy": strategy,
            "tools": [*kept, *added],
            "limits": limits,
        }
        return checked(AgentSpec, settings, "The agent needs a change")

    def limits(self) -> Limits:
        given = Limits.model_construct(**{name: self.values[name] for name in Limits.model_fields})
        return given.falling_back_on(STRATEGIES[self.values["strategy"]].limits)

    @property
    def changed(self) -> bool:
        opened = _values_of(self.base)
        return {**self.values, "tools": set(self.values["tools"])} != {**opened, "tools": set(opened["tools"])}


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


def open_as_run(spec: AgentSpec, saved: SavedAgent | None) -> None:
    """Show the settings that a run had, as changes to the agent that it came from."""
    base = saved.spec if saved else next((example for example in example_agents() if example.name == spec.name), spec)
    draft = open_agent(base, saved)
    if not draft.changed:
        model = draft.values["model"]
        same_model = model == "local" and str(spec.model).startswith("local:")
        draft.values = {**_values_of(spec), "model": model if same_model else spec.model}


def widget(name: str, take: Callable[[Any], None] | None = None) -> dict[str, Any]:
    """The arguments that tie a widget to one of the draft's values. `take` replaces the plain copying."""
    draft = current()
    key = f"form_{name}_{draft.token}"
    if key not in st.session_state or st.session_state[key] != draft.values[name]:
        st.session_state[key] = draft.values[name]
    keep = take or (lambda value: draft.values.update({name: value}))
    return {"key": key, "on_change": lambda: keep(st.session_state[key])}


def _values_of(spec: AgentSpec) -> dict[str, Any]:
    limits = spec.limits.falling_back_on(STRATEGIES[spec.strategy.use].limits)
    return {
        **{name: getattr(spec, name) for name in _PLAIN_FIELDS},
        "model": spec.model or workspace().models.default(),
        "strategy": spec.strategy.use,
        "tools": list(dict.fromkeys(tool.use for tool in spec.tools)),
        "steps": limits.steps,
        "tokens": limits.tokens,
        "cost_usd": float(limits.cost_usd or 0),
        "seconds": float(limits.seconds or 0),
    }
