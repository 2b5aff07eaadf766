"""Choosing a strategy. The form for its options is drawn from their pydantic fields."""

from functools import partial
from html import escape
from urllib.parse import quote

import streamlit as st
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from engine.log import narration
from engine.models.traits import always_thinks
from engine.strategies import STRATEGIES
from engine.strategies.stages import StagedOptions
from ui.editor import diagram, draft, model_picker, team_form
from ui.editor.draft import widget
from ui.server import workspace
from ui.studio import parts
from ui.widgets import messages
from ui.widgets.binding import option
from ui.widgets.folds import fold


def show() -> None:
    values = draft.current().values
    tied = widget("strategy", take=partial(draft.put, "strategy"))
    st.selectbox("Loop strategy", STRATEGIES, format_func=lambda id: STRATEGIES[id].title, **tied)
    strategy = STRATEGIES[values["strategy"]]
    st.html(
        f'<figure class="strategy"><img alt="" src="data:image/svg+xml,{quote(diagram.svg(strategy.diagram))}">'
        f"<figcaption>{escape(strategy.summary)} <b>Cost:</b> {escape(strategy.cost)}</figcaption></figure>"
    )
    if strategy.wants_no_thoughts and always_thinks(values["model"]):
        st.info(messages.as_typed(narration.always_thinks(workspace().models.label(values["model"]))))
    if fields := _option_fields():
        has_stages = _has_stages(strategy.id)
        label = "Stages" if has_stages else f"Options for {strategy.title}"
        fold(label, strategy.id, partial(_options, strategy.id, fields), starts_open=has_stages)


def inputs() -> object:
    return (draft.values if _option_fields() else draft.shared_values)("strategy", "options", "model")


def _option_fields() -> dict[str, FieldInfo]:
    options = STRATEGIES[draft.current().values["strategy"]].options
    return {name: field for name, field in options.model_fields.items() if name != "prompts"}


def _has_stages(strategy: str) -> bool:
    return issubclass(STRATEGIES[strategy].options, StagedOptions)


def show_prompts() -> None:
    strategy = STRATEGIES[draft.current().values["strategy"]]
    if prompts := strategy.options.model_fields.get("prompts"):
        fold("Prompts that the strategy adds", "prompts", partial(_prompts, strategy.id, prompts.default))


def _options(strategy: str, fields: dict[str, FieldInfo]) -> None:
    for name, field in fields.items():
        place = ("options", strategy, name)
        if name == "stages" and _has_stages(strategy):
            team_form.stages(strategy)
        elif name.endswith("_model"):
            if not draft.current().is_locked("model"):
                model_picker.other_model(str(field.title), "The agent's own", *place)
        else:
            option(field, widget(*place), long_text=True)


def _prompts(strategy: str, defaults: BaseModel) -> None:
    st.caption("The model reads these as well as your instructions. Only small models are given worked examples.")
    for name, field in type(defaults).model_fields.items():
        st.text_area(str(field.title), height=120, **widget("options", strategy, "prompts", name))
    prompts = draft.current().values["options"][strategy]["prompts"]
    if prompts != defaults.model_dump():
        st.button("Restore the original prompts", on_click=parts.updating(prompts.update), args=[defaults.model_dump()])
