"""An agent as one plain Python program: its prompt, tools and limits, then its loop, then what that stands on."""

import json
import re
from typing import Any

from engine.agents.default_limits import fitting_limits
from engine.agents.references import with_models
from engine.inventory import snapshots
from engine.inventory.custom_tools import secrets_named
from engine.records import SavedAgent
from engine.spec import AgentSpec
from engine.support.web_addresses import addresses_in
from engine.values.event_parts import AgentSnapshot, Json, members_of
from engine.workspace import Workspace
from python_export.agents import Agents
from python_export.draft import Draft
from python_export.linker import PARTS, Linker
from python_export.literals import Called, Name, assignment
from python_export.models import Models
from python_export.modules import Ref
from tool_library.web_search import BRAVE_SECRET

LOOP_ENDS_BY = 120
"""The line by which a reader has seen the whole loop."""

_HEAD = '''\
# /// script
# requires-python = ">=3.11"
# dependencies = {libraries}
# ///
"""An agent that was exported from Loopglass, and does not need it. NOT_INCLUDED, below, lists what it lacks.
To run it: pip install {pip}, then python this_file.py "Your task" [--yes] [--json]"""

from __future__ import annotations

'''
_ALWAYS_LEFT_OUT = "Help with a run that is stuck, too long for its model, or interrupted. The script just stops."
_TO_CHANGE = "# Change these freely. To add a tool, describe it in TOOLS, and write a function with its name below."
_OWN_NAMES = ("PROMPT", "TOOLS", "LIMITS", "AGENT", "NOT_INCLUDED", "WORK")


