"""Making a run from a file safe to go on from. It still shows what happened.

Its `start` is what a fork runs, what the Studio opens and what a lesson tries live, so that is what is screened.
"""

import hashlib
import itertools
import re
from collections.abc import Sequence
from typing import cast

from engine.agents.references import names_in, with_teammates, without_teammates
from engine.agents.team import DEEPEST, MOST_AGENTS, name_apart
from engine.errors import UserError
from engine.events import Action, AnyEvent, Observation, Question, Response, Start
from engine.export.screening import Screening
from engine.runs.forks import Editable
from engine.spec import AgentSpec, ToolUse
from engine.tool import Source
from engine.tools.builtin import AGENT
from engine.values.event_parts import AgentSnapshot
from engine.values.task import Attachment

_APPROVAL = re.compile(r"(.*)/try-\d+", re.S)


def screened_run(events: Sequence[AnyEvent], screening: Screening) -> list[AnyEvent]:
    start = cast(Start, events[0])
    if len(start.everyone()) > MOST_AGENTS:
        raise UserError(f"The run file has over {MOST_AGENTS} agents, which no run can have. Export the run again.")
    top = AgentSnapshot(agent=start.agent, tools=start.tools, resolved=start.resolved, team=start.team)
    top = _screened(top, screening, 0)
    typed = _hashes_of_arguments(events)

    def readable(files: dict[str, str]) -> dict[str, str]:
        """The run's folder is filled from these."""
        return {name: sha256 for name, sha256 in files.items() if sha256 in typed or screening.allows_content(sha256)}

    def cited(source: Source) -> Source:
        """A published lesson lends the files that it cites."""
        is_allowed = not source.sha256 or source.sha256 in typed or screening.allows_content(source.sha256)
        return source if is_allowed else source.model_copy(update={"sha256": ""})

    def screened(event: AnyEvent) -> AnyEvent:
        if not isinstance(event, Observation):
            return event
        return event.model_copy(update={"wrote": readable(event.wrote), "sources": list(map(cited, event.sources))})

    def attached(one: Attachment) -> Attachment:
        """A fork would send its pictures, and hand its file to a tool."""
        pictures = [picture for picture in one.pictures if screening.allows_content(picture.sha256)]
        if pictures == one.pictures and screening.allows_content(one.file.sha256):
            return one
        file = one.file.model_copy(update={"sha256": "0" * 64})
        gone = [picture.model_copy(update={"sha256": file.sha256}) for picture in one.pictures]
        return one.model_copy(update={"file": file, "pictures": gone})

    withheld = {"inherited": readable(start.inherited), "attachments": list(map(attached, start.attachments))}
    start = start.model_copy(update={**dict(top), **withheld})
    return _without_open_approvals([start, *map(screened, events[1:])])


def _screened(member: AgentSnapshot, screening: Screening, depth: int) -> AgentSnapshot:
    if depth > DEEPEST:
        raise UserError(f"The run file's agents are nested over {DEEPEST} deep. Export the run again.")
    team = {key: _screened(other, screening, depth + 1) for key, other in member.team.items()}
    resolved = member.resolved if len(member.resolved or ()) == len(member.agent.tools) else None
    member = _with_its_team(member.model_copy(update={"team": team, "resolved": resolved}))
    agent = member.agent

    def screen(use: ToolUse) -> ToolUse | None:
        return None if use.use == AGENT and str(use.options.get("agent")) not in member.team else screening.tool(use)

    # The run holds its own copy of each custom tool and its own list of files, and needs none of the person's.
    as_run = member.resolved or agent.tools
    uses = [ran if screening.names_saved_things(use) else use for use, ran in zip(agent.tools, as_run, strict=True)]
    pairs = {entry: (screen(use), screen(ran)) for entry, (use, ran) in enumerate(zip(uses, as_run, strict=True))}
    kept = {entry: (use, ran) for entry, (use, ran) in pairs.items() if use and ran}
    places = {entry: place for place, entry in enumerate(kept)}
    strangers = set(names_in(agent, with_teammates)) - set(member.team)
    agent = screening.agent(without_teammates(agent, strangers).model_copy(update={"tools": ()}), member.team)
    tools = [
        info.model_copy(
            update={
                "entry": None if info.entry is None else places.get(info.entry),
                "files": {name: sha256 for name, sha256 in info.files.items() if screening.allows_content(sha256)},
            }
        )
        for info in member.tools
    ]
    return AgentSnapshot(
        agent=agent.model_copy(update={"tools": tuple(use for use, _ in kept.values())}),
        tools=tools,
        resolved=member.resolved and [ran for _, ran in kept.values()],
        team=member.team,
    )


def _with_its_team(member: AgentSnapshot) -> AgentSnapshot:
    """Its agent carries the copies that the run holds, so that no name in it means one of the person's agents."""
    carried: dict[str, AgentSpec] = {}
    for key, other in member.team.items():
        name = name_apart(other.agent.name, [member.agent, *carried.values()])
        carried[key] = other.agent.model_copy(update={"name": name})
    names = {key: agent.name for key, agent in carried.items()}

    def renamed(use: ToolUse) -> ToolUse:
        key = str(use.options.get("agent"))
        return use.changed(agent=names.get(key, key)) if use.use == AGENT else use

    agent = with_teammates(member.agent, lambda key: names.get(key, key))
    return AgentSnapshot(
        agent=agent.model_copy(update={"agents": tuple(carried.values())}),
        tools=member.tools,
        resolved=member.resolved and list(map(renamed, member.resolved)),
        team={names[key]: other for key, other in member.team.items()},
    )


def _hashes_of_arguments(events: Sequence[AnyEvent]) -> set[str]:
    """A file that the run wrote from these holds nothing that the log does not."""
    values = (value for e in events if isinstance(e, Action | Response) for value in (e.args or {}).values())
    return {hashlib.sha256(text.encode(errors="replace")).hexdigest() for text in values if isinstance(text, str)}


def _without_open_approvals(events: list[AnyEvent]) -> list[AnyEvent]:
    """A fork that starts between an approval and its call's result would make the call on the file's word.

    Such an approval is moved to a path where no run looks for one.
    """
    open_paths, result_next = set(), None
    for event in reversed(events):
        if isinstance(event, Editable):
            result_next = event.path if isinstance(event, Observation) else None
        elif isinstance(event, Response) and (call := _APPROVAL.fullmatch(event.path)) and call[1] != result_next:
            open_paths.add(event.path)
    taken = {event.path for event in events}
    marks = (f"-imported-{number}" for number in itertools.count(1))
    mark = next(mark for mark in marks if taken.isdisjoint(path + mark for path in open_paths))
    return [
        e.model_copy(update={"path": e.path + mark})
        if isinstance(e, Question | Response) and e.path in open_paths
        else e
        for e in events
    ]
