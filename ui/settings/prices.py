"""The person's own prices, for models that the price list lacks or has wrong."""

import streamlit as st

from engine.errors import UserError
from engine.models.prices import Price
from engine.support.model_id import ModelId
from ui.server import workspace
from ui.widgets import menus, messages
from ui.widgets.numbers import Number

_IN, _OUT = (Number(f"$ per million {way}", 0, 100_000, may_be_empty=True) for way in ("in", "out"))


def show() -> None:
    models = workspace().models
    st.caption(
        "Known models are priced for you. Enter a price to correct one, or so that the cost limit counts another."
    )
    for model, price in workspace().settings.preferences.prices.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(
                f"{models.label(model)}: ${price.input:g} in and ${price.output:g} out, per million tokens",
                width="stretch",
            )
            st.button("Remove", key=f"price_{model}", type="tertiary", on_click=_remove, args=[model])
    with st.form("price", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        labels = {model: models.label(model) for model in models.choices() if ModelId.parse(model).provider}
        menu = menus.offering("priced_model", labels)
        st.selectbox("Model", index=None, key="priced_model", accept_new_options=True, width=230, **menu.arguments())
        _IN.field("price_in", width=150)
        _OUT.field("price_out", width=150)
        st.form_submit_button("Set price", on_click=_set, args=[menu])
    messages.show_problem("price")


def _set(menu: menus.Menu) -> None:
    state = st.session_state
    with messages.problems_at("price"), workspace().settings.changing() as preferences:
        model = menu.meant_by(state["priced_model"] or "").strip()
        if not ModelId.parse(model).provider:
            raise UserError("Choose a model from the list, or type one as CONNECTION:ID, such as anthropic:ID.")
        if missing := workspace().models.missing_connection(model):
            raise UserError(missing)
        price_in, price_out = _IN.typed("price_in"), _OUT.typed("price_out")
        if price_in is None or price_out is None:
            raise UserError("Enter both prices. For a model that is free, enter 0.")
        preferences.prices[model] = Price(input=price_in, output=price_out)
        state.update(priced_model=None, price_in="", price_out="")


def _remove(model: str) -> None:
    with messages.problems_at("price"), workspace().settings.changing() as preferences:
        preferences.prices.pop(model, None)
