"""Keeps tools away from this computer and its network, unless the owner has allowed the host."""

import asyncio
import ipaddress
import socket
from collections.abc import Sequence

import httpx2

from engine.tool import ToolError

_CARRY_IPV4 = [ipaddress.ip_network(network) for network in ("::/96", "::ffff:0:0/96", "64:ff9b::/96")]
_LOOKUP_SECONDS = 5


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[4][0]) for address in found))


def direct() -> httpx2.AsyncBaseTransport:
    # No connection is kept: it would be shared by all names with one address, whatever their certificates.
    return httpx2.AsyncHTTPTransport(limits=httpx2.Limits(max_keepalive_connections=0))


class Guarded(httpx2.AsyncBaseTransport):
    """Every hop passes through here. It connects to the very address that it checked, so DNS cannot switch it."""

    def __init__(self, allowed_hosts: Sequence[str]) -> None:
        self._allowed, self._inner = allowed_hosts, direct()

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        host = request.url.raw_host.decode()
        try:
            addresses = await asyncio.wait_for(resolve(host), _LOOKUP_SECONDS)
        except (OSError, UnicodeError) as error:
            raise httpx2.ConnectError("the name was not found") from error
        if not (is_allowed(request.url, self._allowed) or all(map(_is_public, addresses))):
            raise ToolError(
                f"{request.url.netloc.decode()} is on this computer or a private network, so it was not contacted. "
                "The owner can allow it in the Library, under Connections."
            )
        for address in addresses[:-1][:1]:  # The first may be IPv6, which many networks lack.
            try:
                return await self._send(request, address)
            except (httpx2.ConnectError, httpx2.ConnectTimeout):
                continue
        return await self._send(request, addresses[-1])

    async def aclose(self) -> None:
        await self._inner.aclose()

    async def _send(self, request: httpx2.Request, address: str) -> httpx2.Response:
        extensions = {**request.extensions, "sni_hostname": request.url.raw_host.decode()}
        url = request.url.copy_with(host=address)
        pinned = httpx2.Request(
            request.method, url, headers=request.headers, stream=request.stream, extensions=extensions
        )
        return await self._inner.handle_async_request(pinned)


def is_allowed(url: httpx2.URL, allowed_hosts: Sequence[str]) -> bool:
    host = f"[{url.host}]" if ":" in url.host else url.host
    return host in allowed_hosts or f"{host}:{url.port or (443 if url.scheme == 'https' else 80)}" in allowed_hosts


def _is_public(written: str) -> bool:
    address = ipaddress.ip_address(written)
    if isinstance(address, ipaddress.IPv6Address):
        if address.is_site_local or (address.is_reserved and not any(address in network for network in _CARRY_IPV4)):
            return False
        if any(address in network for network in _CARRY_IPV4):
            address = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF)
        else:
            address = address.sixtofour or address
    return address.is_global and not address.is_multicast
