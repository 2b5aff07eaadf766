"""The diagnosis as the view shows it, and where each figure in the answer came from."""

from engine.analysis.diagnosis import Diagnosis
from engine.analysis.findings import TITLES, Finding
from engine.events import AnyEvent, End, Observation, Response, Start
from engine.log.figures import FIGURE
from engine.values.event_parts import Json
from ui.run_view.patch import Patch, item_id


class Findings:
    def __init__(self, start: Start) -> None:
        self._diagnosis = Diagnosis(start)
        self._shown: dict[str, Finding] = {}

    def apply(self, event: AnyEvent, patch: Patch) -> None:
        self._diagnosis.note(event)
        if self._diagnosis.findings != self._shown:
            self._shown = dict(self._diagnosis.findings)
            patch.state["findings"] = [_drawn(id, finding) for id, finding in self._shown.items()]
        if isinstance(event, End) and self._diagnosis.origins:
            rows = {figure: origin and _row(origin) for figure, origin in self._diagnosis.origins.items()}
            patch.state["ending"] |= {"figures": {"pattern": FIGURE, "rows": rows}}


def _drawn(id: str, finding: Finding) -> Json:
    places = {
        step: item_id("observation" if "/call/" in path.rpartition("step/")[2] else "step", path)
        for step, path in finding.places
    }
    return {
        "id": id,
        "title": TITLES[finding.kind],
        "text": finding.text,
        "steps": list(places.items()),
        "fix": finding.fix and finding.fix.what,
        "mild": finding.kind == "unused_tools" and not finding.places,
    }


def _row(origin: AnyEvent) -> str:
    kind = "observation" if isinstance(origin, Observation) else "response" if isinstance(origin, Response) else "task"
    return item_id(kind, origin.path)
