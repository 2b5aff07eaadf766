"""Giving a prepared agent its task: the words, the inputs and the attachments."""

from engine.errors import BadTask
from engine.events import Start
from engine.inventory.inventory import Inventory
from engine.spec import MAX_TEXT, AgentSpec
from engine.strategies import find_strategy, options_of
from engine.support.model_id import ModelId
from engine.support.text import key_of, well_formed
from engine.values.fields import named, read_inputs
from engine.values.supplies import Progress, no_progress
from engine.values.task import Attachment, Task


def as_task(task: str | Task) -> Task:
    return Task(text=task) if isinstance(task, str) else task


def checked_task(agent: AgentSpec, task: Task) -> Task:
    """With its inputs as values of their types. No file is read."""
    if len(task.text) > MAX_TEXT:
        raise BadTask(f"The task has {len(task.text):,} characters, and the most is {MAX_TEXT:,}. Shorten it.")
    text, inputs = well_formed(task.text.strip()), read_inputs(agent.inputs, task.inputs)
    if not (text or inputs or task.files):
        raise BadTask("The task is empty. Type what you want the agent to do.")
    find_strategy(agent.strategy).check_task(options_of(agent.strategy), text)
    return Task(text=text, inputs=inputs, files=task.files)


def for_agent(agent: AgentSpec, task: Task) -> Task:
    """Where several agents share a task, each takes the inputs that it has."""
    return task.model_copy(update={"inputs": {name: v for name, v in task.inputs.items() if named(name, agent.inputs)}})


def following(agent: AgentSpec, task: Task, before: Start) -> Task:
    """A conversation keeps its inputs until they are given anew, and its attachments."""
    if not (task.text.strip() or task.files):
        raise BadTask("The task is empty. Type what you want the agent to do.")
    anew = {key_of(name) for name in task.inputs}
    kept = {name: v for name, v in before.inputs.items() if named(name, agent.inputs) and key_of(name) not in anew}
    return Task(text=task.text, inputs=kept | task.inputs, files=(*before.given.files, *task.files))


def with_task(start: Start, task: Task, inventory: Inventory, progress: Progress = no_progress) -> Start:
    task = checked_task(start.agent, task)
    start = start.model_copy(update={"task": task.text, "inputs": task.inputs}, deep=bool(task.files))
    if not task.files:
        return start
    kinds = {use.use for member in start.everyone() for use in member.resolved or ()}
    is_small = any(model.is_small for model in start.models.values())
    read = inventory.attachments.read(task.files, kinds, is_small, inventory.supplies(progress=progress))
    start.attachments, start.secrecy = [_as_seen(one, start) for one in read], "private"
    supplies = inventory.supplies([start], progress)
    for member in start.everyone() if supplies.attached else ():
        team = {name: other.agent for name, other in member.team.items()}
        member.tools = inventory.toolbox(member.agent, member.resolved or (), team, supplies).infos
    return start


def cannot_see(name: str, model: str) -> str:
    return (
        f"“{name}” is a picture or a scan, and {model} cannot see pictures. "
        "Choose a model that can, such as Claude, or attach a file that holds text."
    )


def _as_seen(attachment: Attachment, start: Start) -> Attachment:
    blind = [info.label for id, info in start.models.items() if not (info.sees or ModelId.parse(id).searches)]
    if not (blind and attachment.pictures):
        return attachment
    if not (attachment.text or attachment.tool):
        raise BadTask(cannot_see(attachment.file.name, blind[0]))
    note = f"Some pages of “{attachment.file.name}” are scans. {blind[0]} cannot see pictures, so they are left out."
    return attachment.model_copy(update={"pictures": [], "note": note})
