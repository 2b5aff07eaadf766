"""Cost, tokens and endings over time, and how each tool has done."""

import math
from collections import Counter
from datetime import date, timedelta

import streamlit as st

from engine.log.narration import STATUS_WORDS
from engine.records import RunFilter
from engine.runs.history import Day
from engine.support.text import count, duration, money
from ui.server import workspace
from ui.widgets import charts

_FEWEST_DAYS, _MOST_COLUMNS = 14, 60


def show(wanted: RunFilter) -> None:
    history = workspace().history
    if not (days := history.by_day(wanted)):
        st.write("There are no runs to chart.")
        return
    periods, endings = _periods(days), sum((Counter(day.endings) for day in days.values()), Counter[str | None]())
    dollars, tokens = sum(day.cost_usd for day in days.values()), sum(day.tokens for day in days.values())
    charts.side_by_side(
        charts.columns(
            "Cost", f"{money(dollars)} in all", [(w, {"": d.cost_usd}, money(d.cost_usd)) for w, d in periods]
        ),
        charts.columns("Tokens", f"{tokens:,} in all", [(w, {"": d.tokens}, f"{d.tokens:,}") for w, d in periods]),
        charts.columns(
            "Runs", "solid: answered, striped: a limit, hollow: other", [(w, *_stack(d)) for w, d in periods]
        ),
    )
    words = {str(reason): text for reason, text in STATUS_WORDS.items()}
    figures = [
        charts.bars("Endings", [(words.get(r or "", "Not finished"), n, f"{n:,}") for r, n in endings.most_common()])
    ]
    if tools := history.by_tool(wanted):
        failing = [(t.tool, t.failures / t.calls, f"{t.failures / t.calls:.0%} of {t.calls:,}") for t in tools]
        slow = [(t.tool, t.seconds / t.calls, duration(t.seconds / t.calls)) for t in tools]
        figures += [charts.bars("Calls that failed", failing, most=1), charts.bars("Time for a call, on average", slow)]
    charts.side_by_side(*figures)


def _periods(days: dict[date, Day]) -> list[tuple[str, Day]]:
    span = max(_FEWEST_DAYS, (max(days) - min(days)).days + 1)
    first, width = max(days) - timedelta(span - 1), math.ceil(span / _MOST_COLUMNS)
    periods = [Day() for _ in range(math.ceil(span / width))]
    for when, day in days.items():
        period = periods[(when - first).days // width]
        period.tokens, period.cost_usd = period.tokens + day.tokens, period.cost_usd + day.cost_usd
        period.endings = dict(Counter(period.endings) + Counter(day.endings))
    starts = (first + timedelta(width * number) for number in range(len(periods)))
    return [(f"{start.day} {start:%b %Y}", period) for start, period in zip(starts, periods, strict=True)]


def _stack(day: Day) -> tuple[dict[str, float], str]:
    answered, runs = day.endings.get("answered", 0), sum(day.endings.values())
    limit = sum(times for reason, times in day.endings.items() if str(reason).endswith("_limit"))
    words = f"{count(runs, 'run')}, {answered:,} answered, {limit:,} at a limit"
    return {"answered": answered, "limit": limit, "other": runs - answered - limit}, words
