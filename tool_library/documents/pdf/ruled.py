"""Finding the tables, and the columns of text, that rules mark out."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tool_library.documents.grid import is_figure
from tool_library.documents.pdf.artwork import Artwork
from tool_library.documents.pdf.geometry import Box, around, distinct
from tool_library.documents.pdf.lines import Phrase, lines_of
from tool_library.documents.pdf.reading_order import Inset, flows

_TOUCHING = 3
_MOST_RULES = 400  # A drawing can have thousands.


def ruled_insets(phrases: Sequence[Phrase], art: Artwork) -> tuple[list[Inset], list[Phrase]]:
    """With the phrases that are in none of them."""
    insets, free = list[Inset](), list(phrases)
    for across, down in sorted(_networks(art), key=lambda network: around([*network[0], *network[1]]).height):
        for box, walls in _stretches(across, down, free):
            inside = [phrase for phrase in free if box.holds(phrase)]
            found = list(_insets(box, walls, across, inside, free))
            taken = {phrase for inset in found for phrase in inset.phrases}
            insets, free = [*insets, *found], [phrase for phrase in free if phrase not in taken]
    return insets, free


def _networks(art: Artwork) -> list[tuple[list[Box], list[Box]]]:
    """Rules that touch each other."""
    across = sorted(art.across, key=lambda rule: -rule.width)[:_MOST_RULES]
    networks: list[tuple[set[Box], list[Box]]] = []
    for wall in sorted(art.down, key=lambda rule: -rule.height)[:_MOST_RULES]:
        met = {
            rule
            for rule in across
            if rule.overlap(wall) > -_TOUCHING and wall.top - _TOUCHING < rule.y < wall.bottom + _TOUCHING
        }
        joined = [network for network in networks if network[0] & met]
        networks = [network for network in networks if not network[0] & met]
        networks.append(
            (met.union(*(rules for rules, _ in joined)), [wall, *(w for _, walls in joined for w in walls)])
        )
    return [(sorted(rules, key=lambda rule: (rule.y, rule.left)), walls) for rules, walls in networks if rules]


def _stretches(across: list[Box], down: list[Box], phrases: Sequence[Phrase]) -> Iterator[tuple[Box, list[float]]]:
    """One frame may hold several tables, and text between them. A table is where some inner rule goes on."""
    frame = around([*across, *down])
    inner = [wall for wall in down if frame.left + _TOUCHING < wall.x < frame.right - _TOUCHING]
    inside = [phrase for phrase in phrases if frame.holds(phrase)]
    bands = list(pairwise(distinct([frame.top, frame.bottom, *(rule.y for rule in across)]) if inner else []))
    walled = [[wall.x for wall in inner if wall.top < (top + bottom) / 2 < wall.bottom] for top, bottom in bands]
    box, walls = None, list[float]()
    for (top, bottom), here, below in zip(bands, walled, [*walled[1:], []], strict=False):
        own = [] if here else [phrase for phrase in inside if top < phrase.y < bottom]
        # Some styles leave the rules out of the header, or out of every second row.
        here = here or next((some for some in (walls, below) if len(_strips_of(own, sorted(some))) > 1), [])
        if box and any(abs(x - other) < _TOUCHING for x in here for other in walls):
            box.bottom, walls = bottom, distinct([*walls, *here])
        elif here or len(lines_of(own)) > 1:
            yield from [(box, walls)] if box else []
            box, walls = Box(frame.left, top, frame.right, bottom) if here else None, distinct(here)
    yield from [(box, walls)] if box else []


def _strips_of(phrases: Sequence[Phrase], walls: list[float]) -> set[int]:
    """The strips between the walls that they stand in. None, if any reaches over a wall."""
    places = {(bisect(walls, phrase.left + 1), bisect(walls, phrase.right - 1)) for phrase in phrases}
    return {first for first, _ in places} if all(first == last for first, last in places) else set()


def _insets(
    box: Box, walls: list[float], across: list[Box], inside: list[Phrase], free: Sequence[Phrase]
) -> Iterator[Inset]:
    floors = [rule.y for rule in across]
    strips = [[p for p in inside if bisect(walls, p.x) == number] for number in range(len(walls) + 1)]
    if sum(map(bool, strips)) < 2:
        return
    bands = {bisect(floors, phrase.y) for phrase in inside}
    if len(bands) == 1 and _are_independent(strips):
        for strip, (left, right) in zip(strips, pairwise([box.left, *walls, box.right]), strict=True):
            yield from [Inset(left, box.top, right, box.bottom, strip)] if strip else []
    elif len(bands) > 1 or any(is_figure(phrase.text) for phrase in inside):  # Or only a table's header is ruled.
        names = _names_above(box, walls, free)
        yield Inset(box.left, around([box, *names]).top, box.right, box.bottom, [*names, *inside], "ruled")


def _are_independent(strips: Sequence[list[Phrase]]) -> bool:
    """Each is running text, or a list of names and figures that does not keep step with the others."""
    columns = [lines_of(strip) for strip in strips if strip]
    if sum(len(lines) > 5 and flows([line.phrases[0] for line in lines]) for lines in columns) > 1:
        return True
    lists = [
        lines
        for lines in columns
        if sum(is_figure(line.phrases[-1].text) and not is_figure(line.phrases[0].text) for line in lines)
        > max(2, len(lines) / 4)
    ]
    levels = len(lines_of([phrase for lines in lists for line in lines for phrase in line.phrases]))
    return len(lists) > 1 and sum(map(len, lists)) < 0.9 * levels * len(lists)


def _names_above(box: Box, walls: list[float], free: Sequence[Phrase]) -> list[Phrase]:
    """A header may stand outside the rules."""
    near = [p for p in free if box.top - 1.5 * p.size < p.y < box.top and box.left <= p.x <= box.right]
    return near if len(_strips_of(near, walls)) == len(near) >= max(2, len(walls)) else []
