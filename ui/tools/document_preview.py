"""A document as the model will get it, and the choice of its encoding."""

from pathlib import PurePosixPath

import streamlit as st

from engine.records import Collection, Upload
from tool_library.documents.read import PACKED
from tool_library.documents.stored import StoredDocument
from tool_library.support.encodings import NAMES
from ui.run_view.file_pages import document_page
from ui.server import workspace
from ui.tools import uploads
from ui.widgets import file_page, messages

_MANY_PAGES = 5


def show(collection: Collection, upload: Upload) -> None:
    inventory, key = workspace().inventory, f"preview_page_{upload.sha256}"
    document = StoredDocument(inventory.blobs.file(upload.pinned()), inventory.supplies())
    messages.quiet(f"{upload.name}, as the model gets it. A search finds one passage at a time.", "preview")
    file_page.show(lambda page: document_page(document, page or 1), key)
    row = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
    if document.pages > _MANY_PAGES:

        def go() -> None:
            st.session_state[key], st.session_state[f"{key}_wanted"] = st.session_state[f"{key}_wanted"], None

        row.number_input("Go to page", 1, document.pages, None, key=f"{key}_wanted", on_change=go, width=160)
    if PurePosixPath(upload.name).suffix.lower() not in PACKED:
        encodings, present = {"": "Automatic", **NAMES}, upload.settings.get("encoding")
        at = list(encodings).index(present) if present in NAMES else 0
        chosen = row.selectbox("Encoding", encodings, at, format_func=encodings.__getitem__, width=320)
        if row.button("Apply", type="primary"):
            with uploads.progress_bar() as progress:
                inventory.collections.correct(collection, upload, {"encoding": chosen} if chosen else {}, progress)
            st.rerun(scope="fragment")
