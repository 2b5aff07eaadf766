from tests.support.app_server import wait_until
from tests.support.stored import in_database


def interrupt(workspace, run_id, after):
    """Leave a run as if its process had died after this event. Returns what is left."""
    wait_until(lambda: not workspace.runs.live(run_id))
    in_database(workspace, "DELETE FROM events WHERE run_id = ? AND seq > ?", run_id, after)
    in_database(workspace, "UPDATE runs SET reason = NULL WHERE id = ?", run_id)
    return workspace.runs.events(run_id)


def outline(events):
    """What happened, without when, in what order branches finished, or how often the run was resumed."""
    kept = {"type", "path", "text", "tool", "args", "ok", "reason", "answer"}
    lasting = (event for event in events if getattr(event, "kind", "") not in ("resumed", "lost_reply"))
    return sorted(event.model_dump_json(include=kept) for event in lasting)
