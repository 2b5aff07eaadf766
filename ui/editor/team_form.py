"""The parts of the form that name other agents: a strategy's stages, and agents as tools."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from engine.agents.examples import example_agents
from engine.strategies.stages import MOST_STAGES, Stage
from ui.editor import draft
from ui.editor.draft import widget
from ui.server import workspace
from ui.studio import parts
from ui.widgets import messages

_ITSELF = ""


def helpers() -> None:
    agents = _agents(draft.current().values["helpers"])
    st.multiselect(
        "Other agents as tools",
        placeholder="None",
        help="Each works in a conversation of its own and hands back only its answer. They share this run's limits.",
        **widget("helpers", choices=agents),
    )
    _about_included(draft.current().values["helpers"])


def names(references: list[str]) -> str:
    return ", ".join(map(_agents(references).__getitem__, references))


def stages(strategy: str) -> None:
    listed = draft.current().values["options"][strategy]["stages"]
    agents = {_ITSELF: "This agent", **_agents(stage["agent"] for stage in listed if stage["agent"])}
    for index in range(len(listed)):
        with st.container(border=True):
            _stage(strategy, listed, index, agents)
    add = parts.updating(listed.append)
    st.button("Add a stage", disabled=len(listed) >= MOST_STAGES, on_click=add, args=[Stage().model_dump()])
    _about_included(stage["agent"] for stage in listed)


def _about_included(in_use: Iterable[str]) -> None:
    current = draft.current()
    if not current.handout and {agent.name for agent in current.base.agents}.intersection(in_use):
        st.caption("Save, and each included agent becomes one of yours, which you can open and edit.")


def _stage(strategy: str, listed: list[dict[str, Any]], index: int, agents: dict[str, str]) -> None:
    place, order = ("options", strategy, "stages", index), list(range(len(listed)))
    st.text_input(f"Stage {index + 1}", max_chars=80, placeholder="Its name", **widget(*place, "name", unset=""))
    st.selectbox("Done by", **widget(*place, "agent", unset=_ITSELF, choices=agents))
    st.text_area("What to do at this stage", height=68, placeholder="Optional", **widget(*place, "instructions"))
    if index:
        earlier = {n: f"Stage {n} {stage['name'] or ''}".strip() for n, stage in enumerate(listed[:index], 1)}
        st.selectbox(
            "May send work back to",
            help="Such a stage is a check. It judges the work before it, and its own words are not the answer.",
            **widget(*place, "send_back_to", unset=0, choices={0: "No stage", **earlier}),
        )
    if listed[index]["send_back_to"]:
        st.number_input("At most this many times", 1, 10, **widget(*place, "times"))
    moves = {
        "Move up": [*order[: index - 1], index, index - 1, *order[index + 1 :]] if index else None,
        "Remove": order[:index] + order[index + 1 :],
    }
    with st.container(horizontal=True):
        for label, new_order in moves.items():
            if new_order:
                move = parts.updating(_rearrange)
                st.button(
                    label, key=f"{label}_{id(listed[index])}", type="tertiary", on_click=move, args=[listed, new_order]
                )


def _rearrange(listed: list[dict[str, Any]], order: list[int]) -> None:
    """A stage goes on sending work back to the same stage, as long as that one still comes before it."""
    numbers = {old + 1: new + 1 for new, old in enumerate(order)}
    listed[:] = [listed[old] for old in order]
    for number, stage in enumerate(listed, 1):
        target = numbers.get(stage["send_back_to"], number)
        if stage["send_back_to"] and target >= number:
            messages.toast(f"Stage {number} no longer sends work back, since that stage is not before it now.")
        stage["send_back_to"] = target if target < number else None


def _agents(in_use: Iterable[str]) -> dict[str, str]:
    """Names, by what an agent writes to refer to each."""
    current, saved = draft.current(), workspace().agents.saved()
    taken = {name.casefold() for name in [current.values["name"], *(agent.spec.name for agent in saved)]}
    agents = {
        **{agent.name: f"{agent.name} (included)" for agent in current.base.agents},
        **{agent.id: agent.spec.name for agent in saved if agent.id != current.key},
    }
    for example in example_agents():
        if example.name.casefold() not in taken:
            agents.setdefault(example.name, f"{example.name} (example)")
    deleted = {agent.id: f"{agent.spec.name} (deleted)" for agent in workspace().agents.recently_deleted()}
    return agents | {name: deleted.get(name, name) for name in in_use if name not in agents}
