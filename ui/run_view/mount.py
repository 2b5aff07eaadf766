"""What a page hands to the run view."""

from engine.events import Question
from engine.records import RunSummary
from engine.values.event_parts import Json
from ui.run_view import tickets
from ui.server import workspace


def standing(run: RunSummary, question: Question | None) -> Json:
    """What the page has drawn. The view asks for a rerun when its stream says otherwise."""
    state = {"status": run.status, "question": question.seq if question else 0, "recording": run.is_recording}
    return {"run": run.id, "ticket": tickets.issue(workspace().member, run.id), **state}
