"""Lets the local model read an agent's instructions and tools while the person is still typing the task."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from engine.conversation import result_fields
from engine.conversation.role import Role
from engine.conversation.system_prompt import RequestSetup, opening_packet
from engine.errors import UserError
from engine.events import Start
from engine.guidance.first_look import NOTHING, short_documents
from engine.log.endings import Ending
from engine.models.errors import RetryableError
from engine.models.local.server import SERVER
from engine.run import ReadyAgent
from engine.settings.model_directory import ModelDirectory
from engine.strategies import find_strategy
from engine.support.model_id import ModelId


async def warm_up(prepare: Callable[[], tuple[Start, ReadyAgent]], directory: ModelDirectory) -> None:
    """llama.cpp keeps what it has read, so the run's first step has only the task left to read."""
    with suppress(UserError, Ending, RetryableError):  # The run itself will report whatever is wrong.
        start, ready_agent = await asyncio.to_thread(prepare)  # It may have files to index.
        agent, info = ready_agent.agent, start.models[str(ready_agent.agent.model)]
        model = await asyncio.to_thread(directory.connect, str(agent.model))  # This loads a remote model's client, too.
        if not ModelId.parse(str(agent.model)).is_local or SERVER.busy:
            return
        setup = RequestSetup.of(agent, Role(), model, info, ready_agent.toolbox)
        found = await short_documents(setup.toolbox) if setup.is_guided else NOTHING
        packet = opening_packet(agent, result_fields.wanted(agent.output), start.today, setup, found)
        async with model.turn():
            if find_strategy(agent.strategy).warms_up:
                await model.read_prefix(packet.prefix())
