"""Sending back a reply that holds a figure from nowhere."""

from dataclasses import dataclass

from engine.log import figures
from engine.support.text import one_line

# What anyone knows: months, hours and days, halves and quarters, per cent and per thousand.
_GENERAL_KNOWLEDGE = {*range(13), 15, 24, 30, 52, 60, 100, 365, 365.25, 1000, 3600, *(n / 4 for n in range(1, 12))}


@dataclass(frozen=True)
class Objection:
    why: str
    """For the timeline."""
    told: str = ""
    """For the model. Empty when it has been told before, and the reply stands."""


class Sources:
    """All that one conversation has been given. A call is sent back once, and an answer once."""

    def __init__(self, *given: str) -> None:
        self._values = figures.values_in("\n".join(given))
        self._has_returned_call = self._has_returned_answer = False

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
        return Objection(f"{why} The answer was sent back.", told)


_AS_A_SHARE = ((0, 1), (1, 1), (1, -1))
"""15% may be written 0.15, or 1.15 to add it, or 0.85 to take it off."""
