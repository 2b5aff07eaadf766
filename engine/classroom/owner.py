"""What a class needs of the owner's workspace."""

from typing import Protocol

from engine.lessons.lessons import Lessons
from engine.library.agents import Agents
from engine.library.library import Library
from engine.runs.process_state import ProcessState
from engine.runs.runs import Runs
from engine.settings.model_directory import ModelDirectory
from engine.settings.settings import Settings


class Owner(Protocol):
    agents: Agents
    process_state: ProcessState
    library: Library
    lessons: Lessons
    models: ModelDirectory
    runs: Runs
    settings: Settings

    def of(self, member: str) -> "Owner": ...
