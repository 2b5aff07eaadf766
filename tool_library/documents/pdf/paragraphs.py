"""A column's lines as paragraphs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from tool_library.documents.pdf.lines import BULLET, NUMBERING, RIGHT_TO_LEFT, Line
from tool_library.documents.pdf.wrapping import unwrapped

_ENDINGS = tuple('.!?。！？:："”')


@dataclass
class Text:
    """A paragraph, a list item or a heading. Which, depends on the rest of the document."""

    text: str
    lines: list[Line]
    marker: str = ""

    @property
    def size(self) -> float:
        """Text that is turned, such as a watermark, is never a heading."""
        return 0 if self.lines[0].phrases[0].words[0].is_turned else round(self.lines[0].size * 2) / 2

    @property
    def is_bold(self) -> bool:
        return all(map(_is_bold, self.lines))


def paragraphs_of(lines: Sequence[Line]) -> Iterator[Text]:
    if not lines:
        return
    pitches = sorted(pitch for pair in pairwise(lines) if (pitch := _pitch(*pair)) > 0.8)
    usual = pitches[len(pitches) // 4] if pitches else 1.2
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    held = [[lines[0]]]
    for before, line in pairwise(lines):
        room = before.left - left if RIGHT_TO_LEFT.search(before.text) else right - before.right
        first_word = min(line.phrases[0].words[0].width, 12 * line.size)
        is_short = room > first_word + max(2 * line.size, 0.1 * (right - left)) and not before.text.endswith("-")
        if _starts_paragraph(held, line, usual, is_short):
            yield _text(held)
            held = [[line]]
        elif ((is_short or before.text[-1].isdigit()) and not line.text[0].islower()) or (
            len(line.phrases) + len(before.phrases) > 2 and " | " in line.text + before.text
        ):
            held.append([line])
        else:
            held[-1].append(line)
    yield _text(held)


def goes_on(text: Text, following: Text) -> bool:
    """From the foot of one column to the head of the next."""
    is_higher = following.lines[0].top < text.lines[-1].top and abs(text.size - following.size) < 1
    return is_higher and not following.marker and following.text[0].islower() and not text.text.endswith(_ENDINGS)


def _starts_paragraph(held: list[list[Line]], line: Line, usual: float, is_short: bool) -> bool:
    before, first = held[-1][-1], line.phrases[0].words[0]
    has_ended, pitch = before.text.endswith(_ENDINGS), _pitch(before, line)
    if pitch > 1.2 * usual + 0.05 or pitch > 2.8 or (pitch > 1.7 and has_ended and not line.text[0].islower()):
        return True
    is_mid_sentence = not (is_short or has_ended) and not (_is_bold(line) or _is_bold(before))
    if abs(line.size - before.size) > (0.25 if is_mid_sentence else 0.08) * line.size or first.style == "raised":
        return True
    if _marker(line) and (
        is_short or has_ended or _marker(held[0][0]) or (BULLET.fullmatch(first.text) and not first.text.isalpha())
    ):
        return True
    if _is_bold(line) != _is_bold(before) and (is_short or has_ended) and not line.text[0].islower():
        return True
    if is_short and line.left - before.left > 1.5 * line.size + 2 * line.size * bool(_marker(before)):
        return True
    is_indented = 0.7 * line.size < line.left - before.left < 4 * line.size and not _marker(held[0][0])
    return has_ended and (is_short or is_indented)


def _text(held: list[list[Line]]) -> Text:
    text = "\n".join(unwrapped(line.text for line in wrapped) for wrapped in held)
    marker = _marker(held[0][0])
    return Text(text.removeprefix(marker).lstrip(" |"), [line for wrapped in held for line in wrapped], marker)


def _marker(line: Line) -> str:
    first, _, rest = line.text.partition(" ")
    is_minus = first in "-–" and rest[:1].isdigit()
    return (
        first
        if rest and not is_minus and (BULLET.fullmatch(first) or NUMBERING.fullmatch(first)) and first != "o"
        else ""
    )


def _pitch(before: Line, line: Line) -> float:
    return (line.bottom - before.bottom) / line.size


def _is_bold(line: Line) -> bool:
    return all(phrase.is_bold for phrase in line.phrases)
