"""What an agent, its model and a reply are."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from engine.support.text import paragraphs
from engine.tool import Json


@dataclass
class Call:
    id: str
    tool: str
    args: Any
    result: str = ""
    ok: bool = False


@dataclass
class Reply:
    message: Json
    thought: str
    text: str
    calls: list[Call]
    report: Callable[[list[Call]], list[Json]]  # Gives the messages that tell the model what its calls gave.
    stop_reason: str
    tokens: tuple[int, int]  # In, and out.


@dataclass(eq=False)
class Model:
    name: str
    send: "Callable[[Agent, list[Json], int], Reply]"
    address: str
    key_variable: str = ""
    address_variable: str = ""
    dollars_a_token: tuple[float, float] = (0, 0)  # In, and out, as on the day of export.
    reply_tokens: int = 4_000
    hidden_tokens: int = 200  # What the provider adds to a request.
    longest_result: int = 20_000
    options: Json = field(default_factory=dict)
    without_thoughts: Json | None = None  # The options for a role that is not to think.
    takes_examples: bool = False


@dataclass
class Agent:
    name: str
    prompt: str
    model: Model
    strategy: "Callable[[Agent, str], str]"
    tools: list[Json] = field(default_factory=list)
    functions: dict[str, Callable[..., Any]] = field(default_factory=dict)
    examples: list[Json] = field(default_factory=list)
    role: str = ""  # What a strategy adds to the prompt.
    guide: str = ""  # The format of a reply, and any schema that holds the model to it.
    schema: Json | None = None
    thinks: bool = True
    most_steps: int = 10_000

    @property
    def system(self) -> str:
        today = f"Today is {datetime.now().astimezone().date()}. Answer in the language of the task."
        return paragraphs(self.prompt, self.role, today, self.guide)


def told(agent: Agent, prompt: str, model: Model | None = None, **changes: Any) -> Agent:
    """The same agent, in another role."""
    model = model or agent.model
    if changes.get("thinks") is False and model.without_thoughts is not None:
        model = replace(model, options=model.without_thoughts)
    return replace(agent, role=paragraphs(agent.role, prompt), model=model, **changes)


def without_tools(agent: Agent) -> Agent:
    """It may still ask the person."""
    kept = [tool for tool in agent.tools if tool["name"] == "ask_person"]
    return replace(agent, tools=kept, examples=[])
