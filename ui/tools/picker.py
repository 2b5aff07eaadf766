"""The tools' part of the agent form: which are on, the agent's files, and each tool's settings."""

from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

from engine.errors import UserError
from engine.records import Collection
from engine.strategies import STRATEGIES
from engine.support.text import one_line
from ui.editor import draft, team_form
from ui.editor.draft import widget
from ui.server import workspace
from ui.tools import meaning_search, settings_form, uploads
from ui.tools.dropping import Drop
from ui.tools.values import OWN, Values, choice_of, fresh
from ui.widgets import messages
from ui.widgets.folds import fold

PLACE = "studio_files"
_MOST_NOTES, _FIRST_TOOLS = 4, 6
_MORE = "…"


def show() -> None:
    values, built_in = draft.current().values, [kind.id for kind in workspace().inventory.allowed("built_in")]
    first = built_in if st.session_state.get("all_tools") else built_in[:_FIRST_TOOLS]
    offered = dict.fromkeys([*first, *(key for key in values["tool_settings"] if not key.startswith(OWN))])
    titles = {key: messages.as_typed(title(key)) for key in offered}
    if set(built_in) - set(offered):
        titles[_MORE] = "More…"

    def take(keys: list[str]) -> None:
        values["tools"] = [key for key in keys if key != _MORE]
        if _MORE in keys:
            st.session_state["all_tools"] = True

    help = "The Tools page describes each one, lets you try it, and is where you make your own."
    tied = widget("tools", take=take)
    st.pills("Tools", titles, selection_mode="multi", format_func=titles.__getitem__, help=help, wrap=True, **tied)
    _own_tools()
    if words := _hint():
        st.caption(messages.as_typed(words))
    _files()


def inputs() -> object:
    return draft.values("tools", "own_tools", "tool_settings"), _hint()


def show_settings() -> None:
    if chosen():
        fold("Tool settings", "tool_settings", _settings)


def turn_on(key: str, changes: Values | None = None) -> Values:
    """Returns the tool's settings in the draft."""
    values = draft.current().values
    group = "own_tools" if key.startswith(OWN) else "tools"
    values[group] = list(dict.fromkeys([*values[group], key]))
    settings: Values = values["tool_settings"].setdefault(key, fresh(key))
    settings.update(changes or {})
    return settings


def chosen() -> dict[str, Values]:
    values = draft.current().values
    return {
        key: values["tool_settings"].setdefault(key, fresh(key)) for key in [*values["tools"], *values["own_tools"]]
    }


def title(key: str) -> str:
    """It stays the same when the tool is reworded, since a choice whose label changes is lost."""
    id, _, number = key.partition("#")
    if key.startswith(OWN):
        tool = next((t for t in workspace().inventory.custom.all(deleted_too=True) if OWN + t.id == id), None)
        name = f"{tool.name}{' (deleted)' * tool.is_deleted}" if tool else id.removeprefix(OWN)
    else:
        name = workspace().tools[id].title
    return f"{name} {number}".strip()


def _own_tools() -> None:
    titles = {OWN + tool.id: tool.name for tool in workspace().inventory.custom.all()}
    titles |= {key: title(key) for key in draft.current().values["own_tools"] if key not in titles}
    if titles:
        st.multiselect("Your tools", placeholder="None", wrap=True, **widget("own_tools", choices=titles))


def _hint() -> str:
    values = draft.current().values
    if not (strategy := STRATEGIES[values["strategy"]]).uses_tools:
        return f"{strategy.title} uses no tools."
    if values["helpers"]:
        return f"It can also ask {team_form.names(values['helpers'])}."
    return "" if chosen() or strategy.shape == "stages" else "With no tools, it answers from memory alone."


def _files() -> None:
    with st.container(key=PLACE, gap="xsmall"):
        if files := uploads.dropped("Add files", PLACE, label_visibility="collapsed"):
            with uploads.taking(PLACE):
                _take(files)
        pinned = (file for settings in chosen().values() for file in settings.get("files") or [])
        lent = [file["name"] for file in pinned if isinstance(file, dict) and not file.get("is_sample")]
        names = dict.fromkeys([*lent, *(file.name for collection in _collections() for file in collection.files)])
        if names:
            messages.quiet(one_line(f"Its files: {', '.join(names)}", 140), "its_files")
        if empty := [title(key) for key, settings in chosen().items() if _has_nothing(settings)]:
            messages.quiet(f"{' and '.join(empty)}: no files to read. Add one here.", "no_files")
        if _is_offer_due():
            meaning_search.offer()


def _has_nothing(settings: Values) -> bool:
    kind = workspace().tools.get(settings["use"])
    with suppress(UserError):  # Run and Save say what is wrong.
        if kind and kind.reader and kind.reader.samples and (choice := choice_of(settings)).model_fields_set:
            is_samples = choice.files and all(map(workspace().inventory.collections.is_sample, choice.files))
            return not (is_samples or workspace().inventory.collections.pinned(choice, kind.reader))
    return False


def _is_offer_due() -> bool:
    documents = (file for collection in _collections() for file in collection.files if meaning_search.is_document(file))
    return any(documents) and meaning_search.is_due(has_documents=True)


def _collections() -> Sequence[Collection]:
    references = [reference for settings in chosen().values() for reference in settings.get("collections") or []]
    return list(filter(None, map(workspace().inventory.collections.get, dict.fromkeys(references))))


def _take(files: Sequence[uploads.File]) -> None:
    """The files join the agent's own, and the tools that read them are turned on."""
    drop = Drop(draft.current(), chosen, turn_on)
    added = uploads.add_each(files, PLACE, drop.put)
    kinds = {workspace().inventory.collections.kind_for(upload.name).id for upload in added}
    if added:
        titles = " and ".join(workspace().tools[id].title for id in sorted(kinds))
        uploads.tell(PLACE, "success", f"The agent now reads {'it' if len(added) == 1 else 'them'} with {titles}.")
    for tone, words in drop.remarks():
        uploads.tell(PLACE, tone, words)
    notes = [f"{upload.name}: {note}" for upload in added for note in upload.notes]
    notes.sort(key=lambda note: "Preview" not in note)  # What the person may have to correct comes first.
    more = [f"The Tools page has {len(notes) - _MOST_NOTES} more, under Your files."] * (len(notes) > _MOST_NOTES)
    for note in [*notes[:_MOST_NOTES], *more]:
        uploads.tell(PLACE, "warning", note)


def _settings() -> None:
    titles = {key: title(key) for key in chosen()}
    key = st.selectbox("Tool", titles, format_func=titles.__getitem__, label_visibility="collapsed")
    settings_form.for_agent(draft.form(), ("tool_settings", key))
