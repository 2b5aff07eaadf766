"""ReAct with its parts taken out."""

from engine.tool import Json
from python_export.parts.agent import Agent, told, without_tools
from python_export.parts.loop import react


def direct(agent: Agent, task: str, *, prompts: Json) -> str:
    return react(told(without_tools(agent), prompts["direct"], thinks=False), task)


def reason_only(agent: Agent, task: str, *, prompts: Json) -> str:
    return react(told(without_tools(agent), prompts["reason"]), task)


def act_only(agent: Agent, task: str, *, prompts: Json) -> str:
    return react(told(agent, prompts["act"], thinks=False), task)
