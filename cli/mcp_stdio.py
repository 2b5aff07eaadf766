"""`loopglass mcp`: agents as tools, on standard input and output."""

from argparse import Namespace

import anyio
from mcp.server.stdio import stdio_server

from cli.arguments import find_agent
from engine.workspace import Workspace
from tool_library import TOOLS
from ui.sharing.mcp_server import mcp_server


def serve(options: Namespace) -> int:
    space = Workspace(TOOLS)
    agents = [find_agent(space, name) for name in dict.fromkeys(options.agents)]
    for agent in agents:
        space.agents.checked_team(*agent)
    server = mcp_server(space, agents)

    async def talk() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(talk)
    return 0
