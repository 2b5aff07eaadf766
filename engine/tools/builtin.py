"""The tools that need the run itself: another agent, a question for the person, and notes."""

from pydantic import Field

from engine.spec import AgentSpec
from engine.support.text import one_line
from engine.tool import Arguments, Tool, ToolKind

AGENT = "agent"
NO_RESPONSE = "The person gave no answer. Carry on with your best judgement."


class AgentTask(Arguments):
    task: str = Field(min_length=1, description="The whole task. The agent sees nothing else.")


class PersonQuestion(Arguments):
    question: str = Field(min_length=1, description="One short question.")


class Note(Arguments):
    text: str = Field(min_length=1, max_length=1000, description="What is done, or what was found.")


def _own(id: str, title: str, description: str, arguments: type[Arguments]) -> ToolKind:
    return ToolKind(id, title, description, lambda *_: Tool(description, arguments, function=lambda call: None))


ASK_PERSON = _own(
    "ask_person",
    "Ask me",
    "Asks the person who set the task. Use it when a detail is missing or unclear.",
    PersonQuestion,
)
NOTES = _own("notes", "Notes", "Saves a note of your progress. Notes are kept when old steps are forgotten.", Note)


def agent_tool(agent: AgentSpec) -> ToolKind:
    about = one_line(agent.description or agent.instructions, 300)
    return _own(AGENT, agent.name, f"Hands a task to another agent, and returns its answer. {about}".strip(), AgentTask)
