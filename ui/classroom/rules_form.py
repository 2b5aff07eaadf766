"""What members may use, and how much."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from engine.classroom.permissions import allowed_tools
from engine.errors import UserError
from engine.spec import AgentSpec
from engine.support.model_id import HUMAN, ModelId
from engine.support.text import money
from ui import frame
from ui.server import workspace
from ui.widgets import messages
from ui.widgets.binding import BoundValues
from ui.widgets.numbers import Number

_RENEWALS = {"daily": "Every day", "monthly": "Every month"}


def show() -> None:
    rules = workspace().rules()
    models = rules.allowed_models(workspace().models.default)
    form = BoundValues(
        {**rules.model_dump(mode="json"), "models": models, "tools": allowed_tools(rules, workspace().tools)}, "rules"
    )

    def setter(name: str, *inner: str) -> Callable[[Any], None]:
        def take(value: Any) -> None:
            with messages.problems_at("rules"):
                workspace().teaching.set_rules(**{name: {**form.values[name], inner[0]: value} if inner else value})

        return take

    def tied(name: str, **how: Any) -> dict[str, Any]:
        return form.widget(name, take=setter(name), **how)

    def number(field: Number, *place: str, **options: Any) -> None:
        field.bound(form, *place, take=setter(*place), width=200, **options)

    st.caption("Changes are saved as you make them, and hold for members' next runs. None of this limits you.")
    messages.show_problem("rules")
    with st.container(border=True):
        _models(models, tied("models", choices=_offered_models(models)))
        _tools(
            tied("tools", choices={id: kind.title for id, kind in workspace().tools.items() if kind.shelf != "part"})
        )
        if servers := _mcp_servers(rules.mcp_servers) if "mcp" in form.values["tools"] else {}:
            help = "You approve each call that members make to these. To spare that, publish an agent with the tools."
            label = "Your MCP servers that members may use"
            st.multiselect(label, wrap=True, placeholder="None", help=help, **tied("mcp_servers", choices=servers))
    with st.container(border=True):
        st.markdown("**Budgets**, on your key. An empty one is no limit.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            for name, label in (("member_budget", "Each member ($)"), ("class_budget", "The whole class ($)")):
                number(Number(label, 0, 1_000_000, may_be_empty=True), name, placeholder="No limit")
            st.selectbox("They renew", width=200, **tied("renews", choices=_RENEWALS))
        step = workspace().teaching.dearest_step()
        if any(budget is not None and budget < step for budget in (rules.member_budget, rules.class_budget)):
            st.warning(messages.as_typed(f"One step can cost {money(step)}, so members could hardly run anything."))
    with st.container(border=True):
        st.markdown("**The highest limits** that a member's run can have")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            number(Number("Steps", 1, 10_000, is_whole=True), "highest", "steps")
            number(Number("Tokens", 1, 10**10, is_whole=True), "highest", "tokens")
            number(Number("Cost ($)", 0, 100_000), "highest", "cost_usd")
            number(Number("Time (seconds)", 1, 604_800), "highest", "seconds")
    with st.container(border=True), st.container(horizontal=True, vertical_alignment="bottom"):
        help = "Lower it if your provider limits how fast you may call. Further calls wait in line, in turns."
        number(Number("Model calls at once", 1, 1_000, is_whole=True), "calls_at_once", help=help)
        number(Number("Files, each member (MB)", 0, 10**6, is_whole=True), "file_megabytes")


def _offered_models(chosen: list[str]) -> dict[str, str]:
    directory = workspace().models
    usable = (model for model in directory.choices() if model != HUMAN and not _problem_with(model, needs_price=False))
    return {model: directory.label(model) for model in ("local", *usable, *chosen)}


def _mcp_servers(chosen: Sequence[str]) -> dict[str, str]:
    inventory = workspace().inventory
    remote = [
        str(tool.definition.options.get("url") or "") for tool in inventory.custom.all() if tool.definition.use == "mcp"
    ]
    programs: list[str] = []
    with suppress(UserError):  # The Library says what is wrong with the file.
        programs = list(inventory.connections.programs)
    return {name: name for name in (*programs, *remote, *chosen) if name}


def _models(chosen: list[str], tied: dict[str, Any]) -> None:
    st.multiselect("Models that members may use", wrap=True, placeholder="None", **tied)
    for problem in filter(None, map(_problem_with, chosen)):
        st.warning(messages.as_typed(problem))
    if any(not ModelId.parse(model).provider for model in chosen) and not workspace().teaching.workers():
        st.caption("The local model takes one call at a time, so a whole class will wait in line.")
    st.page_link(frame.page("Settings"), label="Add a key, a server or a local model", icon=":material/settings:")


def _problem_with(model: str, needs_price: bool = True) -> str:
    directory = workspace().models
    try:
        directory.resolve(model, AgentSpec(name="Class"))
    except UserError:
        return f"“{directory.label(model)}” is not set up yet, so members cannot run it. See Settings."
    if needs_price and directory.sample_cost(model) is None:
        return f"Members cannot run {directory.label(model)} until it has a price in Settings, even one of 0."
    return ""


def _tools(tied: dict[str, Any]) -> None:
    help = "Members never get your secrets. An agent that you publish keeps its own tools, whatever is chosen here."
    st.pills("Tools that members may use", selection_mode="multi", wrap=True, help=help, **tied)
