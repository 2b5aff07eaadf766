"""The tools that need only a few lines of their own."""

from datetime import datetime

from engine.tool import ToolError
from engine.tools.builtin import NO_RESPONSE
from python_export.parts.agent import Agent
from python_export.parts.person import typed_reply
from python_export.parts.run import Stop
from tool_library.dates.queries import answer as date_answer
from tool_library.lookup_table import rows_for


def dates(query: str) -> str:
    return date_answer(query, datetime.now().astimezone())


def lookup_table(rows: list[list[str]], /, **arguments: str) -> str:
    [asked] = arguments.values()
    return rows_for(asked, rows[0], rows[1:])[0]


def hand_to(agent: Agent, /, task: str) -> str:
    """Another agent does the task, with messages of its own. Only its answer comes back."""
    try:
        return agent.strategy(agent, task)
    except Stop as stop:
        if stop.reason not in ("stuck", "rejected"):
            raise
        raise ToolError(f"That agent gave no answer. {stop}") from None


def ask_person(question: str) -> str:
    return typed_reply("The agent asks:", question) or NO_RESPONSE


def notes(text: str) -> str:
    return "Noted."  # The note is among the messages already.


def has_no_files(message: str, /, **arguments: object) -> str:
    return message
