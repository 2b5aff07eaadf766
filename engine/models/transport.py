"""Plain HTTP to a model server, and the lists of models that servers give."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import httpx2

from engine.models.errors import Endpoint
from engine.models.traits import plain_name
from engine.support.loopback import on_this_computer
from engine.values.event_parts import Json

_NOT_FOR_CHAT = re.compile(
    r"embed|whisper|tts|dall-e|moderation|transcribe|realtime|image|audio|babbage|davinci|^models/(aqa|veo|lyria)"
)


async def list_models(service: Endpoint) -> dict[str, str]:
    with explained(service):
        names = sorted(str(model["id"]) for model in await _listing(service, "models", headers(service)))
    return {name: plain_name(name) for name in names if not _NOT_FOR_CHAT.search(name)}


async def list_claude_models(service: Endpoint) -> dict[str, str]:
    """The display name of each, newest first. Asked for here, so that an idle Studio need not load the SDK (50 MB)."""
    sent = {"x-api-key": service.key, "anthropic-version": "2023-06-01"}
    with explained(service):
        listed = await _listing(service, "v1/models?limit=1000", sent)
        return {m["id"]: m.get("display_name") or m["id"] for m in listed if m.get("lifecycle") != "retired"}


async def _listing(service: Endpoint, path: str, sent: dict[str, str]) -> list[Json]:
    response = await client(service).get(f"{service.url}/{path}", headers=sent, timeout=10)
    if not response.is_success:
        raise service.failure(response.status_code, await error_in(response), "", response.headers)
    return response.json()["data"] or []


def client(service: Endpoint) -> httpx2.AsyncClient:
    return _shared_client(use_proxy=not on_this_computer(service.url))


@cache
def _shared_client(use_proxy: bool) -> httpx2.AsyncClient:
    # A slow computer can read a long prompt for minutes before it writes a word.
    timeout = httpx2.Timeout(600, connect=5)
    return httpx2.AsyncClient(timeout=timeout, trust_env=use_proxy, limits=httpx2.Limits(max_connections=None))


def headers(service: Endpoint) -> dict[str, str]:
    return {"Authorization": f"Bearer {service.key}"} if service.key else {}


async def error_in(response: httpx2.Response) -> object:
    await response.aread()
    try:
        return response.json()
    except (ValueError, RecursionError):
        return response.text


@contextmanager
def explained(service: Endpoint) -> Iterator[None]:
    try:
        yield
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError):
        raise service.unreachable() from None
    except httpx2.HTTPError:
        raise service.broke_off() from None
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
        raise service.not_understood() from None
