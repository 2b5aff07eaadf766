"""The classic format from the ReAct paper: `Thought: …`, then `Action: Tool[input]`."""

from collections.abc import Sequence
from dataclasses import replace

from engine.events import Completion, Json, ToolInfo
from engine.models.base import CallResult, Model, Setup
from engine.protocols.base import Reading, assistant, list_tools, observations, paragraphs, split_thinking, user
from engine.protocols.text_parser import parse
from engine.tool import Example
from engine.toolbox import Toolbox

FORMAT = """\
To use a tool, write two lines and stop:
Thought: what I need next
Action: tool_name[input]
When you know the answer, write:
Thought: what I found
Answer: the answer"""

GUIDE = """\
You have these tools:
{tools}

{format}
After each Action you get an Observation with its result. Never write an Observation yourself."""

SEVERAL_ARGUMENTS = "For a tool with several arguments, the input is a JSON object."


class TextProtocol:
    def setup(self, tools: Sequence[ToolInfo]) -> Setup:
        guide = GUIDE.format(tools=list_tools(tools) or "(none)", format=FORMAT)
        if any(len(tool.parameters["properties"]) > 1 for tool in tools):
            guide += f"\n{SEVERAL_ARGUMENTS}"
        return Setup(guide=guide, stop=["\nObservation:"])

    def demonstrate(self, example: Example, toolbox: Toolbox) -> list[Json]:
        messages = [user(example.task)]
        for step in example.steps:
            messages.append(assistant(f"Thought: {step.thought}\nAction: {step.tool}[{step.argument}]"))
            messages.append(observations([CallResult("", step.result, ok=True)]))
        return [*messages, assistant(f"Thought: {example.last_thought}\nAnswer: {example.answer}")]

    def read(self, reply: Completion) -> Reading:
        thinking, text = split_thinking(reply.thinking, reply.text)
        reading = parse(text)
        if text and not (reading.wishes or reading.answer):
            thought = thinking if reading.thought == text else paragraphs(thinking, reading.thought)
            half_a_call = "[" in text
            return Reading(thought, answer=reading.thought or ("" if half_a_call else text), correction=FORMAT)
        return replace(reading, thought=paragraphs(thinking, reading.thought))

    def preview(self, thinking: str, text: str) -> tuple[str, str]:
        thinking, text = split_thinking(thinking, text)
        reading = parse(text)
        return paragraphs(thinking, reading.thought), reading.answer

    def report(self, model: Model, results: Sequence[CallResult], note: str) -> list[Json]:
        return [observations(results, note)]
