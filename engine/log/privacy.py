"""Keeping private text in. Once a run has read any, it needs approval to contact an address that the model wrote.

All of it is read from the log, so it holds across sub-agents, resumes and forks.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, cast

from engine.events import Action, AnyEvent, Change, Observation, Response, Start
from engine.support.web_addresses import addresses_in, comparable
from engine.values.event_parts import Json, Secrecy
from engine.values.reach import Reach

_ORDER: list[Secrecy] = ["public", "internal", "private"]


def label(observation: Observation, reach: Reach, args: Json) -> None:
    """Record how private a result is, and which addresses it brought from the web."""
    urls = [source.url for source in observation.sources if source.url]
    if reach.private != "nothing":
        observation.secrecy = "private"
    else:
        observation.secrecy = "internal" if any(map(reach.is_internal, urls)) else "public"
    if observation.ok and urls and reach.links != "none":
        in_text = addresses_in(observation.text) if reach.links == "text" else ()
        observation.links = sorted({*map(comparable, [*urls, *reach.addresses(args)]), *in_text})


def addresses_to_approve(events: Sequence[AnyEvent], action: Action, reach: Reach, args: Json) -> list[str]:
    """Only what was logged before the Action counts, since the model wrote it with no more than that."""
    if not (addresses := reach.addresses(args)):
        return []
    before = events[: action.seq]
    level = secrecy(before)
    leaving = [one for one in addresses if level == "private" or (level == "internal" and not reach.is_internal(one))]
    known = known_addresses(before) if leaving else ()
    return [address for address in leaving if comparable(address) not in known]


def secrecy(events: Sequence[AnyEvent]) -> Secrecy:
    """Of all that the run has read. What an older log leaves unsaid counts as private."""
    start = cast(Start, events[0])
    may_have_read = start.earlier or any(tool.files for member in start.everyone() for tool in member.tools)
    results = (event.secrecy or "private" for event in events if isinstance(event, Observation))
    return _highest([start.secrecy or ("private" if may_have_read else "public"), *results])


def known_addresses(events: Iterable[AnyEvent]) -> set[str]:
    """Those that a person wrote or the web gave. A task that a model hands to a sub-agent is neither."""
    known: set[str] = set()
    for event in events:
        known.update(event.links if isinstance(event, Start | Observation) else ())
        known.update(*map(addresses_in, _written_by_people(event)))
    return known


def inherit(start: Start, parent: Sequence[AnyEvent]) -> None:
    """A follow-up has read what its parent had, and may follow the links that it is shown."""
    start.secrecy = _highest([start.secrecy or "public", secrecy(parent)])
    shown = addresses_in("\n".join(text for turn in start.earlier for text in (turn.answer, *turn.found)))
    start.links = sorted(shown & known_addresses(parent))


def _highest(levels: Iterable[Secrecy]) -> Secrecy:
    return max(levels, key=_ORDER.index)


def _written_by_people(event: AnyEvent) -> Iterator[str]:
    match event:
        case Start():
            yield from (event.task, *_texts(event.inputs), *(turn.task for turn in event.earlier))
            for agent in (member.agent for member in event.everyone()):
                yield from (agent.instructions, *agent.memory.pinned, *_texts(agent.strategy.options))
        case Change():
            yield from event.instructions.values()
        case Response() if not event.declined:
            yield event.text


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
