"""A form for a tool's arguments, drawn from the schema that the model sees."""

import json
import re
from collections.abc import Mapping
from typing import Any

import streamlit as st

from engine.errors import FieldErrors
from engine.values.event_parts import Json
from ui.widgets import messages

_LONG = ("code", "sql", "text", "body")
_YES_OR_NO = ["true", "false"]


def show(schema: Json, key: str, given: Json | None = None, problems: Mapping[str, str] | None = None) -> None:
    """Every field holds text, so that a wrong value is explained rather than lost."""
    for name, part in schema["properties"].items():
        label = messages.as_typed(name) + ("" if name in schema.get("required", ()) else " (optional)")
        with st.container(gap="xxsmall"):
            _field(label, part, _as_text((given or {}).get(name)), f"{key}_{name}", is_long=name in _LONG)
            messages.wrong((problems or {}).get(name), f"{key}_{name}")


def _field(label: str, part: Json, shown: str, key: str, is_long: bool) -> None:
    about = part.get("description", "")
    help = messages.as_typed(about) or None
    if choices := list(map(_as_text, part.get("enum", _YES_OR_NO if part.get("type") == "boolean" else ()))):
        choices += [shown] if shown and shown not in choices else []
        st.selectbox(label, choices, choices.index(shown) if shown else None, placeholder="Choose", key=key, help=help)
    elif _is_nested(part) or is_long or "\n" in shown or len(shown) > 80:
        hint = f"Such as {json.dumps(_outline(part), ensure_ascii=False)}" if _is_nested(part) else about
        with st.container(key=f"code_{key}"):
            st.text_area(label, shown, height=110, placeholder=hint, key=key, help=help)
    else:
        st.text_input(label, shown, placeholder=about, key=key, help=help if shown else None)


def typed(schema: Json, key: str, given: Json | None = None) -> Json:
    """What the form holds. A field that was not touched keeps its value exactly."""
    args = {name: value for name, value in (given or {}).items() if name in schema["properties"]}
    for name, part in schema["properties"].items():
        text = st.session_state.get(f"{key}_{name}") or ""
        if text != _as_text(args.get(name)):
            args.pop(name, None)
            args |= {name: _value(name, part, text)} if text else {}
    return args


def _value(name: str, part: Json, text: str) -> Any:
    if not _is_nested(part):
        return text  # The tool's own check turns "5" into 5.
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        if any(shape.get("type") == "string" for shape in part.get("anyOf", ())):
            return text
        if part.get("type") == "array" and not _is_nested(part.get("items", {})) and not text.lstrip().startswith("["):
            return [item.strip() for item in re.split("[,\n]", text) if item.strip()]
        raise FieldErrors({name: f"“{name}” is not valid JSON. Write it like {json.dumps(_outline(part))}"}) from None


def _is_nested(part: Json) -> bool:
    return part.get("type") in ("object", "array") or "anyOf" in part


def _outline(part: Json) -> Any:
    part = part.get("anyOf", [part])[0]
    if part.get("type") == "object":
        return {name: _outline(inner) for name, inner in list(part.get("properties", {}).items())[:6]}
    if part.get("type") == "array":
        return [_outline(part.get("items", {}))]
    return part.get("enum", [{"integer": 1, "number": 1.5, "boolean": True}.get(str(part.get("type")), "text")])[0]


def _as_text(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
