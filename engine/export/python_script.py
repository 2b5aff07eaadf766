"""An agent as one Python script. The script holds the very files that run it here, so there is no copy to drift."""

import base64
import json
import re
import sys
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pprint import pformat
from typing import Any

from engine.agents.default_limits import fitting_limits
from engine.agents.references import with_models
from engine.agents.team import Team
from engine.errors import UserError
from engine.export import sources
from engine.inventory import snapshots
from engine.inventory.custom_tools import secrets_named
from engine.inventory.inventory import Inventory, file_choice
from engine.settings.model_directory import ModelDirectory
from engine.spec import AgentSpec, PinnedFile, ToolUse
from engine.strategies import STRATEGIES, options_of
from engine.support.model_id import HUMAN, ModelId
from engine.tools.builtin import AGENT
from engine.values.event_parts import AgentSnapshot, Json

_MOST_PACKED = 2_000_000
_MARK = "# ======== "
_SCRIPT = '''\
# /// script
# requires-python = ">=3.11"
# dependencies = {libraries}
# ///
"""An agent that was exported from Loopglass, and does not need it.

    pip install {pip}
    python this_file.py "Your task" [--yes] [--json]

The agent comes first, then its loop, its tools, and what they stand on. Each of those is a file of Loopglass's own,
under its name, and can be changed here.
"""

import re
import sys
import tempfile
from pathlib import Path

AGENT = {agent}

# Prices are dollars for a million tokens, as on the day of export. The cost limit counts with them.
MODELS = {models}

NOT_INCLUDED = {notes}

SETUP = {setup}


def main():
    """Lays the files below out in a temporary folder, and runs the agent from there."""
    script = Path(__file__).resolve()
    _, *parts = re.split(r"(?m)^{mark}(\\S+)\\n", script.read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name, text in zip(parts[::2], parts[1::2]):
            (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
            (path.parent / "__init__.py").touch()
            path.write_text(text, encoding="utf-8")
        sys.path.insert(0, folder)
        sys.stdout.reconfigure(errors="replace")
        from engine.export import standalone

        return standalone.main(AGENT, MODELS, SETUP, Path(folder), script.parent)


raise SystemExit(main())
'''


