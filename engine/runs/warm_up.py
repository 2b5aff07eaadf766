"""Lets the local model read an agent's instructions and tools while the person is still typing the task."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from engine.conversation.role import Role
from engine.conversation.system_prompt import Manner, opening_packet
from engine.errors import UserError
from engine.events import Start
from engine.log.endings import Ending
from engine.models.errors import Hiccup
from engine.models.local.server import SERVER
from engine.protocols.base import user
from engine.run import Worker
from engine.settings.model_directory import ModelDirectory


async def warm_up(prepare: Callable[[], tuple[Start, Worker]], directory: ModelDirectory) -> None:
    """llama.cpp keeps what it has read, so the run's first step has only the task left to read."""
    with suppress(UserError, Ending, Hiccup):  # The run itself will report whatever is wrong.
        start, worker = await asyncio.to_thread(prepare)  # It may have files to index.
        agent, info = worker.agent, start.models[str(worker.agent.model)]
        model = await asyncio.to_thread(directory.connect, str(agent.model))  # This loads a remote model's client, too.
        if not str(agent.model).startswith("local") or SERVER.busy:
            return
        packet = opening_packet(agent, "", start.today, Manner.of(agent, Role(), model, info.protocol, worker.toolbox))
        packet.add("task", [user("?")])
        async with model.turn():
            if agent.strategy.use in ("react", "reflexion"):  # The others open with another packet.
                await model.complete(packet.body(max_tokens=1), lambda kind, text: None)
