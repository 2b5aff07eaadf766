"""Setting up two to four lanes for one task."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import streamlit as st

from engine.agents.default_limits import fitting_limits, shortfall
from engine.agents.examples import example_agents
from engine.analysis.comparison import LETTERS
from engine.errors import UserError
from engine.records import SavedAgent
from engine.runs import worst_case
from engine.settings.model_directory import NeedsDownload
from engine.spec import AgentSpec
from engine.strategies import STRATEGIES
from engine.strategies.presets import COMPARISONS, Variant
from engine.support.text import count, money
from engine.support.validation import checked
from engine.values.task import Task
from ui.compare import shown
from ui.server import workspace
from ui.settings import model_download
from ui.studio import selection
from ui.tools import uploads
from ui.widgets import input_fields, menus, messages
from ui.widgets.binding import BoundValues

Lane = dict[str, Any]
Agent = tuple[AgentSpec, SavedAgent | None]

_IN_STUDIO = "studio"
_SUMMARY_EVERY = 2


def show() -> None:
    form = _form()
    lanes: list[Lane] = form.values["lanes"]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Start from:", width="content")
        for title, preset in COMPARISONS.items():
            st.button(title, on_click=_use_preset, args=[lanes, preset])
    for index, column in enumerate(st.columns(len(lanes), border=True, gap="xsmall")):
        with column:
            _lane(form, index)
    try:
        agents = list(map(_agent, lanes))
        ceiling = _ceiling(agents)
    except UserError as error:
        st.warning(messages.as_typed(str(error)))
        return
    for letter, (spec, _) in zip(LETTERS, agents, strict=False):
        if warning := shortfall(
            spec, free=workspace().models.is_free(spec.model or workspace().models.default())
        ) or _tight(spec):
            st.warning(messages.as_typed(f"Lane {letter}: {warning} Change the agent's limits in the Studio."))
    typed = selection.current().task if (lanes[0].get("agent") or _IN_STUDIO) == _IN_STUDIO else ""
    suggested = typed or agents[0][0].example_task
    st.text_area("Task for every lane", height=68, **form.widget("task", unset=suggested))

    inputs = list({field.name: field for spec, _ in agents for field in spec.inputs}.values())
    input_fields.show(inputs, "lanes", input_fields.examples(inputs))

    def begin() -> None:
        text, samples = (
            suggested if form.values.get("task") is None else form.values["task"],
            workspace().inventory.collections,
        )
        named = agents[0][0].example_attachments if text == agents[0][0].example_task else ()
        files = tuple(map(samples.pinned_one, filter(samples.is_sample, named)))
        _start(agents, Task(text=text, inputs=input_fields.typed(inputs, "lanes"), files=files))

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Run them all", type="primary", on_click=begin)
        st.button("Add a lane", disabled=len(lanes) == len(LETTERS), on_click=lanes.append, args=[dict(lanes[-1])])
        messages.quiet(ceiling, "ceiling")
    messages.show_problem("compare")
    model_download.show("compare", "Download and run", when_installed=begin)


def _form() -> BoundValues:
    selection.arrive()
    first = BoundValues({"lanes": [asdict(variant) for variant in next(iter(COMPARISONS.values()))]})
    form: BoundValues = st.session_state.setdefault("lanes_form", first)
    return form


def _use_preset(lanes: list[Lane], preset: Sequence[Variant]) -> None:
    common = {name: lanes[0].get(name) for name in ("agent", "version", "model")}
    lanes[:] = [{**common, **asdict(variant)} for variant in preset]


def _lane(form: BoundValues, index: int) -> None:
    lanes, models = form.values["lanes"], workspace().models
    lane, letter, agents = lanes[index], LETTERS[index], _agents()

    def choose(label: str, name: str, choices: dict[Any, str], unset: Any = "", **more: Any) -> None:
        if not lane.get(name) or menus.has_gone(lane[name], choices, label.lower()):
            lane[name] = None
        st.selectbox(f"{label} {letter}", **form.widget("lanes", index, name, unset=unset, choices=choices, **more))

    choose("Agent", "agent", agents, _IN_STUDIO, take=lambda key: lane.update(agent=key, version=None))
    if len(versions := workspace().agents.versions(lane["agent"] or "")) > 1:
        choose("Version", "version", {0: "The newest", **{v.version: f"Version {v.version}" for v in versions}}, 0)
    choose("Strategy", "strategy", {"": "The agent's own", **{id: s.title for id, s in STRATEGIES.items()}})
    choose("Model", "model", {"": "The agent's own", **{model: models.label(model) for model in models.choices()}})
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.checkbox(
            "Summaries",
            **form.widget(
                "lanes", index, "summaries", take=lambda on: lane.update(summaries=on), unset=_summarises(lane)
            ),
        )
        if len(lanes) > 2:
            st.button("Remove", key=f"remove_lane_{id(lane)}", type="tertiary", on_click=lanes.pop, args=[index])


def _agents() -> dict[str, str]:
    return {
        _IN_STUDIO: f"{selection.draft().document['name']} (in the Studio)",
        **{agent.id: agent.spec.name for agent in workspace().agents.saved()},
        **{example.name: f"{example.name} (example)" for example in example_agents()},
    }


def _base(lane: Lane) -> Agent:
    key = lane.get("agent") or _IN_STUDIO
    if key == _IN_STUDIO:
        return workspace().drafts.runnable(selection.draft())
    if versions := workspace().agents.versions(key):
        saved = next((version for version in versions if version.version == lane.get("version")), versions[0])
        return saved.spec, saved
    return next(example for example in example_agents() if example.name == key), None


def _summarises(lane: Lane) -> bool:
    try:
        return bool(_base(lane)[0].memory.summarize_every)
    except UserError:
        return False


def _agent(lane: Lane) -> Agent:
    spec, saved = _base(lane)
    written = spec.written() | ({"model": lane["model"]} if lane.get("model") else {})
    if lane.get("strategy") not in (None, spec.strategy.use):  # Naming its own strategy keeps its options.
        written["strategy"] = lane["strategy"]
    if lane.get("summaries") is not None:
        every = (spec.memory.summarize_every or _SUMMARY_EVERY) if lane["summaries"] else None
        written["memory"] = {**written.get("memory", {}), "summarize_every": every}
    return checked(AgentSpec, written, "A lane cannot be set up"), saved


def _tight(spec: AgentSpec) -> str | None:
    """Limits that were chosen for one strategy can end another's run early, and so decide the comparison."""
    usual, title = fitting_limits(spec).steps or 0, STRATEGIES[spec.strategy.use].title
    is_tight = spec.limits.steps and spec.limits.steps < usual / 2
    return f"{title} is usually given {count(usual, 'step')}, and has {spec.limits.steps} here." if is_tight else None


def _ceiling(agents: list[Agent]) -> str:
    most = [worst_case.most_spent(workspace().agents.team(*agent), workspace().models) for agent in agents]
    tokens = count(sum(lane.tokens or 0 for lane in most), "token")
    if any(lane.cost_usd is None for lane in most):
        return f"At most {tokens}. A model's price is unknown, so the cost cannot be capped. Enter it in Settings."
    dollars = sum(lane.cost_usd or 0 for lane in most)
    return f"It can cost at most {money(dollars)}, the sum of the lanes' limits." if dollars else "It costs nothing."


def _start(agents: list[Agent], task: Task) -> None:
    with messages.problems_at("compare"):
        try:
            with uploads.progress_bar() as progress:
                shown.set_runs([live.id for live in workspace().runs.start_together(agents, task, progress)])
            model_download.dismiss()
        except NeedsDownload as needed:
            model_download.ask_for(needed.weights, "compare")
