"""Making many tools at once: from an OpenAPI description, or from an MCP server."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from engine import background
from engine.errors import UserError
from engine.spec import ToolUse
from engine.tool import Json, ToolError
from engine.validation import checked
from engine.wording import count, one_line
from tool_library.mcp_tool import Server
from tool_library.openapi import Api, read_openapi
from ui import messages
from ui.binding import Form
from ui.services import workspace
from ui.tools import http_editor, opened, uploads

_MOST_LISTED = 100


def from_openapi(form: Form) -> None:
    values = form.values
    st.title("Import OpenAPI")
    for file in uploads.dropped(
        "Your service's OpenAPI 3.0 or 3.1 file, in JSON or YAML", "openapi", max_upload_size=20
    )[:1]:
        try:
            read = read_openapi(file.getvalue())
            values.update(api=read, url=read.base_url, ticked={})
        except ToolError as error:
            uploads.tell("openapi", "error", str(error))
        uploads.done("openapi")
    uploads.show_outcome("openapi")
    if isinstance(api := values.get("api"), Api):
        messages.title(api.title, "api")
        st.text_input("The service's address", placeholder="https://api.example.com/v1", **form.widget("url", unset=""))
        http_editor.allow_button(values.get("url") or "")
        http_editor.secret(form, values.get("url") or "", choose_how=not any(one.sign_in for one in api.operations))
        labels = {f"{one.method} {one.path}": one.summary for one in api.operations}
        _ticking(form, labels, partial(_operation_tools, api, values))


def _operation_tools(api: Api, values: Json, ticked: list[str]) -> list[Json]:
    if (values.get("url") or "/").strip().startswith("/"):
        raise UserError("Give the service's whole address, such as https://api.example.com/v1.")
    url, secret = http_editor.whole_address(values["url"]), http_editor.secret_settings(values)
    how = {name: value for name, value in secret.items() if value}
    return [how | one.tool(url, secret["secret"]) for one in api.operations if f"{one.method} {one.path}" in ticked]


def from_mcp(form: Form) -> None:
    values, connections = form.values, workspace().kit.connections
    st.title("MCP server")
    st.text("Connect to a server that speaks the Model Context Protocol, and tick the tools that you want.")
    programs: list[str] = []
    with messages.problems_at("programs"):
        programs = list(connections.programs)
    messages.show_problem("programs")
    choices = {"": "At a web address", **{name: f"{name}, on this computer" for name in programs}}
    if programs:
        st.selectbox("Server", **form.widget("program", unset="", choices=choices))
    if not values.get("program"):
        st.text_input("Address (URL)", placeholder="https://example.com/mcp", **form.widget("url", unset=""))
        http_editor.allow_button(values.get("url") or "")
        http_editor.secret(form, values.get("url") or "")
    if workspace().is_owner:
        messages.quiet(
            f"A server that is a program on this computer is added by editing {connections.programs_file}", "mcp"
        )
    if st.button("List its tools", type="secondary" if values.get("found") else "primary"):
        with messages.problems_at("mcp"), st.spinner("Asking the server…"):
            values.update(found=None, ticked={})
            values["found"] = {tool["tool"]: tool for tool in _listed(values)}
    messages.show_problem("mcp")
    if found := values.get("found"):
        labels = {name: one_line(tool["description"] or "", 120) for name, tool in found.items()}
        _ticking(form, labels, lambda ticked: [found[name] for name in ticked])


def _listed(values: Json) -> list[Json]:
    from tool_library.support.mcp_client import list_tools

    by_address = {"url": http_editor.whole_address(values.get("url") or ""), **http_editor.secret_settings(values)}
    given = {"program": values["program"]} if values.get("program") else by_address
    if not (given.get("program") or given["url"]):
        raise UserError("Give the server's address first.")
    server = checked(Server, {name: value for name, value in given.items() if value}, "The server cannot be used")
    workspace().permit.check_tool(ToolUse(use="mcp").changed(**given))
    try:
        tools = background.submit(list_tools(server, workspace().kit.supplies())).result()
    except ToolError as error:
        raise UserError(str(error)) from error
    if not tools:
        raise UserError("The server answered, but has no tools.")
    return tools


def _ticking(form: Form, labels: Mapping[str, str], definitions: Callable[[list[str]], list[Json]]) -> None:
    ticked: dict[str, bool | None] = form.values["ticked"]
    wanted = st.text_input("Find", placeholder="Find", label_visibility="collapsed") if len(labels) > 12 else ""
    shown = [key for key, about in labels.items() if wanted.casefold() in f"{key} {about}".casefold()][:_MOST_LISTED]
    with st.container(border=True, height=320 if len(shown) > 8 else "content", gap="xsmall"):
        for key in shown:
            label = f"**{messages.as_typed(key)}** {messages.as_typed(labels[key])}"
            st.checkbox(label, **form.widget("ticked", key, unset=False))
    if len(shown) == _MOST_LISTED:
        st.caption(f"These are the first {_MOST_LISTED}. Type part of a name to find others.")
    chosen = [key for key in labels if ticked.get(key)]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            f"Save {count(len(chosen), 'tool')}",
            type="primary",
            disabled=not chosen,
            on_click=_save,
            args=[definitions, chosen],
        )
        st.button("Tick all", type="tertiary", on_click=ticked.update, args=[dict.fromkeys(shown, True)])
        st.button("Tick none", type="tertiary", on_click=ticked.clear)
    messages.show_problem("ticked")


def _save(definitions: Callable[[list[str]], list[Json]], chosen: list[str]) -> None:
    """All or none. One that is here already is brought up to date, and keeps its name."""
    kit = workspace().kit
    with messages.problems_at("ticked"):
        uses = [checked(ToolUse, given, f"{given['name']} cannot be imported") for given in definitions(chosen)]
        for use in uses:
            kit.check(use)
        existing, added = {_identity(tool.definition): tool for tool in kit.custom.all()}, []
        for use in uses:
            old = existing.get(_identity(use))
            name = old.name if old else kit.custom.free_name(str(use.name))
            added.append(kit.custom.save(use.changed(name=name), old.id if old else None).id)
        st.session_state["added_tools"] = added
        opened.close(forget=True)


def _identity(use: ToolUse) -> tuple[object, ...]:
    return use.use, *(use.options.get(name) for name in ("method", "url", "program", "tool"))
