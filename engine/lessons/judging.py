"""Whether a learner's live run can be held against them."""

from collections.abc import Sequence

from engine.events import AnyEvent, End, Notice


def why_not_counted(events: Sequence[AnyEvent]) -> str:
    """Empty if the run ended by the agent's own doing. A budget, a slow or failing model, and Stop are not that."""
    end = events[-1]
    if not isinstance(end, End):
        return "The run was interrupted. Run it again."
    is_lowered = any(isinstance(event, Notice) and event.kind == "limits_lowered" for event in events)
    ran_on = end.setting in ("limits.steps", "limits.tokens") and not is_lowered
    return "" if ran_on or end.reason in ("answered", "stuck", "rejected") else f"{end.why} {end.advice}".strip()
