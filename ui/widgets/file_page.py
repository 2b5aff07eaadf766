"""Drawing a page of a document or of a table, outside the run view."""

from collections.abc import Callable
from html import escape

import streamlit as st

from engine.values.event_parts import Json
from ui.widgets import messages


def show(load: Callable[[int | None], Json], key: str) -> None:
    """`load` is given the page that the person has turned to, if they have. Until then, only what was found shows."""
    page = load(st.session_state.get(key))
    if page["notes"]:
        st.warning("  \n".join(map(messages.as_typed, page["notes"][:12])))
    found = [] if key in st.session_state else [passage for passage in page["passages"] if passage.get("found")]
    passages = "".join(map(_passage, found or page["passages"])) or "<p>There is no text on this page.</p>"
    st.html(f'<div class="file-page" tabindex="0" role="region" aria-label="The page">{passages}</div>')

    def turn(label: str, to: int, is_there: bool = True) -> None:
        st.button(
            label,
            f"{key}_{label}",
            on_click=st.session_state.update,
            args=[{key: to}],
            type="tertiary",
            disabled=not is_there,
        )

    with st.container(horizontal=True, vertical_alignment="center"):
        if "now" in page:
            turn("See the page as it reads now", page["now"])
        elif found:
            turn("See the whole page", page["page"])
        elif page["pages"] > 1:
            turn("‹ Back", page["page"] - 1, page["page"] > 1)
            st.caption(f"Page {page['page']:,} of {page['pages']:,}", width="content")
            turn("Next ›", page["page"] + 1, page["page"] < page["pages"])


def _passage(passage: Json) -> str:
    looks = " ".join(name for name in ("level", "found") if passage.get(name))
    return f'<div class="passage {looks}">{"".join(map(_part, passage["parts"]))}</div>'


def _part(part: Json) -> str:
    if "text" in part:
        return f'<p dir="auto">{escape(part["text"])}</p>'
    head = "".join(f"<th>{escape(name)}</th>" for name in part["header"])
    rows = (
        "".join(f'<td colspan="{1 if len(row) > 1 else 99}">{escape(cell)}</td>' for cell in row)
        for row in part["rows"]
    )
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    head = head and f"<thead><tr>{head}</tr></thead>"
    return f'<div class="preview" tabindex="0"><table>{head}<tbody>{body}</tbody></table></div>'
