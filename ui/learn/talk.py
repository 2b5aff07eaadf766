"""The ready-made talk, to present here or to save."""

import json
from functools import cache
from html import escape

import streamlit as st

from engine.agents.examples import recording
from engine.lessons.positions import event_at
from engine.lessons.talk import Slide, talk
from engine.records import RECORDED
from engine.values.event_parts import Json
from ui import components
from ui.widgets import messages
from ui.widgets.download_button import download_button


def show() -> None:
    with st.container(border=True, gap="xsmall"):
        with st.container(gap=None):
            messages.title(talk().title, "talk")
            messages.quiet(
                "A five-minute talk for a business audience. Arrow keys and clickers step, and 1 to 4 jump to a part.",
                "talk",
            )
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(width=130):
                components.mount("run_view/talk", "talk", {"slides": _slides()}, lambda _: None)
            download_button("Save as a web page", _page, "how-an-agent-works.html", "text/html")
        with st.expander("Speaker notes, for your own screen"):
            st.html(_script())


@cache
def _slides() -> str:
    return json.dumps(list(map(_slide, talk().slides)))


def _slide(slide: Slide) -> Json:
    from ui.run_view.drawing import Drawing

    shown: Json = {"phase": "slide", "lead": slide.title, "text": slide.text, "notes": slide.notes}
    if events := recording(f"{RECORDED}{slide.run}"):
        patches = Drawing(events).patches
        beats = {at: patches[event_at(events, at).seq - 1]["state"]["beat"] for at in slide.cues | slide.mistakes}
        for moment, notes in slide.cues.items():
            beats[moment]["notes"] = notes
        for moment, truth in slide.mistakes.items():
            beats[moment].update(phase="failed", lead="It answers, and is wrong:", aside=truth)
        shown["patches"] = [{"state": {k: p["state"].get(k) for k in ("about", "beat", "outline")}} for p in patches]
    return shown


def _script() -> str:
    def part(slide: Slide) -> str:
        cues = "".join(
            f"<li><i>{moment.capitalize()}:</i> {escape(notes)}</li>" for moment, notes in slide.cues.items()
        )
        return f"<h2>{escape(slide.title)}</h2><p>{escape(slide.notes)}</p>{f'<ul>{cues}</ul>' * bool(cues)}"

    return f'<div class="script">{"".join(map(part, talk().slides))}</div>'


def _page() -> str:
    from ui.sharing.page import page

    notes = f"<details><summary>Speaker notes, to print</summary>{_script()}</details>"
    return page("run_view/talk", talk().title, {"data": {"slides": _slides()}}, below=notes)
