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
from ui.widgets.binding import BoundValues
from ui.widgets.numbers import Number

_MANY_PAGES = 5


def show(collection: Collection, upload: Upload) -> None:
    inventory, key = workspace().inventory, f"preview_page_{upload.sha256}"
    document = StoredDocument(inventory.blobs.file(upload.pinned()), inventory.supplies())
    messages.quiet(f"{upload.name}, as the model gets it. A search finds one passage at a time.", "preview")
    file_page.show(lambda page: document_page(document, page or 1), key)
    row = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
    if document.pages > _MANY_PAGES:
        number = Number("Go to page", 1, document.pages, is_whole=True, may_be_empty=True)
        with row:
            number.bound(
                BoundValues({}, key), "page", take=lambda page: st.session_state.update({key: page or 1}), width=160
            )
    if PurePosixPath(upload.name).suffix.lower() not in PACKED:
        encodings, present = {"": "Automatic", **NAMES}, upload.settings.get("encoding")
        at = list(encodings).index(present) if present in NAMES else 0
        chosen = row.selectbox("Encoding", encodings, at, format_func=encodings.__getitem__, width=320)
        if row.button("Apply", type="primary"):
            with uploads.progress_bar() as progress:
                inventory.collections.correct(collection, upload, {"encoding": chosen} if chosen else {}, progress)
            st.rerun(scope="fragment")
