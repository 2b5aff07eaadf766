"""One turn of a chat, as someone who came by a link may see it: the answer, and nothing of how the agent is set up."""

from engine.events import End
from engine.log.endings import SHARED_CAP
from engine.records import GOING, RunSummary
from engine.triggers.visits import Visit
from engine.values.event_parts import Json
from ui import server

_SHOWN = ("answered", "title", "html", "text", "caution", "fields", "charts", "tables", "files")
_WHY = {"stopped": "You stopped it.", "interrupted": "The server was closed before it had one. Ask again."}
_OTHERWISE = "Ask again in other words. If that does not help, tell whoever sent you this link."


def turn(visit: Visit, run: RunSummary) -> Json:
    shown: Json = {"id": run.id, "task": run.task, "isGood": run.is_good, "comment": run.comment}
    if run.status in GOING:
        question = visit.question(run)
        doing = "Waiting for its owner's approval" if run.status == "waiting" else "Working on it"
        return shown | {"doing": doing, "question": question and question.text}
    space = server.owners_workspace()
    if run.status != "answered":
        end = space.runs.events(run.id)[-1]
        is_spent = isinstance(end, End) and end.setting == SHARED_CAP
        return shown | {
            "why": "This chat has spent its budget. Try again tomorrow."
            if is_spent
            else _WHY.get(run.status, _OTHERWISE)
        }
    ending = server.feed(run.id, space).since(0)["patches"][-1].get("state", {}).get("ending")
    if not ending:  # The database has the end a moment before the live log does.
        return shown | {"doing": "Working on it", "question": None}
    sources = [{name: value for name, value in source.items() if name != "opens"} for source in ending["sources"]]
    return shown | {"ending": {**{name: ending.get(name) for name in _SHOWN}, "sources": sources}}