class Script:
    """Users' text enters it only as Python literals."""

    def __init__(self, team: Team, inventory: Inventory, models: ModelDirectory) -> None:
        self._inventory, self._directory = inventory, models
        self._models: dict[str, Json] = {}
        self._strategies: dict[str, str] = {}
        self._uses: list[ToolUse] = []
        self._notes: list[str] = []
        snapshot = snapshots.snapshot(
            team, inventory, supplies := inventory.supplies(), self._settled, models.default()
        )
        if snapshots.ready_agent(snapshot, inventory, supplies).needs_searching_model:
            self._exact(models.searcher(), team.agent)
        self._agent = self._written(snapshot)
        self._tools = self._tool_places()
        self._setup, self._packed = self._set_up(), dict(self._pack())
        self.not_included = list(dict.fromkeys(self._notes))

    def libraries(self) -> list[str]:
        return self._sources()[1]

    def _sources(self) -> tuple[dict[str, str], list[str]]:
        places = [
            *self._strategies.values(),
            *self._tools.values(),
            *(model["back_end"] for model in self._models.values()),
        ]
        child = ["engine.models.local.child"] * any("weights" in model for model in self._models.values())
        return sources.needed_by([*(place.partition(":")[0] for place in places), "engine.export.standalone", *child])

    def text(self) -> str:
        files, libraries = self._sources()
        values = {"agent": self._agent, "models": self._models, "notes": self.not_included, "setup": self._setup}
        literals = {name: _literal(value) for name, value in values.items()}
        head = _SCRIPT.format(libraries=json.dumps(libraries), pip=" ".join(libraries), mark=_MARK, **literals)
        return "\n\n".join([head, *(f"{_MARK}{path}\n{text}" for path, text in (files | self._packed).items())])

    def _settled(self, agent: AgentSpec) -> AgentSpec:
        limits = agent.limits.falling_back_on(fitting_limits(agent))
        return with_models(agent, lambda model: self._exact(model, agent)).model_copy(update={"limits": limits})

    def _exact(self, model: str, agent: AgentSpec) -> str:
        directory, provider = self._directory, ModelId.parse(model).provider
        if model == HUMAN:
            raise UserError("A script cannot have you as its model. Choose another model, then export it.")
        if missing := directory.missing_connection(model):
            raise UserError(missing)
        about: Json = {"label": directory.label(model), "protocol": directory.protocol(model, agent)}
        about["is_small"] = directory.is_small(model)
        if provider:
            searches, connection = ModelId.parse(model).searches, ModelId.parse(model).back_end
            claude = "engine.models.claude_search:SearchingClaude" if searches else "engine.models.claude:Claude"
            other = "lm_studio:LMStudio" if directory.is_lm_studio(model) else "openai_compatible:OpenAICompatible"
            about["back_end"] = claude if provider == "anthropic" else f"engine.models.{other}"
            about |= {"address": directory.settings.base_url(connection), "price": directory.price(model)}
            known, about["free"] = directory.settings.about(connection), directory.is_free(model)
            about |= {"key_variable": known.key_variable, "address_variable": known.url_variable}
            if directory.settings.key_source(connection) or not directory.is_free(model):
                self._notes.append(f"Your key. The script reads {known.key_variable}.")
            self._notes += [] if about["price"] else [f"A price for {about['label']}, so its cost is not limited."]
        else:
            about |= {"back_end": "engine.models.local.model:LocalModel", "weights": "", "free": True}
            with suppress(UserError):
                about |= {"weights": str((weights := directory.weights(model)).path), "label": weights.title}
            self._notes.append("The local model's weights. On another computer, set LOOPGLASS_GGUF to a .gguf file.")
        self._models[model] = about
        return model

    def _written(self, member: AgentSnapshot) -> Json:
        agent, uses = member.agent, member.resolved or []
        self._uses += uses
        self._strategies[agent.strategy.use] = _place_of(STRATEGIES[agent.strategy.use], "engine.strategies")
        self._notes += [
            f"Your typed results for {use.name or use.use}. The real tool runs." for use in uses if use.played
        ]
        written = {name: value for name, value in agent.written().items() if name not in ("format", "example_task")}
        written["strategy"] = {"use": agent.strategy.use, **options_of(agent.strategy).model_dump(mode="json")}
        written["tools"] = [use.changed(played=None).model_dump(mode="json") for use in uses]
        team = {name: self._written(other) for name, other in member.team.items()}
        return written | ({"team": team} if team else {})

    def _tool_places(self) -> dict[str, str]:
        """In the catalogue's order, which is that of the worked examples. A part's examples are with its set."""
        kinds, used = self._inventory.kinds, {use.use for use in self._uses} - {AGENT}
        used |= {"files"} if any(kinds[id].shelf == "part" for id in used) else set()
        return {id: _place_of(kind, "tool_library") for id, kind in kinds.items() if id in used}

    def _set_up(self) -> Json:
        connections, kinds = self._inventory.connections, self._inventory.kinds
        is_online = any(kinds[use.use].touches == "network" for use in self._uses if use.use != AGENT)
        left_behind = {"by_meaning", "meaning_declined"}
        services = connections.services.model_dump(exclude_defaults=True, exclude=left_behind) if is_online else {}
        named = {name for use in self._uses for name in secrets_named(use)}
        searches = connections.services.search == "brave" and "web_search" in self._tools
        secrets = {}
        for number, (name, secret) in enumerate(connections.secrets.items(), 1):
            if name in named or (
                searches and services.get("brave_url", "https://api.search.brave.com").startswith(secret.origin)
            ):
                variable = f"SECRET_{re.sub(r'[^A-Z0-9]+', '_', name.upper()).strip('_') or number}"
                secrets[name] = {"variable": variable, "origin": secret.origin}
                self._notes.append(f"The secret “{name}”. The script reads {variable}.")
        for program in filter(None, (use.options.get("program") for use in self._uses)):
            self._notes.append(f"The MCP server “{program}”. Put an mcp.json that names it beside the script.")
        if connections.services.by_meaning and "search_docs" in self._tools:
            self._notes.append("Search by meaning. The script searches by keyword.")
        if self._directory.settings.preferences.daily_cap is not None:
            self._notes.append("Your daily spending cap. The agent's own limits hold.")
        has_claude = any(ModelId.parse(model).searches for model in self._models)
        return {
            "strategies": self._strategies,
            "tools": self._tools,
            "services": services,
            "secrets": secrets,
            "has_claude": has_claude,
        }

    def _pack(self) -> Iterator[tuple[str, str]]:
        room = _MOST_PACKED
        pinned = (file for use in self._uses for file in file_choice(use).files if isinstance(file, PinnedFile))
        for file in {file.sha256: self._inventory.blobs.file(file) for file in pinned}.values():
            if (size := file.path.stat().st_size) > room:
                self._notes.append(f"The file “{file.name}”, which is too large. Put it beside the script.")
                continue
            room, packed = room - size, base64.b85encode(file.path.read_bytes()).decode()
            yield f"packed/{file.sha256}", "".join(f"#{packed[at : at + 115]}\n" for at in range(0, len(packed), 115))


def _place_of(entry: object, package: str) -> str:
    """The module and the name under which a catalogue's entry is defined."""
    modules = [(name, vars(module)) for name, module in list(sys.modules.items()) if name.startswith(f"{package}.")]
    places = [f"{module}:{name}" for module, names in modules for name, value in names.items() if value is entry]
    if not places:
        raise UserError(
            f"{getattr(entry, 'title', entry)} is not one of Loopglass's own files, so it cannot be exported."
        )
    return places[0]


def _literal(value: Any) -> str:
    """One entry a line, which reads better than what `pprint` does with nesting."""
    if not (isinstance(value, dict | list) and value) or len(repr(value)) < 90:
        return pformat(value, width=100, sort_dicts=False)
    lines = (
        [f"{k!r}: {_literal(v)}," for k, v in value.items()]
        if isinstance(value, dict)
        else [f"{_literal(v)}," for v in value]
    )
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return "\n".join([opening, textwrap.indent("\n".join(lines), "    "), closing])
