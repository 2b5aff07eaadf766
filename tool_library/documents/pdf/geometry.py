"""Boxes on a page that is turned so that its text is upright. `top` is less than `bottom`."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(eq=False, slots=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    def holds(self, other: "Box") -> bool:
        """Its middle, that is."""
        return self.left <= other.x <= self.right and self.top <= other.y <= self.bottom

    def overlap(self, other: "Box") -> float:
        """From left to right. It is negative for a gap."""
        return min(self.right, other.right) - max(self.left, other.left)


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*((box.left, box.top, box.right, box.bottom) for box in boxes), strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def flipped(box: Box) -> Box:
    """Across for down."""
    return Box(box.top, box.left, box.bottom, box.right)


def upright(turns: int, left: float, bottom: float, right: float, top: float) -> tuple[float, float, float, float]:
    """From the PDF's own coordinates, in which the text runs `turns` quarter turns anticlockwise."""
    if turns == 0:
        return left, -top, right, -bottom
    if turns == 1:
        return bottom, left, top, right
    return (-right, bottom, -left, top) if turns == 2 else (-top, -right, -bottom, -left)


def distinct(places: Iterable[float]) -> list[float]:
    """In order, without those that only repeat the one before."""
    kept: list[float] = []
    for place in sorted(places):
        kept += [place] if not kept or place - kept[-1] > 3 else []
    return kept
