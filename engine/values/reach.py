"""What a tool reads, and where its calls can go. `privacy.py` decides from this which calls need approval."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

_ADDRESS = re.compile(r"\s*([a-z][a-z0-9+.-]*://|[\w-]+(\.[\w-]+)+(:\d+)?[/?])\S", re.I)
_NAMES_A_PLACE = re.compile(r"(.*_)?(url|uri|host|hostname|domain|link|endpoint)s?", re.I)


@dataclass(frozen=True)
class Reach:
    """The default is a tool that reads nothing private, and contacts only hosts that the builder fixed."""

    private: Literal["nothing", "results", "description"] = "nothing"
    """Where the model first meets private text. With `description`, that is before any call."""
    addresses: Callable[[dict[str, Any]], list[str]] = lambda arguments: []
    """Those that a call with these arguments would contact, where the model chooses them."""
    is_internal: Callable[[str], bool] = lambda address: False
    """True for an address on the owner's own network."""
    links: Literal["none", "sources", "text"] = "none"
    """Which addresses in a result came from the web, and so may be followed. `text` includes the sources."""
    is_service: bool = False
    """It acts in a service of the person's own."""

    @property
    def takes_addresses(self) -> bool:
        """The model can choose where a call goes."""
        return self.addresses is not Reach.addresses


def address_arguments(arguments: Any) -> list[str]:
    """For a tool whose workings are unknown: every argument that looks like somewhere to go."""
    return list(_addresses(arguments, ""))


def _addresses(value: Any, name: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _addresses(item, key)
    elif isinstance(value, list):
        for item in value:
            yield from _addresses(item, name)
    elif isinstance(value, str) and (_ADDRESS.match(value) or ("." in value and _NAMES_A_PLACE.fullmatch(name))):
        yield value.strip()


UNDECLARED = {"nothing": Reach(), "files": Reach(private="results"), "network": Reach(addresses=address_arguments)}
"""For a tool that declares none, by what its kind touches."""
