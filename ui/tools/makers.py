"""The ways to make a tool of one's own."""

from engine.inventory.inventory import Inventory

OPENAPI = "openapi"


def makers(inventory: Inventory) -> dict[str, tuple[str, str]]:
    """Each with its title, and what it makes."""
    found = {kind.id: (kind.title, kind.summary) for kind in inventory.allowed("own")}
    return found | (
        {OPENAPI: ("Import OpenAPI", "Makes a tool of each operation that you tick.")} if "http" in found else {}
    )
