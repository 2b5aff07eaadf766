"""A field for a number. Streamlit's own drops a decimal comma, and keeps quiet about a number that is out of range."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from engine.errors import UserError
from ui.widgets import messages
from ui.widgets.binding import BoundValues

_ON_SHOW = "number_fields"
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


@dataclass(frozen=True)
class Number:
    label: str
    lowest: float = 0
    highest: float = 1e12
    is_whole: bool = False
    may_be_empty: bool = False

    def read(self, typed: str) -> Any:
        """Raises `UserError`, which says what to type. ui/static/editor/numbers.js reads by the same rules."""
        text = re.sub(r"[\s$]", "", unicodedata.normalize("NFKC", typed))
        if not text and self.may_be_empty:
            return None
        if _THOUSANDS.fullmatch(text):
            if not self.is_whole and text.count(",") == 1 and "." not in text:
                raise UserError(
                    f"{self.label}: type {text.replace(',', '.')} or {text.replace(',', '')}, whichever you mean."
                )
            text = text.replace(",", "")
        if re.fullmatch(r"-?\d{1,15}" if self.is_whole else r"-?(\d{1,15}[.,]?\d*|[.,]\d+)", text):
            number = int(text) if self.is_whole else float(text.replace(",", "."))
            if self.lowest <= number <= self.highest:
                return number
        kind = "a whole number" if self.is_whole else "a number"
        raise UserError(f"{self.label}: type {kind} from {self.lowest:,.10g} to {self.highest:,.13g}.")

    def field(self, key: str, value: float | None = None, **options: Any) -> None:
        """For a form, whose button then calls `typed`."""
        st.text_input(self.label, as_text(value), key=key, **options)

    def typed(self, key: str) -> Any:
        return self.read(st.session_state[key])

    def bound(
        self,
        form: BoundValues,
        *place: str,
        take: Callable[[Any], None] | None = None,
        unset: Any = None,
        **options: Any,
    ) -> None:
        """What does not fit stays in the field with the reason, and `check_all` holds the page's buttons back."""
        shown = unset if form.value(*place) is None else form.value(*place)
        key, state = f"number_{'_'.join(place)}_{form.token}", st.session_state

        def changed() -> None:
            try:
                number = self.typed(key)
            except UserError:
                return
            take(number) if take else form.put(place, None if number == unset else number)

        problem = self._problem(key)
        if key in state and not problem and self.typed(key) != shown:  # The program has changed it.
            state[key] = as_text(shown)
        with st.container(gap="xxsmall", width=options.pop("width", "stretch")):
            state.setdefault(key, as_text(shown))
            st.text_input(self.label, key=key, on_change=changed, **options)
            messages.wrong(problem, key)
        state.setdefault(_ON_SHOW, {})[key] = self

    def _problem(self, key: str) -> str | None:
        try:
            if key in st.session_state:
                self.typed(key)
        except UserError as error:
            return str(error)
        return None


def as_text(number: float | None) -> str:
    return "" if number is None else f"{number:.10f}".rstrip("0").rstrip(".")


def begin_page() -> None:
    st.session_state[_ON_SHOW] = {}


def check_all() -> None:
    """Raises `UserError` while a field on the page holds what it cannot take."""
    for key, number in st.session_state.get(_ON_SHOW, {}).items():
        if key in st.session_state:
            number.typed(key)
