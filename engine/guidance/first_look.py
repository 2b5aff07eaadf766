"""The calls that are made before a small model's first step, and how it is shown their results.

Left to itself, such a model searches with poor words, or answers from memory.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.events import Action, Observation
from engine.support.text import paragraphs
from engine.tool import LONGEST_WHOLE
from engine.tools.toolbox import ReadyTool, Toolbox
from engine.values.event_parts import Json

READ_WHOLE = "The documents are short, so Loopglass fetches all of them (a search for *) and gives them to the model."
LOOKED_FIRST = "Before the model's first step, Loopglass looked in the files with the words of the task."
POINTED_OUT = "Loopglass pointed the model to the parts of the files that share words with the task."
_LONGEST_TASK = 1_000


@dataclass(frozen=True)
class Look:
    tool: ReadyTool
    args: Json
    is_whole: bool = False


def whole_look(toolbox: Toolbox) -> Look | None:
    """Of one tool at most, so that the packet stays short."""
    return next((Look(tool, tool.tool.whole, is_whole=True) for tool in _unattended(toolbox) if tool.tool.whole), None)


def looks_for(task: str, toolbox: Toolbox) -> list[Look]:
    """A tool may read its files to choose, so this belongs on a thread."""
    whole = whole_look(toolbox)
    others = (tool for tool in _unattended(toolbox) if not (whole and tool is whole.tool))
    chosen = ((tool, tool.tool.first_look(task[:_LONGEST_TASK])) for tool in others if tool.tool.first_look)
    return [*filter(None, [whole]), *(Look(tool, args) for tool, args in chosen if args)]


def hints_for(task: str, toolbox: Toolbox) -> str:
    """Not from a tool whose results are spoilt or checked, since a hint would get round that."""
    tools = (tool for tool in _unattended(toolbox) if not (tool.fault or tool.checks))
    return paragraphs(*(tool.tool.hint(task[:_LONGEST_TASK]) for tool in tools if tool.tool.hint))


@dataclass(frozen=True)
class Findings:
    whole: str = ""
    """The same for every task, so it goes in the packet's prefix."""
    for_task: str = ""
    used_up: frozenset[str] = frozenset()
    """The tools that have nothing more to give."""

    @classmethod
    def of(cls, toolbox: Toolbox, results: Sequence[tuple[Look, Observation]]) -> "Findings":
        whole, used_up, for_task = "", frozenset[str](), list[str]()
        for look, seen in results:
            if look.is_whole and seen.ok and not seen.is_empty:
                whole = f"Documents:\n{seen.text}"
                used_up = frozenset(info.sent_as for info in toolbox.infos if info.entry == look.tool.info.entry)
            else:
                for_task.append(f"{look.tool.info.sent_as} {'found' if seen.ok else 'failed'}:\n{seen.text}")
        return cls(whole, paragraphs(*for_task), used_up)


NOTHING = Findings()


async def short_documents(toolbox: Toolbox) -> Findings:
    """What is found whatever the task."""
    if (look := whole_look(toolbox)) is None:
        return NOTHING
    action = Action(id="", tool=look.tool.info.name, args=look.args)
    return Findings.of(toolbox, [(look, await toolbox.use(look.tool, action, LONGEST_WHOLE))])


def _unattended(toolbox: Toolbox) -> list[ReadyTool]:
    """Nobody is asked about a call that the model did not want."""
    return [tool for tool in toolbox.tools if not (tool.needs_approval or tool.played)]
