"""Finding where a text states something that a person says is right."""

import re
from collections.abc import Iterator

from engine.log import figures
from engine.support.text import sentences

_SHARE_OF_WORDS = 0.75
_FILLER = frozenset(
    "about after also and answer any are been but can could did does for from get give has have how into its many "  # noqa: SIM905
    "may much must not our per should than that the their them then there they this was were what when where which "
    "who whom why will with would you your".split()
)


def stems(text: str) -> set[str]:
    """Cut short, which stands in for stemming. Chinese goes by pairs of characters."""
    text = text.casefold()
    words = re.findall(r"[^\W\d_\u4e00-\u9fff]{3,}", text)
    return {word.removesuffix("s")[:5] for word in words if word not in _FILLER} | set(
        re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)
    )


def own_figures(right: str, task: str = "") -> list[str]:
    """Those that the task does not hold already, since "3 boxes cost 12" is about the 12."""
    return figures.missing_from(right, figures.values_in(task)) or figures.missing_from(right, set())


def states(text: str, right: str, task: str = "") -> bool:
    """By its figures if it has any, and otherwise by its words."""
    if wanted := own_figures(right, task):
        return not figures.missing_from("; ".join(wanted), figures.values_in(text))
    words = stems(right) - stems(task) or stems(right)
    return bool(words) and len(words & stems(text)) >= _SHARE_OF_WORDS * len(words)


def statements(text: str, right: str, task: str) -> Iterator[tuple[int, str, str]]:
    """Each sentence that states it, with how many words it shares with what was asked, and the heading above it."""
    about, heading = stems(f"{task} {right}") if own_figures(right) else stems(task), ""
    for sentence in sentences(text):
        if sentence.startswith("#"):
            heading = sentence.lstrip("# ")
        elif sentence.strip() and states(sentence, right, task):
            yield len(stems(f"{heading} {sentence}") & about), sentence.strip("- "), heading
