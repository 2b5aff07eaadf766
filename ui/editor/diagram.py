"""The small diagram under the strategy picker. It is drawn like the graph, in both themes."""

from dataclasses import dataclass

from engine.strategies.base import Strategy

_COLOURS = {
    "thought": ("#6444d0", "#b09cff"),
    "action": ("#a84b08", "#f2a65a"),
    "result": ("#0d6e88", "#56c4dd"),
    "answer": ("#14773a", "#5fd18a"),
    "plain": ("#5b667c", "#9ba5b9"),
}
_LIGHT, _DARK = ("".join(f".{name}{{color:{pair[theme]}}}" for name, pair in _COLOURS.items()) for theme in (0, 1))
_STYLE = f"<style>{_LIGHT}@media(prefers-color-scheme:dark){{{_DARK}}}</style>"
_LINE = "#8b94a7"
_WIDTH, _GAP, _ROW, _RETURN = 300, 16, 17, 11


@dataclass(frozen=True)
class _Diagram:
    columns: list[tuple[str, str, int]]
    """Each has a word, a colour, and how many boxes it stacks."""
    back: tuple[int, int] | None = None
    """A dashed arrow from one column to an earlier one."""


_THOUGHT, _ACTION, _ANSWER = ("Thought", "thought", 1), ("Action", "action", 1), ("Answer", "answer", 1)
_TASK, _RESULT, _PLAN = ("Task", "plain", 1), ("Observation", "result", 1), ("Plan", "thought", 1)
# By the strategy's id, or failing that its shape.
_DIAGRAMS = {
    "direct": _Diagram([_TASK, _ANSWER]),
    "reason_only": _Diagram([_TASK, _THOUGHT, _ANSWER]),
    "act_only": _Diagram([_ACTION, _RESULT, _ANSWER], back=(1, 0)),
    "loop": _Diagram([_THOUGHT, _ACTION, _RESULT], back=(2, 0)),
    "plan": _Diagram([_PLAN, ("Subtask", "action", 3), _ANSWER]),
    "replan": _Diagram([_PLAN, ("Subtask", "action", 2), ("Review", "result", 1), _ANSWER], back=(2, 0)),
    "attempts": _Diagram([("Attempt", "action", 1), ("Critique", "thought", 1), _ANSWER], back=(1, 0)),
    "tree": _Diagram([_TASK, ("Idea", "thought", 3), ("Idea", "thought", 3), _ANSWER]),
    "stages": _Diagram([("Stage 1", "action", 1), ("Stage 2", "action", 1), ("Check", "thought", 1), _ANSWER], (2, 1)),
}


def svg(strategy: Strategy) -> str:
    diagram = _DIAGRAMS.get(strategy.id) or _DIAGRAMS[strategy.shape]
    pitch = (_WIDTH + _GAP) / len(diagram.columns)
    boxes = max(22, _ROW * max(stacked for *_, stacked in diagram.columns))
    width, middle, bottom = pitch - _GAP, boxes / 2, boxes + _RETURN * bool(diagram.back)
    is_tree, drawn, earlier = strategy.shape == "tree", [], list[float]()
    for index, (word, colour, stacked) in enumerate(diagram.columns):
        x, height = index * pitch, 21 if stacked == 1 else 15
        rows = [middle + _ROW * (row - (stacked - 1) / 2) for row in range(stacked)]
        for y in rows:
            faded = ' opacity=".6"' if is_tree and y != middle else ""
            box = f'<rect x="{x}" y="{y - height / 2}" width="{width}" height="{height}" rx="6" stroke="currentColor"'
            words = f'<text x="{x + width / 2}" y="{y + 4}">{word}</text>'
            drawn.append(f'<g class="{colour}" fill="currentColor"{faded}>{box} fill-opacity=".08"/>{words}</g>')
            drawn += [_arrow(f"M{x - _GAP} {start}h4L{x - 8} {y}h6") for start in earlier]
        earlier = [middle] if is_tree else rows
    if diagram.back:
        start, end = (index * pitch + width / 2 for index in diagram.back)
        drawn.append(_arrow(f"M{start} {middle + 11}V{bottom}H{end}V{middle + 14}", ' stroke-dasharray="4 3"'))
    tip = f'<marker id="tip" overflow="visible" orient="auto"><path d="M-3-2.5 1 0-3 2.5z" fill="{_LINE}"/></marker>'
    font = 'font-family="sans-serif" font-size="11.5" text-anchor="middle"'
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="-1 -1 {_WIDTH + 2} {bottom + 2}"'
    return f"<svg {frame} {font}>{_STYLE}{tip}{''.join(drawn)}</svg>"


def _arrow(path: str, more: str = "") -> str:
    return f'<path d="{path}" fill="none" stroke="{_LINE}" stroke-width="1.2" marker-end="url(#tip)"{more}/>'
