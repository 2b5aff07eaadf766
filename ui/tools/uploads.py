"""Taking files in, with progress, and saying what became of each."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import streamlit as st
from streamlit.typing import UploadedFile

from engine.errors import UserError
from engine.inventory.collections import file_name
from engine.records import Collection, Upload
from engine.values.supplies import Progress
from ui.server import workspace
from ui.widgets import messages

File = UploadedFile
Tone = Literal["success", "warning", "error"]
SECONDS_WITHOUT_BAR = 0.2
_MOST_NAMED = 4


def dropped(label: str, place: str, **options: Any) -> list[File]:
    """Call `done` once they are dealt with."""
    key = f"uploader_{place}_{st.session_state.get(f'uploads_{place}', 0)}"
    return list(st.file_uploader(label, accept_multiple_files=True, key=key, **options) or [])


def done(place: str) -> None:
    """A new key is the one way to empty an uploader."""
    st.session_state[f"uploads_{place}"] = st.session_state.get(f"uploads_{place}", 0) + 1
    st.rerun()


@contextmanager
def taking(place: str) -> Iterator[None]:
    """The uploader is emptied after a failure too, or every rerun would fail again and hide the rest of the page."""
    try:
        yield
    except UserError as error:
        tell(place, "error", str(error))
    done(place)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """It appears only if the work lasts, so that quick work moves nothing on the page."""
    bar, shown_at = None, time.monotonic()

    def show(text: str, share: float) -> None:
        nonlocal bar, shown_at
        if time.monotonic() - shown_at > SECONDS_WITHOUT_BAR:
            shown_at = time.monotonic()
            bar = (bar or st).progress(min(1.0, max(0.0, share)), messages.as_typed(text))

    try:
        yield show
    finally:
        if bar:
            bar.empty()


def add(collection: Collection, files: Sequence[File], place: str, replaces: str = "") -> list[Upload]:
    def put(name: str, file: File, progress: Progress) -> tuple[Upload, str]:
        upload = workspace().inventory.collections.add(collection, name, file, progress, replaces)
        return upload, replaces or (name if collection.file(name) else "")

    return add_each(files, place, put)


def add_each(
    files: Sequence[File], place: str, put: Callable[[str, File, Progress], tuple[Upload, str]]
) -> list[Upload]:
    """`put` also gives the name of any file that made way. One that cannot be read does not hold the others back."""
    added: dict[str, tuple[Upload, str]] = {}
    with st.spinner("Reading…"), progress_bar() as show:
        for file in files:
            try:
                if (name := file_name(file.name)).casefold() in added:
                    raise UserError(f"Two of these files are called “{name}”. Rename the second, and add it again.")
                file.seek(0)
                added[name.casefold()] = put(name, file, show)
            except UserError as error:
                tell(place, "error", str(error))
    for upload, older in list(added.values())[:_MOST_NAMED]:
        is_renamed = older not in ("", upload.name)
        verb = f"Replaced {older} with" if is_renamed else "Replaced" if older else "Added"
        tell(place, "success", f"{verb} {upload.name} ({upload.summary}).")
        if is_renamed:
            tell(place, "warning", "It has a new name. Change any instructions that use the old one.")
    if len(added) > _MOST_NAMED:
        tell(place, "success", f"Added {len(added) - _MOST_NAMED} more.")
    return [upload for upload, _ in added.values()]


def tell(place: str, tone: Tone, text: str) -> None:
    st.session_state.setdefault(f"told_{place}", {}).setdefault(tone, []).append(text)


def show_outcome(place: str) -> None:
    told: dict[Tone, list[str]] = st.session_state.pop(f"told_{place}", {})
    for tone, lines in told.items():
        getattr(st, tone)((" " if tone == "success" else "  \n").join(map(messages.as_typed, dict.fromkeys(lines))))
