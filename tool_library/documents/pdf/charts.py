"""Charts. Their values are drawn, not written, so their text must never pass for a table or for prose."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from tool_library.documents.blocks import unread
from tool_library.documents.grid import is_figure, is_year
from tool_library.documents.pdf.artwork import Artwork, Shape
from tool_library.documents.pdf.geometry import Box, around, flipped
from tool_library.documents.pdf.lines import Phrase, lines_of

_TICK = re.compile(r"([-−–(]?)[$€£¥₹]?([-−]?)(\d[\d,.'’\s]*)(%|[kKmMB]|bn)?\s?[€)]?")
_MULTIPLES = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "B": 1e9, "bn": 1e9}
_LONGEST_LABEL = 4  # In words.
_SMALLEST = 40
_MOST_MARKS = 300

Turn = Callable[[Box], Box]
"""Makes an axis upright, so that one piece of code serves both directions."""
Axes = Sequence[tuple[list[Phrase], Turn]]


@dataclass(eq=False, slots=True)
class Chart(Box):
    labels: str

    @property
    def text(self) -> str:
        doubt = "[In doubt: its values are drawn, and a label may belong to another part of it.]"
        return f"{unread('A chart')} {doubt} Labels: {self.labels}" if self.labels else unread("A chart")


def charts_among(phrases: Sequence[Phrase], art: Artwork) -> tuple[list[Chart], list[Phrase]]:
    """With the phrases that are in none of them. The figures of an axis are left out."""
    sizes = {(round(box.width), round(box.height)) for _, box in art.fills}
    if not (art.shapes or art.pictures or len(sizes) > 1):
        return [], list(phrases)
    values = {phrase: value for phrase in phrases if (value := _value(phrase.text)) is not None}
    axes = [(axis, turn) for turn in (_unturned, flipped) for axis in _axes(values, turn)]
    plots = [(box, axis, turn) for axis, turn in axes if (box := _plot(axis, turn, axes, phrases, art))]
    # A label that is printed over one figure of an axis cuts the others off.
    ticks = {
        phrase
        for box, axis, turn in plots
        for phrase in values
        if phrase in axis or (box.holds(phrase) and _are_in_line(turn(phrase), turn(axis[0])))
    }
    free, charts = [phrase for phrase in phrases if phrase not in ticks], list[Chart]()
    found: list[tuple[Box, Turn | None, bool]] = [(box, turn, True) for box, _, turn in plots]
    found += [(box, turn, False) for box, turn in _without_axes(phrases, art)]
    for box, turn, has_axis in found:
        if any(chart.holds(box) for chart in charts):
            continue
        labels = [phrase for phrase in free if _is_label(phrase, box, turn)]
        if has_axis or _would_mislead(labels, box, turn):
            whole, taken = around([box, *labels]), set(labels)
            charts.append(Chart(whole.left, whole.top, whole.right, whole.bottom, _listed(labels, turn)))
            free = [phrase for phrase in free if phrase not in taken]
    return charts, free


def _would_mislead(labels: Sequence[Phrase], box: Box, turn: Turn | None) -> bool:
    """Labels that stand in rows read well as they are, and may be a table with a drawing behind it."""
    lines = lines_of(labels)
    if sum(len(line.phrases) > 1 for line in lines) > max(2, 0.7 * len(lines)):
        return False
    return sum(is_figure(label.text) for label in labels) > 1 or (not turn and box.width > 3 * _SMALLEST)


def _listed(labels: Sequence[Phrase], turn: Turn | None) -> str:
    """Each figure goes after the name that is nearest along the chart's base."""
    figures = [label for label in labels if is_figure(label.text) and not is_year(label.text)]
    words = [label for label in labels if label not in figures]
    if not (turn and figures and words):
        return "; ".join(label.text for line in lines_of(labels) for label in line.phrases)
    boxes = {label: turn(label) for label in labels}
    base = max(words, key=lambda word: word.y) if turn is _unturned else min(words, key=lambda word: word.x)
    names = [word for word in words if flipped(boxes[word]).overlap(flipped(boxes[base])) > 0]
    if len(names) < 2:
        return _listed(labels, None)
    held: dict[Phrase, list[str]] = {word: [] for word in sorted(words, key=lambda word: boxes[word].x)}
    for figure in sorted(figures, key=lambda figure: boxes[figure].x):
        held[min(names, key=lambda name: abs(boxes[name].x - boxes[figure].x))].append(figure.text)
    return "; ".join(f"{word.text}: {', '.join(own)}" if own else word.text for word, own in held.items())


def _unturned(box: Box) -> Box:
    return box


