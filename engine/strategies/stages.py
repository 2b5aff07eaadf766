"""The options of a strategy that hands its work to other agents: in stages, or by routes."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import model_validator

from engine.spec import AgentSpec, Name, Strict, Text, Whole, setting

MOST_STAGES = 10


class Assignment(Strict):
    """A piece of the work, and who does it."""

    name: Name | None = setting(None, "Name")
    agent: Name | None = setting(None, "Done by", unset="This agent")
    """None is the agent that has the strategy, in a ReAct loop."""
    instructions: Text = setting("", "What to do there", "It is added to the instructions of whoever does the work.")

    @model_validator(mode="before")
    @classmethod
    def _from_bare_name(cls, value: Any) -> Any:
        return {"agent": value} if isinstance(value, str) else value


class TeamOptions(Strict):
    """The agents that these options name join the run's team, and the picture has a part for each assignment."""

    listed_as: ClassVar[str]
    """The field that holds the assignments."""

    @property
    def assignments(self) -> tuple[Assignment, ...]:
        listed: tuple[Assignment, ...] = getattr(self, self.listed_as)
        return listed


class Stage(Assignment):
    send_back_to: Whole | None = setting(
        None,
        "May send work back to",
        "Such a stage is a check. It judges the work before it, and its own words are not the answer.",
        ge=1,
    )
    """The number of an earlier stage."""
    times: Whole = setting(1, "At most this many times", ge=1, le=10)


class StagedOptions(TeamOptions):
    listed_as = "stages"
    stages: tuple[Stage, ...]

    @model_validator(mode="after")
    def _work_only_goes_back(self) -> Self:
        for number, stage in enumerate(self.stages, 1):
            if stage.send_back_to and stage.send_back_to >= number:
                raise ValueError(f"stage {number} can send work back only to an earlier stage")
        return self


def assignment_names(options: TeamOptions, agent: AgentSpec, team: Mapping[str, AgentSpec]) -> list[str]:
    return [one.name or (team[one.agent] if one.agent else agent).name for one in options.assignments]
