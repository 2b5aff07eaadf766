"""Tying widgets to plain values, which outlive them: Streamlit forgets a widget that is not on show."""

import secrets
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from ui.widgets import menus


@dataclass
class BoundValues:
    values: dict[str, Any]
    token: str = field(default_factory=lambda: secrets.token_hex(4))
    """Part of each widget's key, so that a late value from one form never lands in another."""

    def widget(
        self,
        *place: str | int,
        take: Callable[[Any], None] | None = None,
        unset: Any = None,
        choices: Mapping[Any, str] | None = None,
    ) -> dict[str, Any]:
        """The arguments that tie a widget to the value at `place`.

        `take` replaces the plain copying. `unset` is shown while the value is None, and choosing it makes it None.
        `choices` are a menu's values, each with its label.
        """
        holder = self._holder(place)
        shown = unset if holder.get(place[-1]) is None else holder[place[-1]]
        name = f"form_{'_'.join(map(str, place))}_{self.token}"
        menu = None if choices is None else menus.offering(name, choices)
        key = _key_showing(shown, name, is_relabelled=bool(menu and menu.has_relabelled(shown)))

        def keep(value: Any) -> None:
            holder[place[-1]] = None if value == unset else value

        def changed() -> None:
            nonlocal shown
            # Streamlit also reports each widget that has gone, if a click left the browser before it went.
            reported = st.session_state.get(key, shown)
            if (value := menu.meant_by(reported) if menu else reported) != shown:
                (take or keep)(shown := value)

        # The value goes as the widget's default. Streamlit sends any other only once, which a browser can miss.
        return {"key": key, "on_change": changed, **(menu.showing(shown) if menu else {"value": shown})}

    def put(self, place: tuple[str | int, ...], value: Any) -> None:
        self._holder(place)[place[-1]] = value

    def value(self, *place: str | int) -> Any:
        return self._holder(place).get(place[-1])

    def _holder(self, place: tuple[str | int, ...]) -> Any:
        holder: Any = self.values
        for part in place[:-1]:
            holder = holder.setdefault(part, {}) if isinstance(holder, dict) else holder[part]
        return holder


def _key_showing(value: Any, name: str, is_relabelled: bool) -> str:
    """A value that the person did not enter gets a new widget. A click on its way would bring the old value back."""
    replaced: Counter[str] = st.session_state.setdefault("replaced_widgets", Counter())
    if is_relabelled or st.session_state.get(f"{name}_{replaced[name]}", value) != value:
        replaced[name] += 1
    return f"{name}_{replaced[name]}"
