"""The limits' part of the agent form."""

from contextlib import suppress

import streamlit as st

from engine.agents.default_limits import shortfall
from engine.errors import UserError
from engine.spec import Limits
from engine.support.text import count
from ui.classroom import locked
from ui.editor import draft, limit_fields
from ui.server import workspace
from ui.studio import parts
from ui.widgets import messages

_HELP = (
    "The run ends at whichever comes first. A step is one call to the model. "
    "A number that you enter stays. Clear it to let the limit follow the strategy."
)


def show() -> None:
    current = draft.current()
    fitting, chosen = current.limits_that_fit(), current.values["limits"]

    with st.container(key="limits", gap="xsmall"):
        st.markdown("**Limits**", help=_HELP)
        limit_fields.show()
        with suppress(UserError):  # Run and Save say what is wrong with the form.
            if warning := shortfall(current.spec(), free=workspace().models.is_free(current.values["model"])):
                st.warning(messages.as_typed(warning))
        if (wanted := Limits.model_construct(**chosen).falling_back_on(fitting)) != (allowed := current.limits()):
            over = ", ".join(
                words
                for name, words in locked.in_words(allowed).items()
                if getattr(wanted, name) != getattr(allowed, name)
            )
            st.caption(messages.as_typed(f"Your teacher allows at most {over}."))
        sized = ("steps", "tokens", "seconds")  # A cost limit that the person chose is never raised for them.
        if any(chosen[name] not in (None, getattr(fitting, name)) for name in sized):
            label = f"Use limits that fit ({count(fitting.steps or 0, 'step')})"
            help = "Sets steps, tokens and time to suit the strategy. Cost stays as it is."
            refit = parts.updating(lambda: chosen.update(dict.fromkeys(sized)))
            st.button(label, key="refit", type="tertiary", help=help, on_click=refit)
