"""An agent as the editor holds it: the settings of its file, with every short form written out."""

from typing import Any

from engine.spec import AgentSpec
from engine.strategies import options_of
from engine.strategies.stages import TeamOptions
from engine.support.validation import checked
from engine.values.event_parts import Json

_SUBJECT = "The agent needs a change"


def document_of(spec: AgentSpec) -> Json:
    written, options = spec.written(), options_of(spec.strategy)
    strategy = _in_full(written.get("strategy", spec.strategy.use))
    if isinstance(options, TeamOptions):
        strategy[options.listed_as] = [one.model_dump(exclude_defaults=True) for one in options.assignments]
    carried = {"agents": list(map(document_of, spec.agents))} if spec.agents else {}
    return {**written, "strategy": strategy, "tools": list(map(_in_full, written.get("tools", ()))), **carried}


def spec_of(document: Json, base: AgentSpec | None = None) -> AgentSpec:
    """Whatever was not changed stays exactly as `base` has it, so that it still compares equal."""
    spec = checked(AgentSpec, document, _SUBJECT)
    ours = document_of(spec)
    if base is None:
        return spec
    theirs = document_of(base)
    return spec.model_copy(update={name: value for name, value in base if ours.get(name) == theirs.get(name)})


def _in_full(use: Any) -> Json:
    return {"use": use} if isinstance(use, str) else dict(use)
