"""Going through an agent from a file: noting what it asks for, and taking out whatever has not been granted.

Names are looked up whenever an agent runs, so one that means nothing today is a request too.
"""

from collections.abc import Collection, Container
from contextlib import suppress
from functools import cached_property
from typing import Any

from engine.agents.examples import example_agents
from engine.agents.references import names_in, reading, with_teammates, without_teammates
from engine.errors import StorageError, UserError
from engine.export.grants import Grant, Review
from engine.inventory.agents import Agents
from engine.inventory.custom_tools import CUSTOM, secrets_named
from engine.inventory.inventory import Inventory, file_choice
from engine.spec import AgentSpec, PinnedFile, ToolUse
from engine.support.text import one_line
from engine.tool import Tool
from engine.tools.build import build_tools
from engine.tools.builtin import AGENT

_NO_TOOL = "Without this, the tool is left out."
_NO_FILES = "Without this, it cannot see what is there."


class Screening:
    def __init__(
        self,
        inventory: Inventory,
        agents: Agents,
        granted: Container[Grant] | None = None,
        own_collections: Collection[str] = (),
    ) -> None:
        """With no `granted` it takes nothing out, and so meets every request. `own_collections` came in the ZIP."""
        self._inventory, self._agents, self._granted, self._own = inventory, agents, granted, own_collections
        self.review = Review()

    def agent(self, spec: AgentSpec, carried: Collection[str] = ()) -> AgentSpec:
        """`carried` are the names of the agents that travel around it."""
        nearby = {name.casefold() for name in [*carried, *(other.name for other in spec.agents)]}
        named = [name for name in names_in(spec, with_teammates) if name.casefold() not in nearby]
        refused = {name for name in named if not self._allows_agent(name)}
        # The copy keeps the name from coming to mean an agent that the person saves later.
        examples = [one for one in example_agents() if one.name.casefold() in map(str.casefold, refused)]
        spec = without_teammates(spec, {name for name in refused if not _is_example(name)})
        others = [self.agent(other, nearby) for other in [*spec.agents, *examples]]
        tools = filter(None, map(self.tool, spec.tools))
        return spec.model_copy(update={"tools": tuple(tools), "agents": tuple(others)})

    def tool(self, use: ToolUse) -> ToolUse | None:
        """None if it is to be left out."""
        if use.use == AGENT:
            return use
        if use.use == CUSTOM:
            return self._saved_tool(use)
        return self._with_approval(self._with_secrets(self._with_files(use))) if self._allows_server(use) else None

    def _allows_agent(self, reference: str) -> bool:
        saved = self._agents.get(reference)
        with suppress(UserError):
            saved = saved or self._agents.find(reference)[1]
        if not saved and _is_example(reference):
            return False
        whose = f"your agent “{saved.spec.name}”" if saved else f"any agent of yours called “{reference}”"
        self.review.reaches.append(whose)
        return self._allows(f"Hand work to {whose}, with all that it can read and do.", "Without this, it is left out.")

    def allows_content(self, sha256: str) -> bool:
        """For a file that a log names by its hash. The name that the log gives it proves nothing."""
        if sha256 in self._samples:
            return True
        if name := self._collection_holding.get(sha256):
            return self._allows_collection(name)
        self.review.reads.append("files that did not come with it")
        return self._allows("Read the files that the run had, should the very same ones be here.", _NO_FILES)

    def names_saved_things(self, use: ToolUse) -> bool:
        choice = file_choice(use)
        return bool(
            use.use == CUSTOM or choice.collections or not all(map(self._inventory.collections.is_sample, choice.files))
        )

    def _allows(self, text: str, without: str) -> bool:
        if (grant := Grant(text, without)) not in self.review.grants:
            self.review.grants.append(grant)
        return self._granted is None or grant in self._granted

    # Tools and servers

    def _saved_tool(self, use: ToolUse) -> ToolUse | None:
        try:
            saved = self._inventory.custom.named_by(use)
        except StorageError:
            raise
        except UserError:
            name = one_line(str(use.options.get("tool")), 80)
            allowed = self._allows(f"Use any tool of yours called “{name}”.", _NO_TOOL)
            return self._unasked(use, f"“{name}”") if allowed and use.approval is False else use if allowed else None
        whole = self._inventory.custom.written_out(use).changed(name=saved.name)
        secrets = "".join(f", with your secret “{name}”" for name in secrets_named(whole))
        if not self._allows(f"Use your tool {self._described(whole)}{secrets}.", _NO_TOOL):
            return None
        tools = self._noted(whole)
        if use.approval is False and (saved.definition.approval or self._acts_outside(whole, tools)):
            return self._unasked(use, self._described(whole))
        return use

    def _allows_server(self, use: ToolUse) -> bool:
        if use.options.get("program") or (use.use == "mcp" and self._is_private(use)):
            return self._allows(f"Use {_place(use)}.", "Without this, its tools are left out.")
        return True

    def _with_secrets(self, use: ToolUse) -> ToolUse:
        without = "Without this, its calls carry no secret."
        refused = [
            name
            for name in secrets_named(use)
            if not self._allows(f"Send your secret “{one_line(name, 80)}” to {_place(use)}.", without)
        ]
        if not refused:
            return use
        more = use.options.get("more_secrets")
        kept = [one for one in more if _is_kept(one, refused)] if isinstance(more, list | tuple) else []
        main = {} if _is_kept(use.options, refused) else dict.fromkeys(["secret", "secret_as", "secret_field"])
        return use.changed(more_secrets=kept or None, **main)

    # Approval

    def _with_approval(self, use: ToolUse) -> ToolUse:
        tools = self._noted(use)
        if use.approval:
            return use
        asks = bool(tools) and all(tool.changes_world for tool in tools)
        is_inside = not asks and (self._is_private(use) or any(map(self._goes_inside, tools)))
        is_turned_off = use.approval is False and self._acts_outside(use, tools)
        if not (is_inside or is_turned_off or use.options.get("read_only")):
            return use
        inside = ", which can reach your own network," * is_inside
        if self._allows_unasked(f"{self._described(use)}{inside}"):
            return use
        return use.changed(read_only=None, approval=True if is_inside and use.use != "mcp" else None)

    def _unasked(self, use: ToolUse, described: str) -> ToolUse:
        return use if self._allows_unasked(described) else use.changed(approval=None)

    def _allows_unasked(self, described: str) -> bool:
        return self._allows(f"Use {described} without asking you.", "Without this, you are asked first.")

    def _acts_outside(self, use: ToolUse, tools: list[Tool]) -> bool:
        kind = self._inventory.kinds.get(use.use)
        return not kind or kind.touches == "network" or any(tool.changes_world for tool in tools)

    def _is_private(self, use: ToolUse) -> bool:
        """Whether its address is on the person's own network, allowed yet or not."""
        connections, host = self._inventory.connections, _host(use.options.get("url"))
        allowed = {_host(f"http://{one}") for one in connections.services.allowed_hosts}
        return bool(host and (host in allowed or connections.host_to_allow(str(use.options["url"]))))

    def _goes_inside(self, tool: Tool) -> bool:
        hosts = self._inventory.connections.services.allowed_hosts
        return any(tool.reach.is_internal(f"http://{host}/") for host in hosts) if tool.reach else False

    def _noted(self, use: ToolUse) -> list[Tool]:
        """Adds what it reaches and changes to the review. One that reads files is not built, which would index them."""
        kind, tools = self._inventory.kinds.get(use.use), []
        if kind and not kind.reader:
            with suppress(UserError):  # It cannot run either.
                tools = [one.tool for one in build_tools(use, kind, self._inventory.supplies())]
        if kind and kind.touches == "network":
            self.review.reaches.append(_place(use) or f"the web, with {kind.title}")
        if any(tool.changes_world for tool in tools) or use.options.get("read_only"):
            self.review.changes.append(f"things with {self._described(use)}")
        return tools

    def _described(self, use: ToolUse) -> str:
        """A file chooses its tools' names, so each comes with what it really does."""
        kind, options = self._inventory.kinds.get(use.use), use.options
        title = kind.title if kind else one_line(use.use, 80)
        if use.use == "mcp":
            title = f"“{one_line(str(options.get('tool')), 80)}” on {_place(use)}"
        elif _place(use):
            path = "".join(str(options.get("url")).partition("//")[2].partition("?")[0].partition("/")[1:])
            title = f"{one_line(str(options.get('method', 'GET')).upper(), 10)} {_place(use)}{one_line(path, 60)}"
        return f"“{use.name}” ({title})" if use.name else title

    # Files

    def _with_files(self, use: ToolUse) -> ToolUse:
        choice, kind = file_choice(use), self._inventory.kinds.get(use.use)
        has_samples = bool(kind and kind.reader and kind.reader.samples and "files" not in use.options)
        if not (choice.files or choice.collections):
            self.review.reads += ["the sample files"] * has_samples
            return use
        files = [self._honest(file) for file in choice.files if self._allows_file(file)]
        collections = [name for name in choice.collections if self._is_own(name) or self._allows_collection(name)]
        if (tuple(files), tuple(collections)) == (choice.files, choice.collections):
            return use
        written = [file if isinstance(file, str) else file.model_dump(exclude_defaults=True) for file in files]
        return reading(use, written, collections)

    def _allows_file(self, file: str | PinnedFile) -> bool:
        if self._inventory.collections.is_sample(file) or (
            isinstance(file, PinnedFile) and file.sha256 in self._samples
        ):
            self.review.reads.append("the sample files")
            return True
        if isinstance(file, PinnedFile):
            return self.allows_content(file.sha256)
        if "/" in file and self._is_own(file.partition("/")[0]):
            return True
        self.review.reads.append(yours := f"your file “{one_line(file, 400)}”")
        return self._allows(f"Read {yours}.", _NO_FILES)

    def _allows_collection(self, reference: str) -> bool:
        here = self._inventory.collections.get(reference)
        self.review.reads.append(yours := f"your collection “{here.name if here else one_line(reference, 80)}”")
        return self._allows(f"Read {yours}{'' if here else ', which does not exist yet'}.", _NO_FILES)

    def _is_own(self, collection: str) -> bool:
        self.review.reads += ["the files that come with it"] * (collection in self._own)
        return collection in self._own

    def _honest(self, file: str | PinnedFile) -> str | PinnedFile:
        """A run does not count a sample as private."""
        if isinstance(file, str) or file.sha256 in self._samples:
            return file
        return file.model_copy(update={"is_sample": False})

    @cached_property
    def _samples(self) -> set[str]:
        return {self._inventory.collections.pinned_one(name).sha256 for name in self._inventory.collections.samples()}

    @cached_property
    def _collection_holding(self) -> dict[str, str]:
        return {file.sha256: one.id for one in self._inventory.collections.all() for file in one.files}


def _is_example(name: str) -> bool:
    return any(example.name.casefold() == name.casefold() for example in example_agents())


def _is_kept(holder: Any, refused: list[str]) -> bool:
    return isinstance(holder, dict) and str(holder.get("secret")) not in refused


def _place(use: ToolUse) -> str:
    """Where a tool's calls go, if its settings say."""
    if program := use.options.get("program"):
        return f"your MCP server “{one_line(str(program), 200)}”"
    host = _host(use.options.get("url"), with_port=True)
    return f"the MCP server at {host}" if host and use.use == "mcp" else host


def _host(address: object, with_port: bool = False) -> str:
    """As the client that makes the call reads it, and in ASCII, so that it cannot pass for another."""
    if not address:
        return ""
    import httpx2

    try:
        url = httpx2.URL(str(address).strip())
    except (httpx2.InvalidURL, UnicodeError):
        return ""
    return (url.netloc if with_port else url.raw_host).decode()
