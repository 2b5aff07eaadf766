"""Having a model reword an agent's instructions or a tool's description, and telling it how a run went."""

from collections.abc import Sequence
from typing import Any, cast

from engine.assistants import bounds
from engine.assistants.job import Assistant, Job, Unusable
from engine.errors import UserError
from engine.events import Action, AnyEvent, End, Observation, Start
from engine.log import narration
from engine.spec import FieldSpec
from engine.support.text import bullets, one_line, paragraphs

_LONGEST_REQUEST, _CALLS_TOLD = 2_000, 4
_REVISER = Assistant(
    "Revising instructions",
    "You revise the instructions of an AI agent, as a person asks. Keep all that the request does not touch, word for "
    "word. Give the whole new instructions, addressed to the agent, and nothing about what you changed.",
    [FieldSpec(name="instructions")],
)
_REFLECTING = """\
An AI agent got some tasks wrong. Work out what it should do differently, from what was expected of it. \
Then write {what} Write general rules that will hold for other tasks too. Never write down one task's answer."""
_LESSON = FieldSpec(
    name="lesson", description="What the expected results have in common that the answers lack, in a sentence"
)
_WORKED_EXAMPLE = """\
Its instructions: Talk about the boat.
Task: The Petrel is 31 metres long. It answered: A fine ship. Expected: Large
Task: The Wren is 4 metres long. It answered: A dinghy. Expected: Small
{"lesson": "Each expected result is a size class, and the answers only describe the boat.", "instructions": "Give the \
boat's size class, and nothing else. Say Small for a short boat, and Large for a long one."}"""
_FOR_INSTRUCTIONS = Assistant(
    "Improving instructions",
    paragraphs(
        _REFLECTING.format(what="its new instructions, in full, as orders to it, keeping what was good in the old."),
        _WORKED_EXAMPLE,
    ),
    [_LESSON, FieldSpec(name="instructions")],
)
_FOR_A_TOOL = Assistant(
    "Improving a tool's description",
    _REFLECTING.format(what="one or two sentences to add to its tool's description, on when and how to use that tool."),
    [_LESSON, FieldSpec(name="sentences")],
)


def checked_request(request: str) -> str:
    if not 0 < len(request := request.strip()) <= _LONGEST_REQUEST:
        raise UserError(
            f"Say what should change, such as “Make it friendlier”, in up to {_LONGEST_REQUEST:,} characters."
        )
    return request


def revise(job: Job[Any], instructions: str, request: str) -> str:
    said = job.ask(_REVISER, f"The instructions:\n{instructions.strip() or '(none yet)'}\n\nThe request:\n{request}")
    return _checked(said["instructions"], instructions, f"{instructions} {request}")


def reflect(
    job: Job[Any], instructions: str, failures: Sequence[str], answers: Sequence[str], tried: Sequence[str] = ()
) -> str:
    """New instructions. `answers` are those that they may not give away, and `tried` did not help."""
    earlier = bullets("These were tried, and did not help:", (one_line(one, 300) for one in tried))
    said = job.ask(_FOR_INSTRUCTIONS, paragraphs(f"Its instructions:\n{instructions or '(none)'}", *failures, earlier))
    return _checked(said["instructions"], instructions, instructions, answers)


def reflect_on_tool(job: Job[Any], name: str, description: str, failures: Sequence[str], answers: Sequence[str]) -> str:
    """Sentences to add to its description."""
    said = job.ask(_FOR_A_TOOL, paragraphs(f"Its tool {name}: {one_line(description, 600)}", *failures))
    return _checked(said["sentences"], description, description, answers)


def account(events: Sequence[AnyEvent], expected: str) -> str:
    """One run, short enough for a small model to read several."""
    start, end = cast(Start, events[0]), cast(End, events[-1])
    actions = {event.path: event for event in events if isinstance(event, Action)}
    calls = [
        f"It called {action.tool}({one_line(narration.arguments(action), 200)}): {one_line(seen.text, 200)}"
        for seen in events
        if isinstance(seen, Observation) and (action := actions[seen.path])
    ]
    outcome = f"It answered: {one_line(end.answer, 240)}" if end.answer else f"It gave no answer. {end.why}"
    lines = [f"Task: {one_line(start.asked, 400)}", *calls[-_CALLS_TOLD:], outcome, narration.result_fields(end)[:400]]
    return "\n".join([*filter(None, lines), f"Expected: {one_line(expected, 300)}"])


def _checked(new: str | None, old: str, own_words: str, answers: Sequence[str] = ()) -> str:
    if not new or new.split() == old.split():
        raise Unusable("The model proposed no change. Try other words, or a stronger model.")
    if bounds.pastes(old, new, answers):
        raise Unusable("The model's only proposal was to paste the answer in, which would help with no other task.")
    if bounds.adds_address(own_words, new):
        raise Unusable("The model's proposal named a web address that you did not, so it was not used.")
    return new
