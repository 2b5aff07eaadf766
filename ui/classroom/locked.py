"""A part of the agent form that the teacher has locked, as it is set."""

import streamlit as st

from engine.classroom.permissions import PARTS
from engine.spec import Limits
from engine.strategies import STRATEGIES
from engine.support.text import count, duration, money, one_line
from ui.editor.draft import Draft
from ui.server import workspace
from ui.widgets import messages


def show(part: str, agent: Draft) -> None:
    with st.container(gap=None, key=f"locked_{part}"):
        st.markdown(f":material/lock: **{PARTS[part]}**", help="Your teacher has locked this.")
        messages.quiet(_setting(part, agent), f"locked_{part}")


def in_words(limits: Limits) -> dict[str, str]:
    return {
        "steps": count(limits.steps or 0, "step"),
        "tokens": count(limits.tokens or 0, "token"),
        "cost_usd": money(limits.cost_usd),
        "seconds": duration(limits.seconds or 0),
    }


def _setting(part: str, agent: Draft) -> str:
    spec, kinds = agent.base, workspace().tools
    titles = (use.name or (kinds[use.use].title if use.use in kinds else "Another agent") for use in spec.tools)
    return {
        "instructions": one_line(spec.instructions, 600) or "None",
        "tools": ", ".join(titles) or "None",
        "strategy": STRATEGIES[spec.strategy.use].title,
        "model": workspace().models.label(spec.model or workspace().models.default()),
        "limits": " · ".join(in_words(agent.limits()).values()),
    }.get(part, "As your teacher set them")
