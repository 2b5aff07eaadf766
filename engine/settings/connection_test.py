"""Behind "Test connection": list a server's models, and take one through a whole tool call and its result."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from engine.errors import UserError
from engine.log.endings import Ending
from engine.models.base import CallResult, Model, request_body
from engine.models.errors import RetryableError
from engine.protocols import protocol_named
from engine.protocols.base import user
from engine.settings.model_directory import ModelDirectory
from engine.spec import ProtocolName
from engine.support.model_id import ModelId
from engine.support.text import count, paragraphs
from engine.values.event_parts import Completion, Json, ToolInfo

_PATIENCE_SECONDS = 180  # The server may have to load the model first.
_LONGEST_REPLY = 4_000
_INSTRUCTIONS = "Use the calculator tool for every sum."
_TASK, _RESULT = "Use the calculator tool to work out 4871 * 362.", "1763302"
_CALCULATOR = ToolInfo(
    name="calculator",
    title="Calculator",
    sent_as="calculator",
    description="Works out arithmetic.",
    parameters={"type": "object", "properties": {"expression": {"type": "string"}}, "required": ["expression"]},
)

_Got = Literal["no call", "call", "answer"]
"""How far a model got."""


async def refresh_models(directory: ModelDirectory, connection: str) -> dict[str, str]:
    from engine.models.transport import list_claude_models, list_models

    service = directory.service(connection)
    with _as_user_error():
        models = await (list_claude_models if connection == "anthropic" else list_models)(service)
    with directory.settings.changing() as preferences:
        preferences.listed_models[directory.listing_key(connection)] = models
    return models


async def check_connection(
    directory: ModelDirectory, connection: str, url: str | None = None, key: str = "", name: str | None = None
) -> str:
    """Says what it found. A new address and key are saved only once they have worked."""
    trial = ModelDirectory(directory.settings.trying(connection, url, key))
    if not trial.settings.is_set_up(connection):
        raise UserError(f"Enter {'an address or a key' if connection == 'openai' else 'a key'} first.")
    try:
        listed = await refresh_models(trial, connection)
    except UserError:
        if not name:  # Some servers list nothing, yet serve a model that is named.
            raise
        listed = {}
    name = name or (ModelId.parse(trial.default()).name if connection == "anthropic" else next(iter(listed), None))
    if name is None:
        raise UserError("The server answered, but has no models. Load one there, then test again.")
    model = await asyncio.to_thread(trial.connect, f"{connection}:{name}")
    with _as_user_error(f"The test of {model.label} failed. "):
        protocol, finding = await _choose_protocol(model)
    directory.settings.set_connection(connection, url, key)
    if connection != "anthropic":
        with directory.settings.changing() as preferences:
            preferences.protocols[trial.protocol_key(model.id)] = protocol
    return f"Connected. It lists {count(len(listed), 'model')}. {trial.label(model.id)} {finding}"


async def _choose_protocol(model: Model) -> tuple[ProtocolName, str]:
    """Some servers reject `tools`, some ignore them, and some fail only when a result comes back."""
    may_use_json = ModelId.parse(model.id).provider != "anthropic"
    try:
        got = await _round_trip(model, "native")
    except Ending as ending:
        if not (may_use_json and ending.setting in ("protocol", "model")):  # Others are about the key or the address.
            raise
        got = "no call"
    if got == "answer":
        return "native", "called a tool by itself, and answered from its result."
    if got == "call":
        return "native", "called a tool by itself and took its result, but did not answer from it."
    if not may_use_json:
        return "native", "answered, but did not call the tool."
    if await _round_trip(model, "json") == "answer":
        return "json", "can use tools only through JSON, so Loopglass will ask it for JSON."
    return (
        "json",
        "did not get through a tool call. Loopglass will ask it for JSON, but a stronger model may be needed.",
    )


async def _round_trip(model: Model, name: ProtocolName) -> _Got:
    protocol = protocol_named(name)
    setup = protocol.setup([_CALCULATOR])
    opening, messages = model.open(paragraphs(_INSTRUCTIONS, setup.guide), setup), [user(_TASK)]
    reply = await _ask(model, opening, messages)
    requested_calls = protocol.read(reply).requested_calls if reply.outcome == "done" else []
    if not requested_calls:
        return "no call"
    ids = [requested.id or f"call_1_{number}" for number, requested in enumerate(requested_calls, 1)]
    results = protocol.report(model, [CallResult(id, _RESULT, ok=True) for id in ids], protocol.reminder(_TASK))
    reply = await _ask(model, opening, [*messages, model.repeat(reply, ids), *results])
    return "answer" if _RESULT in re.sub(r"\D", "", protocol.read(reply).answer) else "call"


async def _ask(model: Model, opening: Json, messages: list[Json]) -> Completion:
    async with asyncio.timeout(_PATIENCE_SECONDS), model.turn():
        body = request_body(opening, messages, _LONGEST_REPLY)
        return (await model.complete(body, lambda kind, text: None)).content


@contextmanager
def _as_user_error(lead: str = "") -> Iterator[None]:
    try:
        yield
    except Ending as ending:
        raise UserError(f"{lead}{ending}") from None
    except RetryableError as retryable:
        raise UserError(f"{lead}{retryable.what} {retryable.advice}") from None
    except TimeoutError:
        raise UserError(f"{lead}No answer came within three minutes. Check the server, then try again.") from None
