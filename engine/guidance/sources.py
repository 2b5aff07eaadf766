"""Sending back a reply that holds a figure from nowhere."""

import re
from dataclasses import dataclass

from engine.log import figures
from engine.support.text import one_line, sentences

# What anyone knows: months, hours and days, halves and quarters, per cent and per thousand.
_GENERAL_KNOWLEDGE = {*range(13), 15, 24, 30, 52, 60, 100, 365, 365.25, 1000, 3600, *(n / 4 for n in range(1, 12))}
_AS_A_SHARE = ((0, 1), (1, 1), (1, -1))
"""15% may be written 0.15, or 1.15 to add it, or 0.85 to take it off."""
_START_OF_A_WORD = re.compile(r"[\u3040-\u9fff]{2}|\b[^\W\d]{4}")  # A stem that serves in any language.


@dataclass(frozen=True)
class Objection:
    why: str
    """For the timeline."""
    told: str = ""
    """For the model. Empty when it has been told before, and the reply stands."""
    needs_call: bool = False


class Sources:
    """All that one conversation has been given. A call is sent back once, and an answer once."""

    def __init__(self, *given: str) -> None:
        self._values = figures.values_in("\n".join(given))
        self._has_returned_call = self._has_returned_answer = self._has_doubted = False

    def add(self, text: str) -> None:
        self._values |= figures.values_in(text)

    def objection_to_call(self, tool: str, arguments: str) -> Objection | None:
        shares = {round(base + sign * value / 100, 10) for value in self._values for base, sign in _AS_A_SHARE}
        if not (missing := ", ".join(figures.missing_from(arguments, self._values | shares | _GENERAL_KNOWLEDGE))):
            return None
        what = f"The model gave {tool} “{one_line(arguments, 120)}”, but nothing that it was given holds {missing}."
        if self._has_returned_call:
            self._has_returned_answer = True
            return Objection(f"{what} It was told once already, so the call is made, but its result is no source.")
        self._has_returned_call = True
        told = (
            f"Not done: {missing} is in neither the task nor the files nor any result. Use only figures that you were "
            "given, and let the tool do all of the working. If you lack a figure, get it with another tool."
        )
        return Objection(f"{what} The call was sent back.", told)

    def objection_to_answer(self, answer: str) -> Objection | None:
        if self._has_returned_answer or not (missing := ", ".join(figures.missing_from(answer, self._values))):
            return None
        self._has_returned_answer = True
        told = f"{missing} is in neither the task nor the files nor any result. Get the figure with a tool."
        why = f"The model answered “{one_line(answer, 160)}”, but nothing that it was given holds {missing}."
        return Objection(f"{why} The answer was sent back.", told, needs_call=True)

    def doubt_about(self, answer: str, task: str, documents: str) -> Objection | None:
        """A small model that cannot find a figure takes one that is there, and that is said of something else."""
        said, asked = sentences(documents), _stems(task)
        for figure in figures.missing_from(answer, figures.values_in(task))[:1] * (not self._has_doubted):
            holding = [one for one in said if not figures.missing_from(figure, figures.values_in(one))]
            closest = max(holding, key=lambda one: len(_stems(one) & asked), default="")
            if closest and len(_stems(closest) & asked) < min(2, len(asked)):
                self._has_doubted, quoted = True, one_line(closest.strip("- "), 300)
                told = (
                    f"Check your answer. The documents give {figure} here: “{quoted}” If that is about what the task "
                    "asks, give the same answer. If it is about something else, say that the files do not say."
                )
                why = f"The sentence that holds {figure} has little in common with the task, so the model was asked "
                return Objection(f"{why}to check its answer: “{one_line(answer, 160)}”", told)
        return None


def _stems(text: str) -> set[str]:
    return set(_START_OF_A_WORD.findall(text.casefold()))
