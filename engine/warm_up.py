"""Lets the local model read an agent's instructions and tools while the person is still typing the task."""

import asyncio
from contextlib import suppress
from datetime import datetime

from engine.conversation import opening_packet
from engine.endings import Ending
from engine.errors import UserError
from engine.models.directory import ModelDirectory
from engine.models.failures import Hiccup
from engine.models.local.server import SERVER
from engine.protocols import PROTOCOLS
from engine.protocols.base import user
from engine.spec import AgentSpec
from engine.toolbox import Catalogue, Toolbox


async def warm_up(spec: AgentSpec, tools: Catalogue, directory: ModelDirectory) -> None:
    """llama.cpp keeps what it has read, so the run's first step has only the task left to read."""
    with suppress(UserError, Ending, Hiccup):  # The run itself will report whatever is wrong.
        model_id, info = directory.resolve(spec.model, spec)
        if not info.free or SERVER.busy:
            return
        model = await asyncio.to_thread(directory.connect, model_id)
        today = datetime.now().astimezone().date().isoformat()
        packet = opening_packet(
            spec.instructions, today, model, PROTOCOLS[info.protocol], Toolbox.build(spec.tools, tools)
        )
        packet.add("task", [user("?")])
        async with model.turn():
            await model.complete(packet.body(max_tokens=1), lambda kind, text: None)
