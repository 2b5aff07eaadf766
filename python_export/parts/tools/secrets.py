"""A script's secrets, which come from its environment."""

import os

from engine.tool import ToolError
from python_export.parts.filled_in import SECRETS


def secret_named(name: str) -> str:
    variable = SECRETS[name]["variable"] if name in SECRETS else "its variable"
    if not (value := os.environ.get(variable)):
        raise ToolError(f"The secret “{name}” is not set. The owner has to set {variable}.")
    return value
