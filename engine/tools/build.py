"""Building an agent's toolbox: each tool set up, reworded, and given a name that every API accepts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.errors import UserError
from engine.spec import AgentSpec, FileChoice, ToolUse, Wording
from engine.support.validation import checked, choices_hint
from engine.tool import Example, Options, Supplies, Tool, ToolError, ToolKind
from engine.tools.arguments import schema_of
from engine.tools.builtin import AGENT, ASK_PERSON, NOTES, agent_tool
from engine.tools.toolbox import ReadyTool, Toolbox
from engine.values.event_parts import ToolInfo
from engine.values.reach import UNDECLARED

Catalogue = Mapping[str, ToolKind]
Supplied = tuple[ToolUse, Supplies]


def kind_of(use: ToolUse, catalogue: Catalogue) -> ToolKind:
    if use.use not in catalogue:
        raise UserError(f"There is no tool called “{use.use}”. {choices_hint(use.use, catalogue)}")
    return catalogue[use.use]


def options_of(use: ToolUse, kind: ToolKind) -> Options:
    own = {name: value for name, value in use.options.items() if not (kind.reader and name in FileChoice.model_fields)}
    return checked(kind.options, own, cannot_set_up(use))


def cannot_set_up(use: ToolUse) -> str:
    return f"The tool {use.name or use.use} cannot be set up"


def toolbox_of(
    agent: AgentSpec, uses: Sequence[Supplied], catalogue: Catalogue, team: Mapping[str, AgentSpec], bare: Supplies
) -> Toolbox:
    tools: list[ReadyTool] = []
    for entry, (use, supplies) in enumerate(uses):
        if use.use == AGENT:
            teammate = str(use.options["agent"])
            named = use.changed(name=use.name or team[teammate].name, agent=None)
            [tool] = build_tools(named, agent_tool(team[teammate]), supplies, tools)
            added = [replace(tool, is_own=True, teammate=teammate, teammate_name=team[teammate].name)]
        else:
            kind = kind_of(use, catalogue)
            if kind.files_of:
                shared = {file.name: file for other, its in uses if other.use == kind.files_of for file in its.files}
                supplies = replace(supplies, files=list(shared.values()))
            added = build_tools(use, kind, supplies, tools)
        for tool in added:
            tool.info.entry = entry
            tools.append(replace(tool, fault=use.fault, fault_once=bool(use.fault_once), played=bool(use.played)))
    examples = _examples(tools, catalogue)
    for kind, wanted in ((NOTES, agent.memory.notes), (ASK_PERSON, agent.ask_me)):
        if wanted:
            tools += [replace(tool, is_own=True) for tool in build_tools(ToolUse(use=kind.id), kind, bare, tools)]
    return Toolbox(tools, examples)


def build_tools(use: ToolUse, kind: ToolKind, supplies: Supplies, others: Sequence[ReadyTool] = ()) -> list[ReadyTool]:
    """The kind's main tool, then its companions. Checks are about the main one's results."""
    try:
        built = kind.build(options_of(use, kind), supplies)
    except ToolError as error:
        raise UserError(f"{cannot_set_up(use)}: {error}") from error
    tools: list[ReadyTool] = []
    for tool in [built] if isinstance(built, Tool) else built:
        wording = (use.companions or {}).get(tool.name, Wording()) if tools else use
        name = wording.name or tool.name or kind.id
        info = ToolInfo(
            name=name,
            title=wording.name or tool.title or kind.title,
            sent_as=_free_name(name, tool.name or kind.id, [*others, *tools]),
            description=wording.description or tool.description,
            parameters=schema_of(tool),
            files={} if tools else {file.name: file.sha256 for file in supplies.files},
        )
        asks = tool.changes_world if use.approval is None else use.approval
        checks = None if tools else use.checks
        reach = tool.reach or UNDECLARED[kind.touches]
        tools.append(
            ReadyTool(
                tool.name or kind.id,
                info,
                tool,
                tool.uses_model_search,
                needs_approval=asks,
                checks=checks,
                reach=reach,
            )
        )
    return tools


def _free_name(name: str, fallback: str, others: Sequence[ReadyTool]) -> str:
    taken = {"finish", *(tool.info.sent_as.lower() for tool in others)}  # "Finish" is how the text protocol answers.
    stem = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_")[:58] or fallback
    names = (stem if number == 1 else f"{stem}_{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name.lower() not in taken)


def _examples(tools: Sequence[ReadyTool], catalogue: Catalogue) -> list[Example]:
    # An example would teach the model a reworded tool's real purpose, and so hide the rewording.
    as_built = (tool for tool in tools if tool.info.description == tool.tool.description)
    sent_as = {tool.kind: tool.info.sent_as for tool in as_built if not tool.tool.is_empty}
    offered = [example for kind in catalogue.values() for example in kind.examples]
    offered += [example for tool in tools for example in tool.tool.examples if example not in offered]
    return [
        replace(example, steps=[replace(step, tool=sent_as[step.tool]) for step in example.steps])
        for example in offered
        if all(step.tool in sent_as for step in example.steps)
    ]
