"""What the owner has decided for the class."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel, Field

from engine.spec import Limits, ModelName, Strict

Renewal = Literal["daily", "monthly"]


class Rules(Strict):
    models: tuple[ModelName, ...] | None = None
    """None is whichever model the owner's Studio opens with."""
    tools: tuple[str, ...] | None = None
    """None is every tool that stays off the network."""
    mcp_servers: tuple[str, ...] = ()
    """The owner's that members may use in tools of their own: names in `mcp.json`, and addresses."""
    highest: Limits = Limits(steps=100, tokens=500_000, cost_usd=0.5, seconds=3_600)
    member_budget: float | None = Field(default=1, ge=0)
    class_budget: float | None = Field(default=20, ge=0)
    renews: Renewal = "daily"
    calls_at_once: int = Field(default=64, ge=1, le=1_000)
    """For each connection, in each process. The local model always takes one."""
    file_megabytes: int = Field(default=50, ge=0)

    def allowed_models(self, owners_default: Callable[[], str]) -> list[str]:
        return [owners_default()] if self.models is None else list(self.models)


class Classroom(BaseModel, extra="allow"):
    code: str = ""
    key: str = ""
    """Goes with the code in a link. It is too long to guess, so a link works while typed codes are held up."""
    is_open: bool = True
    rules: Rules = Rules()
    is_showing: bool = False
    """While it is set, the class can follow whichever run the owner has in the Studio."""
    shown_run: str | None = None
