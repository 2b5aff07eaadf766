"""How a run's events are put into words, for the browser and the terminal alike."""

import json

from engine.events import Action, End, Reply, Start
from engine.records import Status
from engine.wording import count, duration, money

STATUS_WORDS: dict[Status, str] = {
    "running": "Running",
    "interrupted": "Interrupted",
    "answered": "Answered",
    "step_limit": "Step limit reached",
    "token_limit": "Token limit reached",
    "cost_limit": "Cost limit reached",
    "time_limit": "Time limit reached",
    "stuck": "Stuck",
    "rejected": "Not accepted",
    "refused": "Refused",
    "stopped": "Stopped",
    "error": "Failed",
}

NO_THOUGHT = "The model gave no thought for this step."


def tool_title(start: Start, action: Action) -> str:
    return next((tool.title for tool in start.tools if tool.name == action.tool), action.tool or "(no name)")


def arguments(action: Action) -> str:
    if action.unreadable is not None:
        return action.unreadable
    values = {key: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for key, v in action.args.items()}
    return ", ".join(value if len(values) == 1 else f"{key}: {value}" for key, value in values.items())


def reply_figures(reply: Reply) -> str:
    about = "about " if reply.tokens_estimated else ""
    return f"{about}{reply.input_tokens:,} tokens in · {reply.output_tokens:,} out · {duration(reply.seconds)}"


def cost(start: Start, dollars: float | None) -> str:
    return "free" if all(model.free for model in start.models.values()) else money(dollars)


def totals(start: Start, end: End) -> str:
    figures = count(end.steps, "step"), count(end.tokens, "token"), cost(start, end.cost_usd), duration(end.elapsed)
    return " · ".join(figures)
