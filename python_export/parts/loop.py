"""The loop and its limits, with which every script opens."""

import json

from engine.tool import Json
from python_export.parts.agent import Agent, Reply
from python_export.parts.calls import run_tool
from python_export.parts.filled_in import LIMITS
from python_export.parts.run import RUN, Stop, at_limit, log, record


def react(agent: Agent, task: str) -> str:
    """Think, act, observe, and go round again until the model asks for no tool."""
    messages = [*agent.examples, {"role": "user", "content": task}]
    for _ in range(agent.most_steps):
        reply = ask(agent, messages)  # The model remembers nothing, so it is sent every message, every time.
        messages.append(reply.message)
        if not reply.calls:
            return reply.text
        results = [run_tool(agent, call) for call in reply.calls]
        messages += reply.report(results)
    raise Stop("stuck", f"It had no result after {agent.most_steps} steps, the most for one part of the work.")


def ask(agent: Agent, messages: list[Json]) -> Reply:
    """One step. The reply may be only as long as the limits leave room for."""
    if RUN.steps >= LIMITS["steps"] or RUN.seconds >= LIMITS["seconds"]:
        raise at_limit("step" if RUN.steps >= LIMITS["steps"] else "time")
    model, (price_in, price_out) = agent.model, agent.model.dollars_a_token
    sent = len(json.dumps([agent.system, agent.tools, messages])) // 3 + model.hidden_tokens  # A high guess.
    room = {"token": LIMITS["tokens"] - RUN.tokens - sent}
    if price_out:
        room["cost"] = int((LIMITS["cost_usd"] - RUN.cost_usd - sent * price_in) / price_out)
    nearest = min(room, key=room.__getitem__)
    if room[nearest] < 16:
        raise at_limit(nearest)
    log("request", step=RUN.steps + 1, model=model.name)
    reply = model.send(agent, messages, min(model.reply_tokens, room[nearest]))
    return record(reply, model, cut_by=nearest if room[nearest] < model.reply_tokens else "")