class Script:
    def __init__(self, workspace: Workspace, spec: AgentSpec, saved: SavedAgent | None = None) -> None:
        self._workspace, self._draft = workspace, (draft := Draft())
        self._models, inventory = Models(workspace.models, draft), workspace.inventory
        team, supplies = workspace.agents.team(spec, saved), inventory.supplies()
        snapshot = snapshots.snapshot(team, inventory, supplies, self._settled, workspace.models.default())
        ready, everyone = snapshots.ready_agent(snapshot, inventory, supplies), [snapshot, *members_of(snapshot.team)]
        self._uses = [use for member in everyone for use in member.resolved or []]
        self._agent = agent = ready.agent
        prefix = self._models.prefix(ready)
        self._top = {"PROMPT": prefix.prompt, "TOOLS": prefix.schemas, "LIMITS": agent.limits.model_dump()}
        loop = [draft.code("react"), draft.code("ask"), self._models.sender(str(agent.model))]
        guards = any(tool.reach.takes_addresses for tool in ready.all_tools)
        draft.values["AGENT"] = Agents(workspace, self._models, draft, guards).entry(snapshot, ready, is_first=True)
        self._call = self._main(guards, has_read_private=ready.secrecy == "private")
        self._linker = Linker(draft.wanted, [*_OWN_NAMES, *draft.values])
        self._filled_in = self._fill_in(everyone)
        if workspace.settings.preferences.daily_cap is not None:
            draft.notes.append("Your daily spending cap. The agent's own limits hold.")
        self.not_included = list(dict.fromkeys([*draft.notes, _ALWAYS_LEFT_OUT]))
        self.opening = self._opening(self._linker.take(ref for ref in draft.wanted if Name(ref.name) in loop))
        self._text = self._written()

    def libraries(self) -> list[str]:
        return self._linker.libraries()

    def text(self) -> str:
        return self._text

    def _settled(self, agent: AgentSpec) -> AgentSpec:
        limits = agent.limits.falling_back_on(fitting_limits(agent))
        return with_models(agent, self._models.checked).model_copy(update={"limits": limits})

    def _main(self, guards: bool, has_read_private: bool) -> list[str]:
        """The script's last lines."""
        draft, agent, lines = self._draft, self._agent, list[str]()
        documents = [name for name in draft.values if name.startswith("DOCUMENTS")]
        lines += [
            f'RUN.results.append(("The files", {name}))  # So that its figures have a source.' for name in documents
        ]
        if guards:
            lines.append(f"{draft.code('trust_addresses_in').text}(PROMPT, *sys.argv[1:])")
        if guards and (has_read_private or documents):
            lines.append(f'{draft.code("HAS_READ").text}.add("private")  # The first packet holds some of the files.')
        if agent.inputs or agent.output:
            fields = (
                [one.model_dump(mode="json", exclude_defaults=True) for one in part]
                for part in (agent.inputs, agent.output)
            )
            draft.values["WORK"] = draft.bound(draft.code("with_fields"), *fields, agent.strategy.use == "direct")
        return [*lines, f"sys.exit({draft.code('main').text}(AGENT{', WORK' * ('WORK' in draft.values)}))"]

    def _fill_in(self, everyone: list[AgentSnapshot]) -> Json:
        connections, notes = self._workspace.inventory.connections, self._draft.notes
        named = {name for use in self._uses for name in secrets_named(use)}
        if connections.services.search == "brave" and any(use.use == "web_search" for use in self._uses):
            named.add(BRAVE_SECRET)
        secrets = {}
        for number, (name, secret) in enumerate(connections.secrets.items(), 1):
            if name in named:
                variable = f"SECRET_{re.sub(r'[^A-Z0-9]+', '_', name.upper()).strip('_') or number}"
                secrets[name] = {"variable": variable, "origin": secret.origin}
                notes.append(f"The secret “{name}”. The script reads {variable}.")
        for program in filter(None, (use.options.get("program") for use in self._uses)):
            notes.append(f"The MCP server “{program}”. Put an mcp.json that names it beside the script.")
        if connections.services.by_meaning and any(use.use == "search_docs" for use in self._uses):
            notes.append("Search by meaning.")
        by_people = (
            f"{one.agent.instructions} {one.agent.memory.pinned} {one.agent.strategy.options}" for one in everyone
        )
        values = {
            "SERVICES": connections.services.model_dump(exclude={"by_meaning", "meaning_declined"}),
            "SECRETS": secrets,
            "KNOWN_ADDRESSES": Called(Name("set"), [sorted(addresses_in(" ".join(by_people)))]),
        }
        return {name: value for name, value in values.items() if self._linker.needs(name)}

    def _written(self) -> str:
        linker, draft = self._linker, self._draft

        def within(*places: str) -> list[Ref]:
            return [ref for place in places for ref in linker.refs if ref.module.startswith(place)]

        values: dict[str, Any] = {**self._filled_in, **draft.values, "NOT_INCLUDED": self.not_included}
        packed = "".join(f'    "{name}": """\n{text.decode()}""",\n' for name, text in draft.packed.items())
        sections = {
            "The strategy": linker.take(within(f"{PARTS}.strategies")),
            "The tools": linker.take(within(f"{PARTS}.tools", "tool_library")),
            "What the loop stands on": linker.take(within(f"{PARTS}.calls", PARTS, ""), gap="\n\n"),
            "The agent, put together": "\n".join(
                assignment(name, value, 1 if name.startswith(("EXAMPLES", "STYLE")) else 9)
                for name, value in values.items()
            ),
            "Its files, prepared and compressed": f"PACKED = {{\n{packed}}}" * linker.needs("PACKED"),
        }
        body = [f"# ---- {title}\n{code}" for title, code in sections.items() if code]
        ending = "\n    ".join(['if __name__ == "__main__":', *self._call])
        return "\n\n".join([self.opening, *body]) + f"\n\n{ending}\n"

    def _opening(self, loop: str) -> str:
        """A long prompt or many tools are folded less, so that the loop stays in view."""
        libraries, imports = self.libraries(), self._linker.imports()
        head = _HEAD.format(libraries=json.dumps(libraries), pip=" ".join(libraries))
        whole = [line.removeprefix("import ") for line in imports if line.startswith("import ")]
        joined = [f"import {', '.join(whole)}", *(line for line in imports if line.startswith("from "))]
        for lines, depths in [(imports, (9, 4)), *((joined, depths) for depths in ((9, 2), (9, 1), (0, 1), (0, 0)))]:
            top = (assignment(name, value, depths[name == "TOOLS"]) for name, value in self._top.items())
            text = "{}{}\n\n{}\n{}\n\n\n{}".format(head, "\n".join(lines), _TO_CHANGE, "\n".join(top), loop)
            if text.count("\n") < LOOP_ENDS_BY:
                break
        return text
