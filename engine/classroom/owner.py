"""What a class needs of the owner's workspace."""

from typing import Protocol

from engine.lessons.lessons import Lessons
from engine.library.agents import Agents
from engine.library.library import Kit
from engine.runs.process_state import Commons
from engine.runs.runs import Runs
from engine.settings.model_directory import ModelDirectory
from engine.settings.settings import Settings


class Owner(Protocol):
    agents: Agents
    commons: Commons
    kit: Kit
    lessons: Lessons
    models: ModelDirectory
    runs: Runs
    settings: Settings

    def of(self, member: str) -> "Owner": ...
