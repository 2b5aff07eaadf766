"""How much of a conversation's earlier turns a model is given."""

from engine.conversation.scope import Scope
from engine.models.base import Model
from engine.support import token_estimates
from engine.support.text import clipped, count
from engine.values.event_parts import EarlierTurn

_USUAL_WINDOW = 128_000  # Of a hosted model that does not say. One that has less overflows, and is given less.


def earlier_turns(scope: Scope, model: Model, overflows: int = 0) -> list[EarlierTurn]:
    """As many as leave the model half of its window, and always the last. Whatever is left out is logged."""
    start = scope.log.start
    if not (start.earlier and scope.role.sees_earlier_turns):
        return []
    room = (model.window or _USUAL_WINDOW) // 2
    if overflows:
        room = min(room, sum(map(_size, start.earlier))) // 4**overflows
    kept, place = [_shortened(start.earlier[-1], room)], scope.next_step if overflows else ""
    room -= _size(kept[0])
    for turn in reversed(start.earlier[:-1]):
        if (room := room - _size(turn)) < 0:
            break
        kept.insert(0, turn)
    if left_out := start.forgotten_turns + len(start.earlier) - len(kept):
        text = f"The conversation is long, so the model was not given its first {count(left_out, 'turn')}."
        scope.notice(place, "turns_left_out", text)
    if kept[-1] != start.earlier[-1]:
        text = f"The turn before this one is too long for {model.label}, which was given only the start of it."
        scope.notice(place, "turn_shortened", text)
    return kept


def _size(turn: EarlierTurn) -> int:
    return sum(map(token_estimates.at_most, (turn.task, turn.answer, *turn.found)))


def _shortened(turn: EarlierTurn, room: int) -> EarlierTurn:
    longest = max(len(turn.task), len(turn.answer))
    while _size(turn) > room and longest > 200:
        longest = longest * 4 // 5
        turn = turn.model_copy(update={"task": clipped(turn.task, longest), "answer": clipped(turn.answer, longest)})
    return turn
