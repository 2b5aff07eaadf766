"""The form for a tool that calls a web service."""

from typing import Any, get_args

import streamlit as st

from engine.errors import UserError
from engine.settings.connections import origin_of
from tool_library.http_request import MOST_SECRETS, Method, holding, secrets_in
from tool_library.support.http_parts import SLOT
from ui.server import workspace
from ui.tools.values import Values
from ui.widgets import messages
from ui.widgets.binding import BoundValues

_TYPES = {"string": "Text", "integer": "Whole number", "number": "Number", "boolean": "Yes or no"}
_PLACES = {
    "address": "The address",
    "body": "The body",
    "header": "A header",
    "cookie": "A cookie",
    "query": "After the ?",
    "whole_body": "The whole body",
}
_BODIES = {"json": "JSON", "form": "A form", "multipart": "A multipart form", "text": "Plain text"}
_SENT_AS = {
    "bearer": "Bearer token",
    "header": "A header",
    "query": "In the address",
    "cookie": "A cookie",
    "basic": "name:password (Basic)",
}
_NEW_SECRET = "\0new"


def values_of(settings: Values) -> Values:
    return {**settings, "headers": "\n".join(f"{name}: {value}" for name, value in settings.get("headers", {}).items())}


def settings_of(values: Values) -> Values:
    lines = [line.partition(":") for line in (values.get("headers") or "").splitlines() if line.strip()]
    if not all(colon for _, colon, _ in lines):
        raise UserError("Write each header on a line of its own, like Accept: application/json.")
    parameters = [{k: v for k, v in given.items() if v is not None} for given in values.get("parameters", [])]
    return {
        **values,
        **dict.fromkeys(["secret", "secret_as", "secret_field", "more_secrets"]),
        **holding([one for one in secrets_in(values) if one["secret"] != _NEW_SECRET]),
        "url": whole_address(values.get("url") or ""),
        "headers": {name.strip(): value.strip() for name, _, value in lines},
        "parameters": [
            {**given, "name": given["name"].strip()} for given in parameters if given.get("name", "").strip()
        ],
    }


def whole_address(typed: str) -> str:
    typed = typed.strip()
    return typed if "://" in typed or not typed else f"{origin_of(typed).partition(':')[0]}://{typed}"


def secret_settings(values: Values) -> Values:
    names = ("secret", "secret_as", "secret_field")
    return {name: values.get(name) if values.get("secret") not in (None, _NEW_SECRET) else None for name in names}


def show(form: BoundValues) -> None:
    values = form.values
    parameters: list[Values] = values.setdefault("parameters", [])

    def take_address(url: str) -> None:
        untouched = [{"name": slot} for slot in SLOT.findall(values.get("url") or "") if slot not in SLOT.findall(url)]
        parameters[:] = [parameter for parameter in parameters if parameter not in untouched]
        values["url"], known = url, [parameter.get("name") for parameter in parameters]
        parameters.extend({"name": slot} for slot in dict.fromkeys(SLOT.findall(url)) if slot not in known)

    with st.container(horizontal=True, gap="xsmall"):
        methods = {method: method for method in get_args(Method)}
        st.selectbox("Method", width=110, **form.widget("method", unset="GET", choices=methods))
        st.text_input(
            "Address (URL)",
            placeholder="https://api.example.com/orders/{number}",
            help="A name in {braces} is a parameter that the model fills in.",
            **form.widget("url", take=take_address, unset=""),
        )
    allow_button(values.get("url") or "")
    for index in range(len(parameters)):
        _parameter(form, index)
    where = "body" if values.get("method") in ("POST", "PUT", "PATCH") else None
    st.button("Add a parameter", on_click=parameters.append, args=[{"where": where}])
    _secrets(form)
    st.text_input(
        "Part of the reply to keep",
        placeholder="All of it, or a path such as data.status",
        help="For JSON replies. `items[0].name` is the first item's name, and `items[].name` is every name (JMESPath).",
        **form.widget("keep", unset=""),
    )
    with st.expander("Headers and body"):
        st.text_area(
            "Fixed headers", height=68, placeholder="Accept: application/json", **form.widget("headers", unset="")
        )
        st.selectbox("Send the body as", **form.widget("body", unset="json", choices=_BODIES))


