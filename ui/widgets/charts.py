"""Small charts in plain HTML. Streamlit's own load pandas and Altair, which take over a second."""

from collections.abc import Mapping, Sequence
from html import escape

import streamlit as st


def side_by_side(*figures: str) -> None:
    st.html(f'<div class="scores">{"".join(figures)}</div>')


def bars(title: str, rows: Sequence[tuple[str, float, str]], most: float | None = None) -> str:
    """Each row is a label, a value, and the value in words."""
    largest = most or max((value for _, value, _ in rows), default=0) or 1
    drawn = (
        f'<span>{escape(label)}</span><div><i style="width:{value / largest:.1%}"></i></div><span>{escape(text)}</span>'
        for label, value, text in rows
    )
    return f"<figure><figcaption>{escape(title)}</figcaption>{''.join(drawn)}</figure>"


def columns(title: str, note: str, days: Sequence[tuple[str, Mapping[str, float], str]]) -> str:
    """Each day is a label, the height of each kind in its stack, and words for it."""
    largest = max(sum(stack.values()) for _, stack, _ in days) or 1
    stacks = "".join(
        f'<div title="{escape(f"{label}: {words}")}">'
        + "".join(
            f'<i class="{kind}" style="height:{value / largest:.1%}"></i>' for kind, value in stack.items() if value
        )
        + "</div>"
        for label, stack, words in days
    )
    return (
        f'<figure class="days"><figcaption>{escape(title)} <small>{escape(note)}</small></figcaption>'
        f'<div class="stacks" role="img" aria-label="{escape(f"{title}. {note}")}">{stacks}</div>'
        f"<p><span>{escape(days[0][0])}</span><span>{escape(days[-1][0])}</span></p></figure>"
    )


def scatter(title: str, across: str, most: str, points: Sequence[tuple[str, float, float, tuple[float, float]]]) -> str:
    """Each point is a letter, a value across, a share up, and that share's interval."""
    widest = max(x for _, x, _, _ in points) or 1
    placed = [(letter, 0.9 * x / widest, y, interval) for letter, x, y, interval in points]
    labels: dict[tuple[float, float], str] = {}
    for letter, x, y, _ in placed:  # Points that would cover each other share a label.
        spot = next((at for at in labels if abs(at[0] - x) < 0.06 and abs(at[1] - y) < 0.1), (x, y))
        labels[spot] = f"{labels.get(spot, '')} {letter}".strip()
    marks = "".join(
        f'<u style="left:{x:.1%};bottom:{low:.1%};height:{high - low:.1%}"></u>' for _, x, _, (low, high) in placed
    )
    marks += "".join(f'<b style="left:{x:.1%};bottom:{y:.1%}">{escape(text)}</b>' for (x, y), text in labels.items())
    return (
        f'<figure class="plot"><figcaption>{escape(title)}</figcaption>'
        f'<div class="up"><span>100%</span><span>50%</span><span>0%</span></div>'
        f'<div class="area" role="img" aria-label="The table above has the same figures.">{marks}</div>'
        f"<p><span>0</span><span>{escape(across)}</span><span>{escape(most)}</span></p></figure>"
    )
