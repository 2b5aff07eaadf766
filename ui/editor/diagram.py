"""The small diagram under the strategy picker. It is drawn like the graph, in both themes."""

from html import escape

from engine.strategies.diagram import BoxKind, Diagram

_COLOURS: dict[BoxKind, tuple[str, str]] = {
    "thought": ("#6444d0", "#b09cff"),
    "action": ("#a84b08", "#f2a65a"),
    "observation": ("#0d6e88", "#56c4dd"),
    "answer": ("#14773a", "#5fd18a"),
    "task": ("#5b667c", "#9ba5b9"),
}
_LIGHT, _DARK = ("".join(f".{name}{{color:{pair[theme]}}}" for name, pair in _COLOURS.items()) for theme in (0, 1))
_STYLE = f"<style>{_LIGHT}@media(prefers-color-scheme:dark){{{_DARK}}}</style>"
_LINE = "#8b94a7"
_WIDTH, _GAP, _ROW, _RETURN = 300, 16, 17, 11


def svg(diagram: Diagram) -> str:
    pitch = (_WIDTH + _GAP) / len(diagram.boxes)
    tallest = max(22, _ROW * max(box.copies for box in diagram.boxes))
    width, middle, bottom = pitch - _GAP, tallest / 2, tallest + _RETURN * bool(diagram.back)
    drawn, earlier = [], list[float]()
    for index, box in enumerate(diagram.boxes):
        x, height = index * pitch, 21 if box.copies == 1 else 15
        rows = [middle + _ROW * (row - (box.copies - 1) / 2) for row in range(box.copies)]
        kept = [rows[box.copies // 2]] if box.pruned else rows
        for y in rows:
            faded = "" if y in kept else ' opacity=".6"'
            rect = f'<rect x="{x}" y="{y - height / 2}" width="{width}" height="{height}" rx="6" stroke="currentColor"'
            words = f'<text x="{x + width / 2}" y="{y + 4}">{escape(box.label)}</text>'
            drawn.append(f'<g class="{box.kind}" fill="currentColor"{faded}>{rect} fill-opacity=".08"/>{words}</g>')
            drawn += [_arrow(f"M{x - _GAP} {start}h4L{x - 8} {y}h6") for start in earlier]
        earlier = kept
    if diagram.back:
        start, end = (diagram.labels.index(label) * pitch + width / 2 for label in diagram.back)
        drawn.append(_arrow(f"M{start} {middle + 11}V{bottom}H{end}V{middle + 14}", ' stroke-dasharray="4 3"'))
    tip = f'<marker id="tip" overflow="visible" orient="auto"><path d="M-3-2.5 1 0-3 2.5z" fill="{_LINE}"/></marker>'
    font = 'font-family="sans-serif" font-size="11.5" text-anchor="middle"'
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="-1 -1 {_WIDTH + 2} {bottom + 2}"'
    return f"<svg {frame} {font}>{_STYLE}{tip}{''.join(drawn)}</svg>"


def _arrow(path: str, more: str = "") -> str:
    return f'<path d="{path}" fill="none" stroke="{_LINE}" stroke-width="1.2" marker-end="url(#tip)"{more}/>'
