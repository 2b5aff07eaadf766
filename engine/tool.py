"""What a tool is. A file in `tool_library` needs nothing else from the engine."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, model_validator

from engine.support.text import count as count
from engine.support.text import key_of as key_of
from engine.support.text import one_line as one_line
from engine.support.text import sentences as sentences
from engine.support.text import well_formed as well_formed
from engine.values.reach import Reach as Reach
from engine.values.reach import address_arguments as address_arguments
from engine.values.supplies import Folder as Folder
from engine.values.supplies import Program as Program
from engine.values.supplies import Progress as Progress
from engine.values.supplies import StoredFile as StoredFile
from engine.values.supplies import Supplies as Supplies
from engine.values.supplies import ToolAccess as ToolAccess
from engine.values.supplies import no_progress as no_progress

Json = dict[str, Any]
TOOL_FAILED = "The tool failed: "
LONGEST_WHOLE = 8_000
"""The most that a tool's `whole` call may give, in bytes of UTF-8. That is some 2,000 tokens in any language."""


class ToolError(Exception):
    """The tool cannot do what was asked. The model reads the message, so it should say what to try instead."""


class Options(BaseModel):
    """A tool's settings in the agent file."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)


class Arguments(BaseModel):
    """What the model fills in. The first field is the one that `Tool[text]` sets."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)


class Source(BaseModel):
    """Where a result came from: some passages of a file, a table in one, or a web page."""

    title: str
    url: str = ""
    file: str = ""
    sha256: str = ""
    page: int | None = None
    passages: tuple[int, int] | None = None
    """The numbers of the first and the last."""
    table: str = ""
    settings: Json = {}
    """The corrections that the file was read with."""

    @model_validator(mode="before")
    @classmethod
    def _from_bare_title(cls, value: Any) -> Any:
        return {"title": value} if isinstance(value, str) else value


class Table(BaseModel):
    columns: list[str]
    rows: list[list[str | int | float | None]]
    note: str = ""


class Series(BaseModel):
    name: str
    values: list[int | float | None]


class Chart(BaseModel):
    shape: Literal["bars", "line", "pie"]
    title: str
    labels: list[str]
    series: list[Series]


@dataclass(frozen=True)
class Result:
    """For a tool that has more to give than text. Any other value is shown as it is, or as JSON."""

    text: str
    sources: Sequence[Source] = ()
    table: Table | None = None
    wrote: Mapping[str, str] = field(default_factory=dict)
    """The SHA-256 of each file that the call put in the run's folder."""
    is_empty: bool = False
    """True when `text` only says that there was nothing."""
    chart: Chart | None = None
    """It is shown with the answer."""


@dataclass(frozen=True)
class ExampleStep:
    thought: str
    tool: str
    argument: str | Json
    """Text is the value of the tool's main argument."""
    result: str


@dataclass(frozen=True)
class Example:
    """A worked task that shows a small model how to use tools. It is sent if the agent has all of them."""

    task: str
    steps: Sequence[ExampleStep]
    last_thought: str
    answer: str
    given: str = ""
    """What stands before the task, as a document would."""
    asked: str = ""
    known: str = ""
    """For a guided model's thought: the task in other words, and the facts that it needs of what was given."""
    is_found: bool = True
    """False when the answer is that the files do not say."""


@dataclass(frozen=True)
class Tool:
    description: str
    arguments: type[Arguments] | Json
    """With a JSON schema in place of a class, `function` gets a dictionary."""
    function: Callable[[Any], Any]
    """Takes the checked arguments. A plain function runs on a thread, an async one on the engine's loop."""
    seconds: float = 30
    name: str = ""
    title: str = ""
    """These two are for a tool that comes along with its kind's main one."""
    changes_world: bool = False
    """Such a call needs approval by default, and is never repeated without asking."""
    uses_model_search: bool = False
    """The run has a model's own web search do the work, as a step within its limits."""
    examples: Sequence[Example] = ()
    """For what only some settings give. They follow those of its kind."""
    is_empty: bool = False
    """It has nothing to look in, so no example teaches it."""
    reach: Reach | None = None
    """Without one, it is judged by what its kind touches."""
    first_look: Callable[[str], Json | None] | None = None
    """Gives the arguments of a call that is worth making on a task before a small model's first step, if one is."""
    whole: Json | None = None
    """The arguments of a call that gives all that it holds, where that is short. It takes the first look's place."""
    contents: str = ""
    """What its files hold, put briefly. For a small model it takes the place of the description's later lines."""
    hint: Callable[[str], str] | None = None
    """Gives a line that helps a small model to use it on a task, or nothing."""
    computes: bool = False
    """Its result is only as good as the figures that it is given, so a small model has to have a source for them."""


@dataclass(frozen=True)
class Report:
    """What reading a file found."""

    summary: str
    notes: Sequence[str] = ()
    """Every guess that was made, and everything that was left out."""


@dataclass(frozen=True)
class Bitmap:
    title: str
    content: bytes
    media_type: str
    width: int
    height: int


@dataclass(frozen=True)
class Contents:
    """What a model can be given of a file that is attached to its task."""

    text: str = ""
    pictures: Sequence[Bitmap] = ()


def _not_attachable(file: StoredFile, supplies: Supplies) -> Contents:
    raise ToolError(f"“{file.name}” cannot be attached to a task. Add it to the agent's files instead.")


@dataclass(frozen=True)
class Reader:
    """Makes a kind of tool take `files` and `collections`."""

    prepare: Callable[[StoredFile, Supplies], Report]
    """Reads an upload ahead of its use. Raises `ToolError` for one that cannot be read."""
    suffixes: Sequence[str] = ()
    """None at all stands for every file."""
    samples: Sequence[str] = ()
    """The bundled files that it gets when it is given none."""
    attach: Callable[[StoredFile, Supplies], Contents] = _not_attachable
    is_tabular: bool = False
    """An attachment of its kind goes to the tool however short it is, so that it can be queried."""

    def takes(self, name: str) -> bool:
        return not self.suffixes or PurePosixPath(name).suffix.lower() in self.suffixes


@dataclass(frozen=True)
class ToolKind:
    """An entry in the catalogue."""

    id: str
    title: str
    summary: str
    """For people. The model gets the tool's `description`."""
    build: Callable[[Any, Supplies], Tool | Sequence[Tool]]
    """Of several tools, the first is the main one."""
    options: type[Options] = Options
    examples: Sequence[Example] = ()
    touches: Literal["nothing", "files", "network"] = "nothing"
    reader: Reader | None = None
    files_of: str = ""
    """Another kind. This one reads the files that the agent has given to that."""
    shelf: Literal["built_in", "own", "part"] = "built_in"
    """People make their own tools from an `own` kind. A `part` is one tool of a built-in set, for agent files."""
