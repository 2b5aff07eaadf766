"""An improvement in words, for the page and the terminal."""

from string import ascii_uppercase
from typing import cast

from engine.assistants.improvement import Improvement, Tally
from engine.support.text import money

COLUMNS = ("Change", "Training cases", "Held-out cases", "Cost a run", "Tokens")


def letter(number: int) -> str:
    return ascii_uppercase[number]


def stage(state: Improvement) -> str:
    if state.best is not None:
        return "Running the held-out cases"
    last = len(state.candidates) - 1
    return "Working out a change" if state.candidates[last].is_settled else f"Running {letter(last)}"


def rows(state: Improvement) -> list[list[str]]:
    found = []
    for number, one in enumerate(state.candidates):
        trained, held = state.score(number, state.training), state.score(number, state.held_out)
        unscored = "Running" if not one.is_settled else "Mended no failure" if one.agent else ""
        name = f"{letter(number)} · {one.what}" + f", after {letter(one.parent)}" * bool(one.agent and one.parent)
        spent = [money(trained.cost_usd), f"{trained.tokens:,.0f}"] if trained else ["", ""]
        found.append([name, _passed(trained) if trained else unscored, _passed(held) if held else "", *spent])
    return found


def conclusion(state: Improvement) -> str:
    if not state.best:
        if (own := state.score(0, state.training)) and own.rate == 1:
            return "Nothing helped: the agent passes every training case already, and nothing did so for less."
        return "Nothing helped: no change did better on the training cases, so the held-out cases were not used."
    before, after = (cast(Tally, state.score(number, state.held_out)) for number in (0, state.best))
    name, size = letter(state.best), len(state.held_out)
    figures = (
        f"On the {size:,} held-out cases, {name} passed {after.passed:,}, and the agent as it is {before.passed:,}."
    )
    doubt = " With so few cases, that may be chance." * (after.interval[0] <= before.rate)
    return {
        "better": f"{name} is better. {figures}{doubt}",
        "cheaper": f"{name} is as good, and cheaper. {figures}",
        "nothing_helped": f"Nothing helped. {figures}",
        "too_few_cases": f"There are too few cases to tell. {figures} Add more, and start again.",
    }[state.verdict or "nothing_helped"]


def _passed(score: Tally) -> str:
    return f"{score.passed:,} of {len(score.cells):,}"
