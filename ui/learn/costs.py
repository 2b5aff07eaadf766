"""The cost explorer."""

from functools import cache

import streamlit as st

from engine.analysis import costs
from engine.models.base import Usage
from engine.models.prices import Pricing
from engine.settings.model_directory import KNOWN_CLAUDES
from engine.support.text import money
from ui.widgets import charts

_FIRST_PACKET, _REPLY, _TASKS = 500, 80, 1_000
_CHEAP, _USUAL, _STRONG = "claude-haiku-5-5", "claude-sonnet-5-6", "claude-opus-5-6"


def show() -> None:
    st.subheader("Cost explorer")
    first, second, third = st.columns(3, gap="medium")
    steps = first.slider("Steps", 1, 40, 10)
    growth = second.slider("Tokens that each step adds", 50, 2_000, 200, 50)
    share = third.slider("Tasks that need the strong model", 0, 100, 20, 5, format="%d%%")
    packets = costs.packets(steps, _FIRST_PACKET, growth)
    columns = "".join(f'<i style="height:{size / packets[-1]:.1%}"></i>' for size in packets)
    st.html(
        f'<p class="total">One task sends <b>{sum(packets):,} tokens</b>. The last packet has {packets[-1]:,}.</p>'
        f'<div class="growth" role="img" aria-label="Each packet is larger than the one before.">{columns}</div>'
    )
    usage = Usage(sum(packets), steps * _REPLY)
    dollars = {KNOWN_CLAUDES[name]: _TASKS * (_pricing(name).cost(usage) or 0) for name in (_CHEAP, _USUAL, _STRONG)}
    cheap, _, strong = dollars.values()
    dollars["Haiku first, Opus when needed"] = costs.with_escalation(cheap, strong, share / 100)
    rows = [(name, cost, money(round(cost, 2))) for name, cost in dollars.items()]
    charts.side_by_side(charts.bars(f"The cost of {_TASKS:,} tasks", rows))
    st.caption(
        f"An estimate at list prices, with a first packet of {_FIRST_PACKET} tokens and replies of {_REPLY}. "
        "Caching makes the repeated part of a packet cheaper. A model on your own computer costs only time."
    )


@cache
def _pricing(name: str) -> Pricing:
    return Pricing("anthropic", name, "https://api.anthropic.com")
