"""What would stop working without a secret."""

from collections.abc import Mapping, Sequence

from engine.agents.references import names_in, tools_in, with_teammates
from engine.inventory.custom_tools import CUSTOM, CustomTools, secrets_named
from engine.records import SavedAgent
from engine.spec import ToolUse


def users_of_secret(
    name: str, custom: CustomTools, agents: Sequence[SavedAgent], built_in: Mapping[str, str]
) -> tuple[list[str], list[str]]:
    """The names of the tools, and of the agents. `built_in` has the titles of the built-in tools that use it, by id."""
    saved = custom.using_secret(name)
    references = {reference.casefold() for tool in saved for reference in (tool.id, tool.name)}

    def uses_it(use: ToolUse) -> bool:
        if use.use == CUSTOM:
            return str(use.options.get("tool")).casefold() in references
        return use.use in built_in or name in secrets_named(use)

    users = [agent for agent in agents if any(map(uses_it, tools_in(agent.spec)))]
    written_out = [use for agent in users for use in tools_in(agent.spec) if name in secrets_named(use)]
    for user in users:  # The list grows, to take in those that hand work to these.
        users += [agent for agent in agents if agent not in users and user.id in names_in(agent.spec, with_teammates)]
    tools = [*(tool.name for tool in saved), *(use.name or use.use for use in written_out), *built_in.values()]
    return list(dict.fromkeys(tools)), [agent.spec.name for agent in users]
