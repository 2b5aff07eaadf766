"""The ready-made talk: slides, each of which may be followed by a recording."""

from functools import cache

from pydantic import Field

from engine.lessons.positions import Moment
from engine.spec import Strict
from engine.support.folders import CONTENT
from engine.support.safe_yaml import read_yaml


class Slide(Strict):
    title: str
    text: str
    notes: str
    run: str | None = None
    cues: dict[Moment, str] = Field(default={})
    """The speaker's notes for moments in the run."""
    mistakes: dict[Moment, str] = Field(default={})
    """What the room is told where the agent is wrong."""


class Talk(Strict):
    title: str
    slides: tuple[Slide, ...]


@cache
def talk() -> Talk:
    return Talk.model_validate(read_yaml((CONTENT / "talk.yaml").read_bytes()))
