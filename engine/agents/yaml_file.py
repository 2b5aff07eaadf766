"""Agents as YAML (and so JSON) files."""

import difflib

from engine.errors import UserError
from engine.spec import FORMAT, AgentSpec
from engine.support.safe_yaml import read_yaml, write_yaml
from engine.support.validation import checked

MAX_BYTES = 1_000_000


def read_agent(content: bytes) -> AgentSpec:
    if len(content) > MAX_BYTES:
        raise UserError("This file is over 1 MB, far more than an agent needs. Check that it is the right one.")
    settings = read_yaml(content)
    if not isinstance(settings, dict):
        raise UserError("This is not an agent file. It should hold settings, starting with “name: My agent”.")
    version = settings.get("format")
    if isinstance(version, int) and version > FORMAT:
        raise UserError(
            f"This agent is in format {version}, and this Loopglass reads format {FORMAT}. Update Loopglass."
        )
    given = {key: value for key, value in settings.items() if value is not None}
    return checked(AgentSpec, given, "The agent file cannot be used")


def write_agent(agent: AgentSpec) -> str:
    return write_yaml(agent.written())


def difference(old: AgentSpec, new: AgentSpec) -> str:
    lines = difflib.unified_diff(write_agent(old).splitlines(), write_agent(new).splitlines(), lineterm="")
    return "\n".join("…" if line.startswith("@@") else line for line in list(lines)[3:])
