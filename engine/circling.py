import json
from collections import Counter
from collections.abc import Iterable

from engine.events import Action, Observation

WARNING = (
    "You have now made this call three times and got the same result each time. "
    "Do not repeat it. Try something different, or answer with what you have."
)


class Repeats:
    """Counts calls that came back with the same result, in a row or not: A, B, A, B is a circle too."""

    def __init__(self) -> None:
        self._seen: Counter[int] = Counter()

    def count(self, step: Iterable[tuple[Action, Observation]]) -> int:
        """How often this step has happened. One new call in it makes it a new step."""
        signatures = {
            hash((action.tool, json.dumps(action.args, sort_keys=True), action.unreadable, observation.text))
            for action, observation in step
        }
        self._seen.update(signatures)
        return min((self._seen[signature] for signature in signatures), default=0)
