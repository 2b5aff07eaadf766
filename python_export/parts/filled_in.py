"""The values that the export writes for each script."""

from engine.tool import Json

LIMITS: Json
PACKED: dict[str, str]
KNOWN_ADDRESSES: set[str]
SERVICES: Json
SECRETS: dict[str, dict[str, str]]
