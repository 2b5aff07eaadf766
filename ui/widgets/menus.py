"""A browser reports a menu's label, not its value. Labels can be alike, and can change while they are on show."""

from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from ui.widgets import messages


@dataclass(frozen=True)
class Menu:
    labels: dict[Any, str]
    labels_before: dict[Any, str]
    values_by_old_label: dict[str, Any]

    def arguments(self) -> dict[str, Any]:
        return {"options": self.labels, "format_func": self._label}

    def showing(self, chosen: Any) -> dict[str, Any]:
        if isinstance(chosen, list):
            return self.arguments() | {"default": [value for value in chosen if value in self.labels]}
        return self.arguments() | {"index": list(self.labels).index(chosen) if chosen in self.labels else None}

    def has_relabelled(self, chosen: Any) -> bool:
        """If so, the browser would go on showing the old label."""
        values = chosen if isinstance(chosen, list) else [chosen]
        return any(self.labels_before.get(value) not in (None, self.labels.get(value)) for value in values)

    def meant_by(self, reported: Any) -> Any:
        """Streamlit passes on a label that it no longer knows as if it were a value."""
        if isinstance(reported, list):
            return list(map(self.meant_by, reported))
        return reported if reported in self.labels else self.values_by_old_label.get(reported, reported)

    def _label(self, value: Any) -> str:
        return self.labels.get(value, str(value))


def offering(name: str, choices: Mapping[Any, str]) -> Menu:
    menus: dict[str, Menu] = st.session_state.setdefault("menus", {})
    last, labels = menus.get(name) or Menu({}, {}, {}), _told_apart(choices)
    outdated = {label: value for value, label in last.labels.items() if labels.get(value) != label}
    menus[name] = Menu(labels, last.labels, last.values_by_old_label | outdated)
    return menus[name]


def has_gone(chosen: Any, offered: Container[Any], kind: str) -> bool:
    """Tells the person, since the menu is about to show something else. Another tab may have deleted it."""
    if not chosen or chosen in offered:
        return False
    messages.toast(f"The {kind} that you had chosen is no longer there.")
    return True


def _told_apart(choices: Mapping[Any, str]) -> dict[Any, str]:
    labels, times = {}, Counter[str]()
    for value, label in choices.items():
        times[label] += 1
        labels[value] = label if times[label] == 1 else f"{label} ({times[label]})"
    return labels
