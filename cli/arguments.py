"""Turning what was typed on the command line into text, a model and an agent."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from cli.paths import with_files, with_full_path
from cli.trace import printable
from engine.agents.references import with_models
from engine.agents.yaml_file import MAX_BYTES, read_agent
from engine.errors import UserError
from engine.records import SavedAgent
from engine.spec import AgentSpec
from engine.support.text import one_line
from engine.support.validation import checked
from engine.values.task import Task
from engine.workspace import Workspace


def typed(argument: str) -> str:
    """Under a locale that is not UTF-8, Python hands UTF-8 arguments over as escapes."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def model_named(argument: str | None) -> str | None:
    return argument and with_full_path(argument, Path.cwd())


def find_agent(
    workspace: Workspace, argument: str, take_files: bool = True, to_run: bool = True
) -> tuple[AgentSpec, SavedAgent | None]:
    """A file wins over a saved agent of the same name. It runs as written, so the person is told what that gives it."""
    name, file = typed(argument), Path(argument)
    if not os.path.exists(file) or file.is_dir():  # noqa: PTH110  Unlike Path.exists, it takes any text.
        try:
            return workspace.agents.find(name)
        except UserError:
            if file.suffix.lower() in (".yaml", ".yml", ".json"):
                raise UserError(f"There is no file at {name}. Check the path.") from None
            raise
    try:
        with file.open("rb") as opened:
            spec = read_agent(opened.read(MAX_BYTES + 1))
    except OSError as error:
        raise UserError(f"{name} cannot be read ({error.strerror}). Check its permissions.") from error
    taken = with_files(spec, file.parent, workspace.inventory) if take_files else spec
    if to_run and (grants := workspace.transfer.review_agent(spec).grants):
        lines = [f"{name} runs as it is written, so it may:", *(f"  {grant.text}" for grant in grants)]
        print(printable("\n".join(lines)), file=sys.stderr)
    return with_models(taken, lambda model: with_full_path(model, file.parent)), None


def task_from(workspace: Workspace, text: str, inputs: Sequence[str], paths: Sequence[str]) -> Task:
    values: dict[str, str] = {}
    for name, sign, value in (typed(one).partition("=") for one in inputs):
        if not sign:
            raise UserError(f"--input takes NAME=VALUE, and “{one_line(name, 60)}” has no “=”.")
        values[name] = f"{values[name]};{value}" if name in values else value  # For an input that is a list.
    files = []
    for path in map(Path, paths):
        try:
            with path.open("rb") as content:
                files.append(workspace.inventory.attachments.keep(typed(path.name), content))
        except OSError as error:
            raise UserError(f"{typed(str(path))} cannot be read ({error.strerror}). Check the path.") from error
    return Task(text=typed(text), inputs=values, files=tuple(files))


def changed(spec: AgentSpec, model: str | None, strategy: str | None) -> AgentSpec:
    """The agent as --model and --strategy make it. Naming its own strategy keeps its options."""
    written = spec.written()
    if model:
        written["model"] = model_named(model)
    if strategy and strategy != spec.strategy.use:
        written["strategy"] = strategy
    return checked(AgentSpec, written, "The agent cannot be run")
