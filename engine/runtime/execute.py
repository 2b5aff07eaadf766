"""Seeing a run through to its `end` event, whatever happens to it."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, NamedTuple

from engine.conversation import escalation
from engine.conversation.scope import Scope
from engine.errors import CapReached, StorageError, UserError
from engine.events import AnyEvent, End, Notice, Reply
from engine.log import endings, unsourced
from engine.log.endings import SHARED_CAP, Ending, Rejected
from engine.log.spent import Spent
from engine.support.disk_errors import explained
from engine.support.tasks import cancel, within
from engine.values.event_parts import Json

logger = logging.getLogger(__name__)


class Answer(NamedTuple):
    text: str
    output: Json | None


async def execute(
    scope: Scope,
    strategy: Coroutine[Any, Any, Answer],
    stop: asyncio.Event,
    leave: asyncio.Event | None = None,
    advice_for: Callable[[Ending], str] = lambda ending: ending.advice,
) -> End:
    """Run the strategy until it answers, or something ends it. `leave` cancels it, with no `end`."""
    work = asyncio.create_task(strategy)
    watch = asyncio.create_task(_until_stopped_or_out_of_time(scope, stop))
    left = asyncio.create_task((leave or asyncio.Event()).wait())
    try:
        await asyncio.wait([work, watch, left], return_when=asyncio.FIRST_COMPLETED)
    finally:
        await cancel([work, watch, left])
    try:
        outcome = watch.result() if work.cancelled() else work.result()
    except Ending as ending:
        if ending.setting == SHARED_CAP and _has_only_resumed(scope.log.events):
            raise CapReached(f"{ending} The run can still be resumed.") from None
        outcome = ending
    except StorageError:
        raise  # No `end` can be written. The run shows as interrupted, and can be resumed.
    except UserError as error:
        outcome = Ending("error", "The run could not go on.", str(error))
    except Exception as error:
        if fault := explained(error):
            raise fault from error
        logger.exception("Run %s failed", scope.log.run_id)
        outcome = endings.our_fault(error)
    return _end(scope, outcome, advice_for)


def _has_only_resumed(events: Sequence[AnyEvent]) -> bool:
    """If so, it has had no new reply, and ending it would throw away the steps that it has."""
    last = next((e for e in reversed(events) if isinstance(e, Reply) or getattr(e, "kind", "") == "resumed"), None)
    return isinstance(last, Notice)


async def _until_stopped_or_out_of_time(scope: Scope, stop: asyncio.Event) -> Ending:
    limits = scope.log.start.agent.limits
    while (left := (limits.seconds or 0) - scope.log.clock.elapsed) > 0:
        if await within(max(left, 0.01), stop.wait()):
            return endings.stopped()
    return endings.limit_reached("time_limit", limits)


def _end(scope: Scope, outcome: Answer | Ending, advice_for: Callable[[Ending], str]) -> End:
    escalation.compare_cost(scope)
    spent = Spent.in_log(scope.log.events)
    end = End(reason="answered", answer=None, steps=spent.steps, tokens=spent.tokens, cost_usd=spent.cost_usd)
    if isinstance(outcome, Answer):
        end.answer, end.output = outcome
        end.unsourced = unsourced.in_answer(outcome.text, scope.log.events, outcome.output)
    else:
        end.reason, end.why, end.advice, end.setting = outcome.reason, outcome.why, advice_for(outcome), outcome.setting
        end.found = endings.found_so_far(scope.log.events)
        end.not_accepted = outcome.work if isinstance(outcome, Rejected) else None
    return scope.log.add(end)
