"""Trying a tool by hand, and the schema that the model sees."""

import json
from collections.abc import Callable

import streamlit as st

from engine.errors import UserError
from engine.events import Observation
from engine.spec import ToolUse
from engine.support.text import duration
from engine.tools.toolbox import ReadyTool
from ui.server import workspace
from ui.tools import preview, settings_form
from ui.widgets import argument_form, messages


def show(make: Callable[[], ToolUse], token: str, hint: str = "") -> None:
    """`hint` stands in for the error, while a new tool's form is still blank."""
    st.subheader("Try it")
    try:
        use = make()
        tools = settings_form.tools_of(use)
    except UserError as error:
        st.caption(hint) if hint else st.warning(messages.as_typed(str(error)))
        return
    titles = [tool.info.title for tool in tools]
    number = titles.index(st.radio("Part", titles, horizontal=True, label_visibility="collapsed")) if tools[1:] else 0
    tool, key = tools[number], f"trial_{token}_{number}"
    with st.form(f"{key}_form"):
        argument_form.show(tool.info.parameters, key)
        if tool.tool.changes_world or tool.tool.uses_model_search:
            st.caption(
                "This is a real call. It may "
                + ("cost a few cents." if tool.tool.uses_model_search else "change things.")
            )
        tried = st.form_submit_button("Try it")
    if tried:
        with messages.problems_at("trial"), st.spinner("Trying…"):
            _result(workspace().inventory.try_out(use, number, argument_form.typed(tool.info.parameters, key)))
    messages.show_problem("trial")
    _schema(tool)


def _result(observation: Observation) -> None:
    with st.container(key="trial_result", gap="xsmall"):
        if not observation.ok:
            st.error(messages.as_typed(observation.text))
        elif observation.table:
            preview.table(observation.table.columns, observation.table.rows)
        else:
            st.code(
                observation.text,
                language=None,
                wrap_lines=True,
                height=300 if len(observation.text) > 900 else "content",
            )
        note = observation.table.note if observation.table else ""
        sources = dict.fromkeys(source.title for source in observation.sources)
        messages.quiet(" · ".join(filter(None, [note, *sources, duration(observation.seconds)])), "trial")


def _schema(tool: ReadyTool) -> None:
    with st.expander("What the model sees", expanded=True):
        st.code(f"{tool.info.sent_as}\n\n{tool.info.description}", language=None, wrap_lines=True)
        schema = json.dumps(tool.info.parameters, indent=2, ensure_ascii=False)
        st.code(schema, language="json", wrap_lines=True, height=300 if schema.count("\n") > 18 else "content")
