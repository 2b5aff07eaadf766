"""Between an agent and the values of the form's widgets, in both directions."""

from typing import Any, get_args

from engine.agents.default_limits import fitting_limits
from engine.errors import UserError
from engine.spec import AgentSpec, Limits, Trigger
from engine.strategies import STRATEGIES, options_of
from engine.support.validation import checked
from engine.tools.builtin import AGENT
from ui.tools import values as tool_values

Values = dict[str, Any]

_TEXTS = ("name", "description", "instructions", "example_task")
_PLAIN = (*_TEXTS, "protocol", "effort", "reply_tokens", "ask_me", "tell_steps_left")
_GUIDANCE = {"auto": "auto", "on": True, "off": False}
_SUBJECT = "The agent needs a change"


def values_of(spec: AgentSpec, default_model: str) -> Values:
    # Every strategy keeps its own options, so that trying another one loses nothing.
    options = {id: strategy.options().model_dump(mode="json") for id, strategy in STRATEGIES.items()}
    options[spec.strategy.use] = options_of(spec.strategy).model_dump(mode="json")
    tools = {key: use for key, use in tool_values.keyed(spec.tools).items() if use.use != AGENT}
    return {
        **{name: getattr(spec, name) for name in _PLAIN},
        "guidance": next(name for name, value in _GUIDANCE.items() if value == spec.guidance),
        "model": spec.model or default_model,
        "strategy": spec.strategy.use,
        "options": options,
        "tools": [key for key in tools if not key.startswith(tool_values.OWN)],
        "own_tools": [key for key in tools if key.startswith(tool_values.OWN)],
        "tool_settings": {key: tool_values.settings_of(use) for key, use in tools.items()},  # Kept while it is off.
        "limits": spec.limits.model_dump(),  # None follows the strategy.
        **_shown_roughly(spec),
    }


def _shown_roughly(spec: AgentSpec) -> Values:
    escalate, downgrade = spec.escalate, spec.downgrade
    return {
        "helpers": list(dict.fromkeys(str(tool.options.get("agent")) for tool in spec.tools if tool.use == AGENT)),
        "memory": {**spec.memory.model_dump(), "pinned": "\n".join(spec.memory.pinned)},
        "escalate": {"to": escalate and escalate.to, "on": list(escalate.on if escalate else get_args(Trigger))},
        "downgrade": {"to": downgrade and downgrade.to, "percent": round(100 * downgrade.at) if downgrade else 70},
    }


def settings_of(values: Values, base: AgentSpec, default_model: str) -> Values:
    """Not checked yet. `base` supplies whatever the form has no widget for, or shows only roughly."""
    opened, strategy = _shown_roughly(base), values["strategy"]
    helpers = [{"use": AGENT, "agent": name} for name in values["helpers"] if name not in opened["helpers"]]
    memory, downgrade = values["memory"], values["downgrade"]
    pinned = [fact.strip() for fact in memory["pinned"].splitlines() if fact.strip()]
    edited = {
        "memory": {**memory, "pinned": pinned},
        "escalate": values["escalate"] if values["escalate"]["to"] else None,
        "downgrade": {"to": downgrade["to"], "at": downgrade["percent"] / 100} if downgrade["to"] else None,
    }
    return {
        **{name: values[name] for name in _PLAIN},
        **{name: getattr(base, name) if values[name] == opened[name] else value for name, value in edited.items()},
        "agents": base.agents,
        "guidance": _GUIDANCE[values["guidance"]],
        "model": None if base.model is None and values["model"] == default_model else values["model"],
        "strategy": {"use": strategy, **values["options"][strategy]},
        "tools": [*_tools(values, base), *helpers],
        "limits": values["limits"],
    }


def _tools(values: Values, base: AgentSpec) -> list[Any]:
    """In the order that they had, with new ones after them."""
    opened, chosen = tool_values.keyed(base.tools), [*values["tools"], *values["own_tools"]]
    tools: list[Any] = []
    for key in dict.fromkeys([*opened, *chosen]):
        use = opened.get(key)
        if use and use.use == AGENT:
            tools += [use] if use.options.get("agent") in values["helpers"] else []
        elif key in chosen:
            written = tool_values.written(values["tool_settings"].get(key) or tool_values.fresh(key))
            tools.append(use if use and written == tool_values.written(tool_values.settings_of(use)) else written)
    return tools


def spec_of(settings: Values, base: AgentSpec) -> AgentSpec:
    """Raises `UserError` while the form holds something that an agent cannot."""
    if not settings["name"].strip():
        raise UserError("The agent has no name. Type one in the box beside Save.")
    spec = checked(AgentSpec, settings, _SUBJECT)
    options = options_of(spec.strategy)
    if spec.strategy.use == base.strategy.use and options == options_of(base.strategy):
        return spec.model_copy(update={"strategy": base.strategy})
    brief = {"use": spec.strategy.use, **options.model_dump(mode="json", exclude_defaults=True)}
    return checked(AgentSpec, {**settings, "strategy": brief}, _SUBJECT)


def limits_that_fit(settings: Values) -> Limits:
    try:
        sized = {"name": "-", "strategy": settings["strategy"], "tools": settings["tools"]}
        return fitting_limits(checked(AgentSpec, sized, _SUBJECT))
    except UserError:
        return fitting_limits(AgentSpec.model_validate({"name": "-", "strategy": settings["strategy"]["use"]}))