def _value(text: str) -> float | None:
    if not (found := _TICK.fullmatch(text)):
        return None
    digits = re.sub(r"['’\s]|(?<!^0)[,.](?=\d{3}\b)", "", found[3]).replace(",", ".")
    if digits.count(".") > 1:
        return None
    return float(digits) * _MULTIPLES.get(found[4], 1) * (-1 if found[1] or found[2] else 1)


def _axes(values: dict[Phrase, float], turn: Turn) -> Iterator[list[Phrase]]:
    """Figures in a line, at even steps both on the page and in value."""
    boxes = {phrase: turn(phrase) for phrase in values}
    lines: list[list[Phrase]] = []
    for phrase in sorted(values, key=lambda phrase: boxes[phrase].y):
        box = boxes[phrase]
        line = next((line for line in lines if _are_in_line(boxes[line[-1]], box)), [])
        lines += [] if line else [line]
        line.append(phrase)

    def is_even(*three: Phrase) -> bool:
        (a, b, c), (low, middle, high) = (boxes[one].y for one in three), (values[one] for one in three)
        is_rising = high < middle if turn is _unturned else high > middle
        is_logarithmic = low > 0 and max(low, high) == 100 * min(low, high) and math.isclose(middle**2, low * high)
        is_step = math.isclose(middle - low, high - middle, rel_tol=0.02) or is_logarithmic
        return is_rising and is_step and abs(a + c - 2 * b) < 1 + 0.04 * (c - a)

    for line in lines:
        runs: list[list[Phrase]] = []
        for one, two, three in zip(line, line[1:], line[2:], strict=False):
            if is_even(one, two, three):
                runs += [] if runs and runs[-1][-1] is two else [[one, two]]
                runs[-1].append(three)
        yield from (run for run in runs if not all(is_year(tick.text) for tick in run))


def _are_in_line(one: Box, other: Box) -> bool:
    return min(abs(one.left - other.left), abs(one.right - other.right), abs(one.x - other.x)) < 1.5


def _plot(axis: list[Phrase], turn: Turn, axes: Axes, phrases: Sequence[Phrase], art: Artwork) -> Box | None:
    """The axis with what is drawn to its scale. None if it is a table's column, or its header."""
    ticks, size = [turn(tick) for tick in axis], axis[0].size
    scale = around(ticks)
    step = ticks[1].y - ticks[0].y
    rules = [turn(rule) for rule in (art.across if turn is _unturned else art.down)]
    lined = [r for r in rules if r.overlap(scale) > -3 * size and any(abs(r.y - t.y) < 0.35 * size for t in ticks)]

    others = [phrase for phrase in phrases if phrase not in axis]
    parallel = (turn(around(other)) for other, way in axes if way is turn and other is not axis)
    walls = [wall.x for wall in parallel if flipped(wall).overlap(flipped(scale)) > 0]
    left = max((x for x in walls if x < scale.x), default=-math.inf)
    right = min((x for x in walls if x > scale.x), default=math.inf)
    top, bottom = scale.top - step * (3 if len(lined) > 2 else 1), scale.bottom + step * (3 if len(lined) > 2 else 1)

    def beside(boxes: Sequence[Box]) -> list[Box]:
        turned = (b for b in map(turn, boxes[:_MOST_MARKS]) if left < b.left and b.right < right and not b.holds(scale))
        return [b for b in turned if top < b.top < scale.bottom + size and scale.top - size < b.bottom < bottom]

    fills, shapes = beside([box for _, box in art.fills]), beside([*art.shapes, *art.pictures])
    if not shapes and len({round(fill.height) for fill in fills}) < 2:
        return None
    bars, box = [bar for bar in fills if not _holds_words(turn(bar), others)], around([scale, *lined])
    marks, reach = [], 0 if box.width > scale.width + _SMALLEST else 0.6 * scale.height
    for mark in sorted([*bars, *shapes], key=lambda mark: -mark.overlap(scale)):
        if mark.overlap(box) > -reach:
            marks.append(mark)
            box = around([box, mark])
    has_bars = len({round(bar.height) for bar in bars if bar in marks}) > 1
    has_shapes = any(shape in marks and (len(lined) > 2 or shape.width > _SMALLEST) for shape in shapes)
    if not (has_bars or has_shapes):
        return None
    # With no rule to point at its figures, it may be the column of a table that only stands beside a drawing.
    inside = [other for other in map(turn, others) if len(lined) < 3 or box.holds(other)]
    rows = sum(any(_are_in_line(flipped(tick), flipped(other)) for other in inside) for tick in ticks)
    return turn(box) if rows < 0.75 * len(ticks) else None


