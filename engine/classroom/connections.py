"""The owner's connections as a member meets them: only the MCP servers that they were given."""

from collections.abc import Callable
from pathlib import Path

from engine.settings.connections import Connections
from engine.settings.settings import Settings
from engine.values.supplies import Program


class MemberConnections(Connections):
    def __init__(self, home: Path, settings: Settings, allows: Callable[[str], bool]) -> None:
        super().__init__(home, settings)
        self._allows = allows

    @property
    def programs(self) -> dict[str, Program]:
        return {name: program for name, program in super().programs.items() if self._allows(name)}
