"""What an agent is given to do, and the files that are attached to it."""

import math
from typing import Any

from pydantic import BaseModel, Field

from engine.spec import PinnedFile
from engine.support.text import count

_PIXELS_A_TOKEN = 750  # Claude's rate. The provider's own count replaces the estimate with its first reply.


class Task(BaseModel, frozen=True):
    text: str = ""
    inputs: dict[str, Any] = {}
    """As they were given. They are checked when the run is prepared."""
    files: tuple[PinnedFile, ...] = ()


class Picture(BaseModel):
    """An attached picture or scanned page, at the size at which it is sent."""

    title: str
    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")
    media_type: str
    width: int
    height: int

    @property
    def tokens(self) -> int:
        return math.ceil(self.width * self.height / _PIXELS_A_TOKEN)

    @property
    def caption(self) -> str:
        return f"[Picture: {self.title}, {self.width} × {self.height}, about {count(self.tokens, 'token')}]"


class Attachment(BaseModel):
    file: PinnedFile
    text: str = ""
    """All of it, where it goes with the task."""
    tool: str = ""
    """The kind of tool that is given it instead."""
    pictures: list[Picture] = []
    note: str = ""
    """What the model is not given."""

    @property
    def told(self) -> str:
        heading = f"Attached file “{self.file.name}”"
        if self.text:
            return f"{heading}:\n{self.text}"
        return f"{heading}: {'it is among the files that your tools read' if self.tool else 'see the picture'}."