def _holds_words(box: Box, phrases: Sequence[Phrase]) -> bool:
    return any(box.holds(phrase) and not is_figure(phrase.text) for phrase in phrases)


def _without_axes(phrases: Sequence[Phrase], art: Artwork) -> Iterator[tuple[Box, Turn | None]]:
    """Bars that stand on one base, a line that goes up and down, or something round, which has no direction."""
    for turn in (_unturned, flipped):
        standing = defaultdict(list)
        for bar in (turn(fill) for _, fill in art.fills):
            standing[round(bar.bottom if turn is _unturned else bar.top), round(bar.width)].append(bar)
        for bars in standing.values():
            box = around(bars)
            is_uneven = len({round(bar.height) for bar in bars}) > 1 and box.height > _SMALLEST
            is_spaced = box.width > 1.05 * sum(bar.width for bar in bars)
            if is_uneven and is_spaced and not any(_holds_words(turn(bar), phrases) for bar in bars):
                yield turn(_with_stacked(box, [turn(fill) for _, fill in art.fills], bars)), turn
    large = [shape for shape in art.shapes if max(shape.width, shape.height) > _SMALLEST][:_MOST_MARKS]
    for graph in filter(_is_graph, large):
        floors = (
            r for r in art.across if r.overlap(graph) > 0.9 * graph.width and 0 < r.y - graph.bottom < graph.width / 2
        )
        box = around([graph, min(floors, key=lambda rule: rule.y, default=graph)])
        alike = (other for other in large if abs(other.left - graph.left) + abs(other.right - graph.right) < 2)
        yield (
            around([box, *(other for other in alike if flipped(other).overlap(flipped(box)) > -box.height)]),
            _unturned,
        )
    webs = [shape for shape in large if _is_ring(shape)]
    yield from (
        (around(pair), None)
        for pair in combinations(webs, 2)
        if pair[0].holds(pair[1]) and pair[0].width != pair[1].width
    )
    pies: list[list[Shape]] = []
    corners = {shape: {(round(p.x), round(p.y)) for p in shape.points} for shape in large if shape.is_filled}
    for one, other in combinations(corners, 2):
        if corners[one] & corners[other] and corners[one] != corners[other]:
            met = [pie for pie in pies if one in pie or other in pie]
            pies = [*(pie for pie in pies if pie not in met), list({one, other}.union(*met))]
    yield from ((box, None) for box in map(around, pies) if 0.8 * box.width < box.height < 1.25 * box.width)


def _with_stacked(box: Box, fills: Sequence[Box], bars: Sequence[Box]) -> Box:
    lefts = {round(bar.left) for bar in bars}
    alike = [fill for fill in fills if round(fill.left) in lefts and abs(fill.width - bars[0].width) < 1]
    for fill in sorted(alike, key=lambda fill: abs(fill.y - box.y)):
        box = around([box, fill]) if flipped(fill).overlap(flipped(box)) > -1 else box
    return box


def _is_graph(shape: Shape) -> bool:
    """It slopes, and only goes onward, but for the floor of an area."""
    slopes = [(b.x - a.x, b.y - a.y) for a, b in pairwise(shape.points) if abs(b.x - a.x) > 0.1 < abs(b.y - a.y)]
    is_onward = len(slopes) > 1 + shape.is_filled and len({across > 0 for across, _ in slopes}) == 1
    is_long = sum(abs(across) for across, _ in slopes) > 0.6 * shape.width
    return is_onward and is_long and shape.width > 3 * _SMALLEST and shape.height > _SMALLEST / 2


def _is_ring(shape: Shape) -> bool:
    """As in a radar chart: an outline with a few straight sides, of which most slope."""
    first, last = shape.points[0], shape.points[-1]
    slopes = sum(abs(a.x - b.x) > 1 < abs(a.y - b.y) for a, b in pairwise(shape.points))
    is_closed = abs(first.x - last.x) + abs(first.y - last.y) < 1
    return is_closed and not shape.is_filled and 3 < len(shape.points) < 12 and slopes >= len(shape.points) - 2


def _is_label(phrase: Phrase, box: Box, turn: Turn | None) -> bool:
    """Names stand under a chart's bars, or to their left."""
    size, is_turned = phrase.size, phrase.words[0].is_turned
    above = 1.5 if is_figure(phrase.text) else 0.8
    is_level = phrase.bottom > box.top - above * size and phrase.top < box.bottom + (2 if is_turned else 1.5) * size
    is_near = phrase.overlap(box) > (-size if is_turned else -0.5 * size if turn is _unturned else -2 * size)
    return is_level and is_near and phrase.length <= _LONGEST_LABEL and not phrase.text.endswith(".")
