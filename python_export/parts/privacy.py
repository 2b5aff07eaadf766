"""Once a run has read private text, it needs approval to contact an address that the model wrote."""

from collections.abc import Callable, Iterable
from typing import Any

from engine.support.web_addresses import addresses_in, comparable
from engine.tool import ToolError
from python_export.parts.filled_in import KNOWN_ADDRESSES
from python_export.parts.person import agrees

HAS_READ: set[str] = set()  # It holds "private" after the person's own text, and "internal" after their network's.


def private(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(**arguments: Any) -> Any:
        try:
            return function(**arguments)
        finally:
            HAS_READ.add("private")  # An error may hold private text too.

    return call


def trust_addresses_in(*texts: str) -> None:
    """For what a person wrote or the web gave. Such an address can carry nothing out."""
    KNOWN_ADDRESSES.update(*map(addresses_in, texts))


def check_addresses(addresses: Iterable[str], are_internal: bool = False) -> None:
    unknown = [address for address in addresses if comparable(address) not in KNOWN_ADDRESSES]
    is_at_risk = "private" in HAS_READ or ("internal" in HAS_READ and not are_internal)
    question = (
        "The agent has read private text, and wants to contact an address that it wrote itself. "
        "Whatever is in the address goes to that site. Allow it?"
    )
    if unknown and is_at_risk and not agrees(question, unknown):
        raise ToolError("The person did not allow this call, so it was not made.")
