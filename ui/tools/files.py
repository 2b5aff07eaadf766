"""The person's collections, and the files in them."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from engine.errors import UserError
from engine.inventory.collection_users import CollectionUsers
from engine.records import Collection, Upload
from engine.support.text import count, file_size
from engine.tool import ToolError
from ui.server import workspace
from ui.tools import document_preview, meaning_search, table_settings, uploads
from ui.widgets import menus, messages
from ui.widgets.binding import BoundValues
from ui.widgets.download_button import download_button

_PLACE = "collection"
_MOST_SHOWN = 20
_FIRST_NAME = "My files"
_PREVIEWS = {"run_sql": table_settings.show, "search_docs": document_preview.show}


def show() -> None:
    collections = {collection.id: collection for collection in workspace().inventory.collections.all()}
    was_deleted = menus.has_gone(st.session_state.get("collection_id"), collections, "collection")
    collection = _chosen(collections)
    label = "Add PDF, Word, PowerPoint, Markdown, text, HTML, CSV, Excel, ODS or SQLite files"
    if files := uploads.dropped(label, _PLACE, help="A file with the same name as one here takes its place."):
        with uploads.taking(_PLACE):
            if was_deleted:
                raise UserError("Nothing was added: that collection has been deleted. Choose another, and try again.")
            uploads.add(collection or _create(_FIRST_NAME), files, _PLACE)
    uploads.show_outcome(_PLACE)
    if collection:
        _listing(collection)
    else:
        st.caption("Files are kept in collections, and an agent's tools read the collections that you give it.")
    if workspace().is_owner:
        meaning_search.show()


def _chosen(collections: dict[str, Collection]) -> Collection | None:
    chosen = collections.get(st.session_state.get("collection_id", "")) or next(iter(collections.values()), None)
    _open(chosen.id if chosen else "")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if chosen:
            names = {id: collection.name for id, collection in collections.items()}
            tied = BoundValues({"collection": chosen.id}, "files").widget("collection", take=_open, choices=names)
            st.selectbox("Collection", width=320, **tied)
        if st.button("New collection"):
            _ask_name("", _create)
        if chosen and st.button("Rename", key=f"rename_{chosen.id}", type="tertiary"):
            _ask_name(chosen.name, partial(workspace().inventory.collections.rename, chosen))
        if chosen and st.button("Delete", key=f"delete_{chosen.id}", type="tertiary"):
            _confirm(f"“{chosen.name}” and its {count(len(chosen.files), 'file')}", chosen, None)
    return chosen


def _open(collection_id: str) -> None:
    st.session_state["collection_id"] = collection_id


def _create(name: str) -> Collection:
    collection = workspace().inventory.collections.create(name)
    _open(collection.id)
    return collection


def _users(collection: Collection) -> str:
    return ", ".join(CollectionUsers(workspace().agents).names(collection))


def _affected(collection: Collection) -> str:
    return f" It affects {users}." if (users := _users(collection)) else ""


def _listing(collection: Collection) -> None:
    users = _users(collection)
    advice = "No saved agent uses this collection. To give it to one, press a tool that reads files in the Studio."
    messages.quiet(f"Used by {users}. A change here takes effect at once." if users else advice, "collection_users")
    files = collection.files
    if len(files) > _MOST_SHOWN:
        wanted = st.text_input(
            "Find a file", placeholder=f"Find among {len(files):,} files", label_visibility="collapsed"
        )
        files = [file for file in files if wanted.casefold() in file.name.casefold()]
    for number, file in enumerate(files[:_MOST_SHOWN]):
        with st.container(border=True, gap="xsmall", key=f"file_{number}"):
            _file(collection, _as_read_now(collection, file), f"{collection.id}_{hash(file.name):x}")


def _as_read_now(collection: Collection, file: Upload) -> Upload:
    """What is stored about a file may be what an earlier Loopglass made of it. A tab checks once."""
    kind = workspace().inventory.collections.kind_for(file.name)
    checked: set[tuple[str, str, str]] = st.session_state.setdefault("checked_files", set())
    if (key := (collection.id, file.name, file.sha256)) not in checked and kind.id in _PREVIEWS:
        with uploads.progress_bar() as progress:
            file = workspace().inventory.collections.read_again(collection, file, progress)
        checked.add(key)
    return file


def _file(collection: Collection, file: Upload, key: str) -> None:
    """The key names the file, so that a press on one that has gone never falls on the next."""
    inventory = workspace().inventory
    kind = inventory.collections.kind_for(file.name)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None, key=f"file_about_{key}"):
            messages.title(file.name, f"file_{key}")
            messages.quiet(f"{file.summary} · {file_size(file.size)} · {messages.when(file.added_at)}", f"file_{key}")
        if kind.id in _PREVIEWS and st.button("Preview", key=f"preview_{key}"):
            _preview(collection.id, file.name, _PREVIEWS[kind.id])
        if st.button("Replace", key=f"replace_{key}", type="tertiary"):
            _replace(collection, file)
        content = inventory.blobs.path(file.sha256).read_bytes
        download_button(
            "Download",
            content,
            file.name,
            "application/octet-stream",
            key=f"download_{key}",
            type="tertiary",
        )
        if st.button("Remove", key=f"remove_{key}", type="tertiary"):
            _confirm(f"“{file.name}”", collection, file)
    if file.notes:
        st.warning("  \n".join(map(messages.as_typed, file.notes[:12])))


@st.dialog("Preview", width="large", on_dismiss="rerun")
def _preview(collection_id: str, name: str, show: Callable[[Collection, Upload], None]) -> None:
    with messages.problems_at("preview"):
        collection = workspace().inventory.collections.find(collection_id)
        if upload := collection.file(name):
            try:
                show(collection, upload)
            except ToolError as error:
                raise UserError(str(error)) from error
    messages.show_problem("preview")


@st.dialog("Collection")
def _ask_name(present: str, take: Callable[[str], object]) -> None:
    with st.form("collection_name", border=False):
        name = st.text_input("Name", present, max_chars=80, placeholder="Handbooks")
        if st.form_submit_button("Save", type="primary"):
            with messages.problems_at("collection_name"):
                take(name)
                st.rerun()
    messages.show_problem("collection_name")


@st.dialog("Replace a file")
def _replace(collection: Collection, file: Upload) -> None:
    st.text(f"The new file takes the place of “{file.name}”. Old runs still show what they saw.{_affected(collection)}")
    if files := uploads.dropped("The newer file", "replacement"):
        if len(files) == 1:
            uploads.add(collection, files, _PLACE, replaces=file.name)
        else:
            uploads.tell(_PLACE, "error", f"Nothing was replaced: choose one file to take the place of “{file.name}”.")
        uploads.done("replacement")


@st.dialog("Are you sure?")
def _confirm(what: str, collection: Collection, file: Upload | None) -> None:
    st.text(f"This removes {what} for good. Old runs keep what they read.{_affected(collection)}")
    if st.button("Yes, remove", type="primary"):
        with messages.problems_at("removal"):
            collections = workspace().inventory.collections
            collections.remove(collection, file) if file else collections.delete(collection)
            _open(collection.id if file else "")
            st.rerun()
    messages.show_problem("removal")
