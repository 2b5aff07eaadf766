"""Which of a page's words a person sees, and which are struck out."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any

from tool_library.documents.inline import marked
from tool_library.documents.pdf.artwork import Artwork
from tool_library.documents.pdf.geometry import Box, upright
from tool_library.documents.pdf.words import Word

_LONGEST_SIDE = 1_600
_FAINTEST = 6  # Of 255 shades of grey.
_SMALLEST = 1.5


def visible(words: list[Word], page: Any, turns: int, art: Artwork) -> list[Word]:
    """There are many ways to hide text, so this draws the page and looks for ink where each word is."""
    if not words:
        return []
    frame = Box(*upright(turns, *page.get_bbox()))
    scale = min(1, _LONGEST_SIDE / max(frame.width, frame.height, 1))
    rotation = (90 * turns - page.get_rotation()) % 360
    bitmap = page.render(scale, rotation, grayscale=True, draw_annots=False, may_draw_forms=False)
    shades, stride, width, height = bytes(bitmap.buffer), bitmap.stride, bitmap.width, bitmap.height

    def ink_under(word: Word) -> bytes:
        left, right = (
            max(0, int((word.left - frame.left) * scale)),
            min(width, int((word.right - frame.left) * scale) + 1),
        )
        rows = (int((word.top + share * word.height - frame.top) * scale) for share in (0.3, 0.45, 0.6, 0.72))
        return b"".join(shades[row * stride + left : row * stride + right] for row in rows if 0 <= row < height)

    blank: dict[Word, bytes] = {}
    for word in words:
        ink = ink_under(word) if frame.overlap(word) > 0 and word.pen.size >= _SMALLEST else b""
        if not ink or (max(ink) - min(ink) < _FAINTEST and any(map(str.isalnum, word.text))):
            blank[word] = ink
    inked = {word.pen.font for word in words if word not in blank and word.text[0].isalnum()}
    hidden = {word for word, ink in blank.items() if not ink or word.pen.font in inked or _can_draw(word)}
    hidden |= _written_over(words, art)
    return [word for word in words if word not in hidden]


def _can_draw(word: Word) -> bool:
    """A font that is neither in the file nor on this computer leaves no ink either."""
    standard = (b"Helvetica", b"Arial", b"Times", b"Courier")
    return word.pen.is_invisible or word.pen.is_embedded or word.pen.font.startswith(standard)


def _written_over(words: list[Word], art: Artwork) -> set[Word]:
    """Words that were painted out, and have others in their place."""
    if not art.fills or len(art.fills) * len(words) > 2_000_000:
        return set()
    by_height = sorted(words, key=lambda word: word.y)
    heights, covered = [word.y for word in by_height], set()
    for painted, fill in art.fills:
        level = by_height[bisect_left(heights, fill.top) : bisect_right(heights, fill.bottom)]
        under = [word for word in level if art.painted.get(word.pen.address, 0) < painted and fill.holds(word)]
        over = (
            [word for word in level if art.painted.get(word.pen.address, 0) >= painted] if 0 < len(under) < 200 else []
        )
        covered |= {word for word in under if any(word.holds(other) or other.holds(word) for other in over)}
    return covered


def strike_out(words: Sequence[Word], rules: Sequence[Box]) -> list[Box]:
    """Marks the words that a rule runs through. Returns the other rules."""
    by_height = sorted((word for word in words if not word.is_turned), key=lambda word: word.baseline)
    baselines, others = [word.baseline for word in by_height], []
    for rule in rules:
        near = by_height[bisect_left(baselines, rule.y) : bisect_right(baselines, rule.y + 30)]
        crossed = [
            w for w in near if 0.15 < (w.baseline - rule.y) / w.pen.size < 0.5 and w.overlap(rule) > 0.3 * w.pen.size
        ]
        # A table's rule that happens to touch some text goes on far beyond it.
        if crossed and sum(word.overlap(rule) for word in crossed) > 0.55 * rule.width:
            for word in crossed:
                _strike(word, rule)
        else:
            others.append(rule)
    return others


def _strike(word: Word, rule: Box) -> None:
    if word.overlap(rule) > 0.8 * word.width or word.width - word.overlap(rule) < 0.4 * word.pen.size:
        word.style = "struck"
    else:
        each = word.width / len(word.text)
        start, end = max(0, round((rule.left - word.left) / each)), round((rule.right - word.left) / each)
        word.text = word.text[:start] + marked(word.text[start:end], "struck") + word.text[end:]
