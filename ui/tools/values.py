"""Between an agent's tools and the values of their widgets, in both directions."""

import itertools
from collections.abc import Sequence
from typing import Any

from engine.inventory.custom_tools import CUSTOM
from engine.spec import FileChoice, ToolUse
from engine.support.validation import checked
from engine.tools.builtin import AGENT

Values = dict[str, Any]
OWN = f"{CUSTOM}:"


def keyed(tools: Sequence[ToolUse]) -> dict[str, ToolUse]:
    """Each under a key of its own, such as `calculator`, `search_docs#2`, `custom:ID` or `agent:NAME`."""
    found: dict[str, ToolUse] = {}
    for use in tools:
        stem = (
            f"{use.use}:{use.options.get('tool' if use.use == CUSTOM else AGENT)}"
            if use.use in (CUSTOM, AGENT)
            else use.use
        )
        numbered = itertools.chain([stem], (f"{stem}#{number}" for number in itertools.count(2)))
        found[next(key for key in numbered if key not in found)] = use
    return found


def settings_of(use: ToolUse) -> Values:
    dumped: Any = use.model_dump(mode="json")
    settings: Values = {"use": dumped} if isinstance(dumped, str) else dumped
    if use.checks:
        settings["checks"]["fields"] = ", ".join(use.checks.fields)
    return settings


def fresh(key: str) -> Values:
    return {"use": CUSTOM, "tool": key.removeprefix(OWN)} if key.startswith(OWN) else {"use": key}


def written(settings: Values) -> Values:
    """As in an agent file, though not checked yet. Whatever was left blank is left out."""
    checks = _given(settings.get("checks") or {})
    checks["fields"] = [name.strip() for name in checks.get("fields", "").split(",") if name.strip()]
    checks["not_empty"] = checks.get("not_empty") or None
    companions = {name: _given(wording) for name, wording in (settings.get("companions") or {}).items()}
    given = _given({**settings, "checks": _given(checks), "companions": _given(companions)})
    has_none_left = settings.get("files") == [] and "collections" not in given  # Left out, it would mean the samples.
    return {**given, "files": []} if has_none_left else given


def choice_of(settings: Values) -> FileChoice:
    given = {name: value for name, value in written(settings).items() if name in FileChoice.model_fields}
    return checked(FileChoice, given, "The tool needs a change")


def _given(settings: Values) -> Values:
    return {name: value for name, value in settings.items() if value not in (None, "", [], {})}
