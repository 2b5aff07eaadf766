"""Stages: the options of a strategy that hands its work from one agent to the next."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import model_validator

from engine.spec import AgentSpec, Name, Strict, Text, Whole
from engine.strategies.base import setting

MOST_STAGES = 10


class Stage(Strict):
    agent: Name | None = None
    """None is the agent that has the stages, in a ReAct loop."""
    name: Name | None = None
    instructions: Text = ""
    send_back_to: Whole | None = setting(None, "May send work back to", ge=1)
    """The number of an earlier stage."""
    times: Whole = setting(1, "At most this many times", ge=1, le=10)

    @model_validator(mode="before")
    @classmethod
    def _from_bare_name(cls, value: Any) -> Any:
        return {"agent": value} if isinstance(value, str) else value


class StagedOptions(Strict):
    """Options that extend these get the form for stages, and the agents that they name join the run's team."""

    stages: tuple[Stage, ...]

    @model_validator(mode="after")
    def _work_only_goes_back(self) -> Self:
        for number, stage in enumerate(self.stages, 1):
            if stage.send_back_to and stage.send_back_to >= number:
                raise ValueError(f"stage {number} can send work back only to an earlier stage")
        return self


def stage_names(options: StagedOptions, agent: AgentSpec, team: Mapping[str, AgentSpec]) -> list[str]:
    return [stage.name or (team[stage.agent] if stage.agent else agent).name for stage in options.stages]
