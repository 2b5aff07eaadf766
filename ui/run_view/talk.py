"""The ready-made talk, as the stage and the speaker get it."""

import json
from functools import cache
from html import escape

from engine.agents.examples import recording
from engine.lessons.positions import event_at
from engine.lessons.talk import Slide, talk
from engine.records import RECORDED
from engine.values.event_parts import Json


@cache
def slides() -> str:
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


def script() -> str:
    def part(slide: Slide) -> str:
        cues = "".join(
            f"<li><i>{moment.capitalize()}:</i> {escape(notes)}</li>" for moment, notes in slide.cues.items()
        )
        return f"<h2>{escape(slide.title)}</h2><p>{escape(slide.notes)}</p>{f'<ul>{cues}</ul>' * bool(cues)}"

    return f'<div class="script">{"".join(map(part, talk().slides))}</div>'
