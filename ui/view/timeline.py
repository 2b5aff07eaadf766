"""The timeline's rows."""

from engine import narration
from engine.events import Action, AnyEvent, End, Json, Notice, Observation, Reply, Request, Start, Thought
from engine.wording import duration
from ui.view.markdown import to_html
from ui.view.patch import Patch, item_id, step_of


class Timeline:
    def __init__(self, start: Start) -> None:
        self._start = start
        self._steps: dict[str, Json] = {}
        self._with_thought: set[str] = set()

    def apply(self, event: AnyEvent, patch: Patch) -> None:
        step = step_of(event.path)

        def add(kind: str, path: str = event.path, **fields: object) -> None:
            parent = item_id("step", step) if step in self._steps else None
            patch.rows[item_id(kind, path)] = {"kind": kind, "parent": parent, **fields}

        match event:
            case Start():
                add("task", label="Task", text=event.task)
            case Request():
                self._steps[step] = {"kind": "step", "step": event.step, "label": f"Step {event.step}"}
                patch.rows[item_id("step", step)] = self._steps[step]
            case Reply():
                patch.rows[item_id("step", step)] = {**self._steps[step], "meta": narration.reply_figures(event)}
            case Thought():
                self._with_thought.add(step)
                add("thought", label="Thought", text=event.text)
            case Action():
                if step not in self._with_thought:
                    self._with_thought.add(step)
                    add("thought", step, label="Thought", text=narration.NO_THOUGHT, absent=True)
                title = narration.tool_title(self._start, event)
                add("action", label="Action", title=title, code=narration.arguments(event))
            case Observation():
                meta = " · ".join([*event.sources, duration(event.seconds)])
                under = item_id("action", event.path)
                add("observation", label="Observation", text=event.text, failed=not event.ok, meta=meta, under=under)
            case Notice():
                add("notice", label="Notice", text=event.text)
            case End():
                patch.state["ending"] = self._ending(event)

    def _ending(self, end: End) -> Json:
        if end.answer is not None:
            return {"answered": True, "title": "Answer", "html": to_html(end.answer), "text": end.answer}
        title = f"No answer: {narration.STATUS_WORDS[end.reason].lower()}"
        return {
            "title": title,
            "why": end.why,
            "advice": end.advice,
            "found": end.found,
            "calm": end.reason == "stopped",
        }