def _parameter(form: BoundValues, index: int) -> None:
    parameters, place = form.values["parameters"], ("parameters", index)
    with st.container(border=True, gap="xsmall"):
        name, kind, where = st.columns(3, gap="xsmall")
        name.text_input("Parameter", placeholder="Its name", **form.widget(*place, "name", unset=""))
        if isinstance(parameters[index].get("type"), dict):
            kind.text_input("Type", "As imported", disabled=True, key=f"imported_{index}")
        else:
            kind.selectbox("Type", **form.widget(*place, "type", unset="string", choices=_TYPES))
        where.selectbox("Goes in", **form.widget(*place, "where", unset="address", choices=_PLACES))
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            about = form.widget(*place, "description", unset="")
            st.text_input("What it means", placeholder="What it means", label_visibility="collapsed", **about)
            st.checkbox("Required", **form.widget(*place, "required", unset=True))
            st.button(
                "Remove",
                key=f"remove_parameter_{id(parameters[index])}",
                type="tertiary",
                on_click=parameters.pop,
                args=[index],
            )


def allow_button(address: str) -> None:
    """Offered where the address is plainly private. Any other can be allowed under Connections."""
    connections = workspace().inventory.connections
    if (host := connections.host_to_allow(address)) and not workspace().is_owner:
        st.text(f"{host} is a private address. Tools stay away until your teacher allows it.")
    elif host:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.text(f"{host} is on this computer or your own network. Tools stay away until you allow it.")
            st.button("Allow it", on_click=connections.allow, args=[address])


def _secrets(form: BoundValues) -> None:
    address, more = form.values.get("url") or "", form.values.setdefault("more_secrets", [])
    secret(form, address)
    for index in range(len(more)):
        secret(form, address, ("more_secrets", index), f"Secret {index + 2}")
    is_full = all(one.get("secret") for one in (form.values, *more))
    if workspace().is_owner and is_full and len(more) + 1 < MOST_SECRETS:
        st.button("Add another secret", type="tertiary", on_click=more.append, args=[{"secret_as": "header"}])


def secret(
    form: BoundValues, address: str, place: tuple[str | int, ...] = (), label: str = "Secret", choose_how: bool = True
) -> None:
    """`place` is where in the form its settings are."""
    if not workspace().is_owner:
        return
    chosen = form.value(*place, "secret")
    names = {
        "": "None",
        **{name: name for name in workspace().inventory.connections.secrets},
        _NEW_SECRET: "A new secret…",
    }
    names.setdefault(chosen or "", f"{chosen} (not set)")
    with st.container(horizontal=True, gap="xsmall"):
        help = "A key or token. It is kept apart, sent only to its own address, and never exported or shown."
        st.selectbox(messages.as_typed(label), help=help, **form.widget(*place, "secret", unset="", choices=names))
        if chosen and choose_how:
            st.selectbox("Sent as", **form.widget(*place, "secret_as", unset="bearer", choices=_SENT_AS))
            if form.value(*place, "secret_as") in ("header", "query", "cookie"):
                name = form.widget(*place, "secret_field", unset="")
                st.text_input("Under the name", placeholder="X-API-Key", **name)
    if chosen == _NEW_SECRET:
        holder: Any = form.values
        for part in place:
            holder = holder[part]
        _new_secret(holder, address, "_".join(["secret", *map(str, place)]))


def _new_secret(values: Values, address: str, key: str) -> None:
    def save() -> None:
        name, connections = " ".join(st.session_state[f"{key}_name"].split()), workspace().inventory.connections
        with messages.problems_at(key):
            if not address.strip():
                raise UserError("Give the address first. A secret is only ever sent to its own address.")
            if name in connections.secrets:
                raise UserError(f"You have a secret called “{name}” already. Choose it, or give this another name.")
            connections.set_secret(name, st.session_state[f"{key}_value"], address)
            values["secret"], st.session_state[f"{key}_value"] = name, ""

    with st.form(f"new_{key}"), st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
        st.text_input("Secret's name", placeholder="Shop key", key=f"{key}_name")
        st.text_input("Value", type="password", autocomplete="off", key=f"{key}_value")
        st.form_submit_button("Save the secret", on_click=save)
    messages.show_problem(key)
