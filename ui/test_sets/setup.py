"""Choosing what a test set is run on, and how it is graded."""

import itertools
from functools import partial
from typing import Any

import streamlit as st

from engine.agents.examples import example_agents
from engine.errors import UserError
from engine.records import SavedAgent
from engine.runs import worst_case
from engine.settings.model_directory import NeedsDownload
from engine.spec import AgentSpec
from engine.strategies import STRATEGIES
from engine.support.model_id import HUMAN
from engine.support.text import count, money
from engine.support.validation import checked
from engine.test_sets.cases import METHODS, CaseSet, Grading
from ui.server import workspace
from ui.settings import model_download
from ui.widgets import menus, messages, numbers
from ui.widgets.binding import BoundValues
from ui.widgets.numbers import Number

Agent = tuple[AgentSpec, SavedAgent | None]
BUDGET = Number("Total budget ($)", 0, 100_000)
_MOST_VARIANTS = 26  # Each has a letter.
_HINTS = {
    "contains": "As whole words, in any letter case, and not denied. An answer that leaves doubt is not graded.",
    "exact": "Letter case, spacing and a closing full stop aside.",
    "number": "The number that the answer gives as its result. If that is unclear, the run is not graded.",
    "fields": "Each field that a case names must be right. An empty one is expected not to be found.",
    "tools": "Write the tools' names as the expected result, with commas between.",
    "judge": "A model's opinion, which can be wrong. It costs a step for each run.",
}


def show(set_id: str, only: Agent | None = None) -> None:
    cases = workspace().tests.get(set_id)
    if not cases.cases:
        st.write("Add some cases first.")
        return
    first = {"versions": [], "strategies": [], "models": [], "repeats": 1, "at_once": 4, "budget": 5.0}
    form: BoundValues = st.session_state.setdefault("test_form", BoundValues(first))
    agents = _agents(form, only)
    _grading(set_id, cases)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        help = "A model may answer differently each time."
        Number("Repeats", 1, 20, is_whole=True).bound(form, "repeats", width=130, help=help)
        Number("Runs at a time", 1, 64, is_whole=True).bound(form, "at_once", width=130)
        BUDGET.bound(form, "budget", width=150)
        help = "Nobody is asked during a test. Unless you tick this, calls that need approval are denied."
        st.checkbox("Approve calls", help=help, **form.widget("approves_calls", unset=False))

    def begin() -> None:
        _start(set_id, agents, form.values)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Run the test", type="primary", on_click=begin)
        messages.quiet(_size(len(cases.cases) * form.values["repeats"], agents, form.values["budget"]), "test_size")
    model_download.show("tests", "Download and run", when_installed=begin)


def _agents(form: BoundValues, only: Agent | None) -> list[Agent]:
    values, agents = form.values, workspace().agents
    offered: dict[str, Agent] = {agent.id: (agent.spec, agent) for agent in agents.saved()}
    offered |= {example.name: (example, None) for example in example_agents()}
    names = {key: spec.name if saved else f"{spec.name} (example)" for key, (spec, saved) in offered.items()}
    if "agent" not in values or menus.has_gone(values["agent"], offered, "agent"):
        values["agent"] = next(iter(offered))
    agent = only or offered[values["agent"]]
    versions = {one.version: one for one in agents.versions(agent[1].id if agent[1] else "")}

    def several(column: Any, label: str, name: str, choices: dict[Any, str], otherwise: str) -> None:
        values[name] = [choice for choice in values[name] if choice in choices]
        tied = form.widget(name, choices=choices)
        column.multiselect(label, placeholder=otherwise, disabled=not choices, wrap=True, **tied)

    left, right = st.columns(2)
    if only:
        left.text_input("Agent", only[0].name, disabled=True)
    else:
        left.selectbox("Agent", **form.widget("agent", choices=names))
    labels = {number: f"Version {number}" for number in versions}
    several(right, "Versions", "versions", labels, "As it is under Build" if only else "The newest")
    left, right = st.columns(2)
    several(left, "Strategies", "strategies", {id: s.title for id, s in STRATEGIES.items()}, "The agent's own")
    several(right, "Models", "models", _models(), "The agent's own")
    bases: list[Agent] = [(versions[number].spec, versions[number]) for number in sorted(values["versions"])]
    mixes = itertools.product(bases or [agent], values["strategies"] or [""], values["models"] or [""])
    return [(_with(spec, strategy, model), saved) for (spec, saved), strategy, model in mixes]


def _with(spec: AgentSpec, strategy: str, model: str) -> AgentSpec:
    changes = {"strategy": "" if strategy == spec.strategy.use else strategy, "model": model}
    return checked(AgentSpec, spec.written() | {k: v for k, v in changes.items() if v}, "The agent cannot be tested")


def _models() -> dict[str, str]:
    return {model: workspace().models.label(model) for model in workspace().models.choices() if model != HUMAN}


def _grading(set_id: str, cases: CaseSet) -> None:
    form = BoundValues(cases.grading.model_dump(), set_id)

    def take(name: str, value: Any) -> None:
        workspace().tests.set_grading(set_id, Grading.model_validate({**form.values, name: value}))

    def tied(name: str, **more: Any) -> dict[str, Any]:
        return form.widget(name, take=partial(take, name), **more)

    left, right = st.columns(2, vertical_alignment="bottom")
    left.selectbox("Grading", **tied("method", choices=METHODS))
    if cases.grading.method in ("number", "fields"):
        with right:
            Number("Give or take").bound(form, "tolerance", take=partial(take, "tolerance"))
    elif cases.grading.method == "judge":
        models = _models() | {model: model for model in [cases.grading.judge] if model and model not in _models()}
        right.selectbox("Judge", **tied("judge", unset=workspace().models.default(), choices=models))
    st.caption(_HINTS[cases.grading.method])


def _size(runs_each: int, agents: list[Agent], budget: float) -> str:
    runs = count(runs_each * len(agents), "run")
    try:
        most = [worst_case.most_spent(workspace().agents.team(*agent), workspace().models).cost_usd for agent in agents]
    except UserError as error:
        return str(error)
    if None in most:
        return f"{runs}. A model's price is unknown, so the budget cannot count it. Enter it in Settings."
    return f"{runs}. It stops before it has spent {money(budget)}." if any(most) else f"{runs}, on a free model."


def _start(set_id: str, agents: list[Agent], values: dict[str, Any]) -> None:
    tests = workspace().tests
    settings = {
        "repeats": values["repeats"],
        "at_once": values["at_once"],
        "approves_calls": bool(values.get("approves_calls")),
    }
    with messages.problems_at("tests"):
        numbers.check_all()
        if len(agents) > _MOST_VARIANTS:
            raise UserError(f"That is {len(agents)} combinations, and the most is {_MOST_VARIANTS}. Choose fewer.")
        if any(map(tests.is_going, list(tests.batches(set_id))[:1])):
            raise UserError("This test set is running already. See Results.")
        try:
            tests.start(set_id, tests.plan(tests.get(set_id), agents, **settings), values["budget"])
            st.session_state["tests_next_tab"] = "Results"
            model_download.dismiss()
        except NeedsDownload as needed:
            model_download.ask_for(needed.weights, "tests")
