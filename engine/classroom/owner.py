"""What a class needs of the owner's workspace."""

from typing import Protocol

from engine.inventory.agents import Agents
from engine.inventory.inventory import Inventory
from engine.lessons.lessons import Lessons
from engine.runs.process_state import ProcessState
from engine.runs.runs import Runs
from engine.settings.model_directory import ModelDirectory
from engine.settings.settings import Settings


class Owner(Protocol):
    agents: Agents
    process_state: ProcessState
    inventory: Inventory
    lessons: Lessons
    models: ModelDirectory
    runs: Runs
    settings: Settings

    def of(self, member: str) -> "Owner": ...
