"""Making many tools at once: from an OpenAPI description, or from an MCP server."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import streamlit as st

from engine.errors import UserError
from engine.records import SavedTool
from engine.spec import ToolUse
from engine.support import background
from engine.support.text import count, one_line
from engine.support.validation import checked
from engine.tool import Json, ToolError
from tool_library import reimport
from tool_library.mcp_tool import Server
from tool_library.openapi import Api, Key, read_openapi
from ui.server import workspace
from ui.tools import http_editor, opened, uploads
from ui.widgets import messages
from ui.widgets.binding import BoundValues

_MOST_LISTED = 100
_MOST_KEYS = 10
_WAYS = {
    "update": "Update, keeping my wording and secrets",
    "replace": "Replace, keeping only the names",
    "beside": "Leave mine alone, and save new ones",
}


@dataclass(frozen=True)
class ImportedTools:
    """The last import, which can be undone."""

    ids: list[str]
    added: list[SavedTool]
    replaced: list[SavedTool]
    """As they were before."""

    @property
    def summary(self) -> str:
        same = len(self.ids) - len(self.added) - len(self.replaced)
        sentences = {
            f"Saved {count(len(self.added), 'tool')}.": self.added,
            f"Updated {count(len(self.replaced), 'tool')}.": self.replaced,
            f"{count(same, 'tool')} needed no change.": same,
        }
        return " ".join(sentence for sentence, applies in sentences.items() if applies)


def from_openapi(form: BoundValues) -> None:
    values = form.values
    st.title("Import OpenAPI")
    for file in uploads.dropped(
        "Your service's OpenAPI 3.0 or 3.1 file, in JSON or YAML", "openapi", max_upload_size=20
    )[:1]:
        try:
            read = read_openapi(file.getvalue())
            values.update(api=read, url=read.base_url, ticked={}, keys={})
        except ToolError as error:
            uploads.tell("openapi", "error", str(error))
        uploads.done("openapi")
    uploads.show_outcome("openapi")
    if isinstance(api := values.get("api"), Api):
        messages.title(api.title, "api")
        st.text_input("The service's address", placeholder="https://api.example.com/v1", **form.widget("url", unset=""))
        http_editor.allow_button(values.get("url") or "")
        _secrets(api, form)
        labels = {f"{one.method} {one.path}": one.summary for one in api.operations}
        _ticking(form, labels, partial(_operation_tools, api, values))


def _secrets(api: Api, form: BoundValues) -> None:
    address = form.values.get("url") or ""
    if len(api.keys) < 2:
        http_editor.secret(form, address, choose_how=not api.keys)
        return
    for number, key in enumerate(api.keys[:_MOST_KEYS]):
        http_editor.secret(form, address, ("keys", str(number)), f"Secret for {_described(key)}", choose_how=False)
    together = (" and ".join(key.name for key in keys) for one in api.operations for keys in one.sign_ins if keys[1:])
    if (groups := list(dict.fromkeys(together))[:_MOST_KEYS]) and workspace().is_owner:
        messages.quiet(f"The service needs these together: {'; '.join(groups)}.", "keys")


def _described(key: Key) -> str:
    how = {"bearer": "a bearer token", "basic": "name:password", "query": f"{key.field}, in the address"}
    return f"{one_line(key.name, 60)} ({how.get(key.sent_as, f'the {key.sent_as} {key.field}')})"


def _operation_tools(api: Api, values: Json, ticked: list[str]) -> list[Json]:
    if (values.get("url") or "/").strip().startswith("/"):
        raise UserError("Give the service's whole address, such as https://api.example.com/v1.")
    url, wanted = http_editor.whole_address(values["url"]), set(ticked)
    operations = [one for one in api.operations if f"{one.method} {one.path}" in wanted]
    if len(keys := api.keys) < 2:
        how = {name: value for name, value in http_editor.secret_settings(values).items() if value}
        return [how | one.tool(url, how.get("secret")) for one in operations]
    chosen = (http_editor.secret_settings(values["keys"].get(str(number), {})) for number in range(len(keys)))
    secrets = {key.name: one["secret"] for key, one in zip(keys, chosen, strict=True) if one["secret"]}
    return [one.tool(url, secrets) for one in operations]


def from_mcp(form: BoundValues) -> None:
    values, connections = form.values, workspace().inventory.connections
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
    workspace().permissions.checked_tool(ToolUse(use="mcp").changed(**given), workspace().inventory.connections)
    try:
        tools = background.submit(list_tools(server, workspace().inventory.supplies())).result()
    except ToolError as error:
        raise UserError(str(error)) from error
    if not tools:
        raise UserError("The server answered, but has no tools.")
    return tools


def _ticking(form: BoundValues, labels: Mapping[str, str], definitions: Callable[[list[str]], list[Json]]) -> None:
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
    with suppress(UserError):  # Saving says what is wrong.
        _offer_choice(form, definitions(chosen))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            f"Save {count(len(chosen), 'tool')}",
            type="primary",
            disabled=not chosen,
            on_click=_save,
            args=[form, definitions, chosen],
        )
        st.button("Tick all", type="tertiary", on_click=ticked.update, args=[dict.fromkeys(shown, True)])
        st.button("Tick none", type="tertiary", on_click=ticked.clear)
    messages.show_problem("ticked")


def _offer_choice(form: BoundValues, fresh: list[Json]) -> None:
    if not (here := [(old, new) for old, new in _paired(fresh) if old]):
        return
    with st.container(border=True, gap="xsmall"):
        st.radio(
            f"You already have {count(len(here), 'tool')} among these",
            **form.widget("way", unset="update", choices=_WAYS),
        )
        if form.value("way") != "beside":
            changes = (
                (old.name, reimport.differences(old.definition.model_dump(mode="json"), _over(old, new, form)))
                for old, new in here
            )
            lines = [f"{name}: {'; '.join(found)}." for name, found in changes if found]
            with st.container(border=False, height=200 if len(lines) > 8 else "content"):
                messages.quiet("\n".join(lines) or "Nothing would change.", "changes")


def _paired(fresh: list[Json]) -> list[tuple[SavedTool | None, Json]]:
    """Each with the saved tool that makes the same call: the one of its name, or else the oldest."""
    alike: dict[tuple[str, ...], list[SavedTool]] = {}
    for tool in workspace().inventory.custom.all():
        alike.setdefault(reimport.identity({"use": tool.definition.use, **tool.definition.options}), []).append(tool)
    return [
        (min(alike.get(reimport.identity(new), []), key=lambda old: old.name != new["name"], default=None), new)
        for new in fresh
    ]


def _over(old: SavedTool, new: Json, form: BoundValues) -> Json:
    if form.value("way") == "replace":
        return new
    return reimport.updated(old.definition.model_dump(mode="json"), new)


def _save(form: BoundValues, definitions: Callable[[list[str]], list[Json]], chosen: list[str]) -> None:
    """All or none."""
    inventory = workspace().inventory
    with messages.problems_at("ticked"):
        uses = []
        for old, new in _paired(definitions(chosen)):
            old = None if form.value("way") == "beside" else old
            use = checked(ToolUse, _over(old, new, form) if old else new, f"{new['name']} cannot be imported")
            inventory.check(use)
            uses.append((old, use))
        done = ImportedTools([], [], [])
        for old, use in uses:
            if not old:
                done.added.append(
                    saved := inventory.custom.save(use.changed(name=inventory.custom.free_name(str(use.name))))
                )
            elif (saved := inventory.custom.save_over(old.id, use)) != old:
                done.replaced.append(old)
            done.ids.append(saved.id)
        st.session_state["imported_tools"] = done
        opened.close(forget=True)


def undo() -> None:
    """Whatever was changed since is kept, as an earlier version or a deleted tool."""
    custom = workspace().inventory.custom
    if done := st.session_state.pop("imported_tools", None):
        present = {tool.id for tool in custom.all()}
        for tool in done.replaced:
            if tool.id in present:
                custom.save_over(tool.id, tool.definition)
        for tool in done.added:
            custom.delete(tool)
        messages.toast("The import is undone.")
