"""Everything in a packet that comes before the task."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.conversation.packet import Packet
from engine.conversation.role import Role
from engine.guidance import layout
from engine.guidance.examples import WITH_DOCUMENTS
from engine.guidance.first_look import NOTHING, Findings
from engine.models.base import Model
from engine.models.messages import readable, with_pictures
from engine.models.traits import thinks_unasked
from engine.protocols import protocol_named
from engine.protocols.base import Thoughts, ToolProtocol, assistant, user
from engine.spec import AgentSpec
from engine.support.text import bullets, paragraphs
from engine.tool import Example
from engine.tools.toolbox import Toolbox
from engine.values.event_parts import EarlierTurn, ModelInfo, Opening
from engine.values.task import Picture

TODAY = "Today is {today}."
LANGUAGE = "Answer in the language of the task."
PINNED = "Always keep these in mind:"


@dataclass(frozen=True)
class RequestSetup:
    """Who is spoken to, in what format, and with which tools."""

    model: Model
    protocol: ToolProtocol
    toolbox: Toolbox
    is_guided: bool = False

    @classmethod
    def of(cls, agent: AgentSpec, role: Role, model: Model, info: ModelInfo, toolbox: Toolbox) -> "RequestSetup":
        toolbox = toolbox if role.tools else toolbox.bare()
        name = info.protocol if agent.protocol == "auto" else agent.protocol
        is_wanted = info.is_small if agent.guidance == "auto" else agent.guidance
        is_guided = is_wanted and role.tools and bool(toolbox.tools)
        thoughts: Thoughts = "structured" if agent.memory.structured_thoughts else "planned" if is_guided else "free"
        if role.thoughts is False:
            thoughts, name = "none", name if toolbox.tools else "native"  # A bare answer needs no format.
        elif role.thoughts and name == "native" and not thinks_unasked(model.id):
            name = "text"
        return cls(model, protocol_named(name, thoughts, may_give_up=is_guided), toolbox, is_guided)

    def offered(self, found: Findings) -> Toolbox:
        return Toolbox([tool for tool in self.toolbox.tools if tool.info.sent_as not in found.used_up])


def opening_packet(agent: AgentSpec, prompt: str, today: str, setup: RequestSetup, found: Findings = NOTHING) -> Packet:
    model, protocol, offered = setup.model, setup.protocol, setup.offered(found)
    tools, contents = layout.with_contents_apart(offered.tools) if setup.is_guided else (offered.infos, "")
    context = LANGUAGE if model.keeps_prefix else f"{TODAY.format(today=today)} {LANGUAGE}"
    rules = layout.RULES if setup.is_guided else ""
    instructions = paragraphs(bullets(PINNED, agent.memory.pinned), agent.instructions, prompt, rules, context)
    asked = replace(protocol.setup(tools), effort=agent.effort)
    system = paragraphs(instructions, asked.guide)
    body = model.open(system, asked)
    described = paragraphs(asked.guide, *map(readable, body.get("tools", []))) if tools else ""
    opening = Opening(instructions=instructions if described else system, tools=described, body=body)
    packet = Packet(opening, model.hidden_tokens)
    for example in _examples(setup, found) if takes_examples(agent, model) else ():
        packet.add("example", protocol.demonstrate(example, setup.toolbox))
    if documents := paragraphs(found.whole, contents):
        packet.add("documents", [user(documents), assistant(layout.HAS_READ)])
    return packet


def takes_examples(agent: AgentSpec, model: Model) -> bool:
    return model.learns_from_examples and agent.guidance is not False


def add_task(
    packet: Packet,
    text: str,
    today: str,
    model: Model,
    found: str = "",
    length: int | None = None,
    pictures: Sequence[Picture] = (),
) -> None:
    """A model that keeps its prefix is told the date here, so that the prefix outlasts the day."""
    before = paragraphs(TODAY.format(today=today) * model.keeps_prefix, found)
    before += "\n\nTask: " * bool(before)
    start = len(before) * bool(found)  # A date alone counts as part of the task.
    packet.add("task", [with_pictures(user(before + text), pictures)], length and length + len(before) - start, start)


def _examples(setup: RequestSetup, found: Findings) -> list[Example]:
    """The last count most against a small model's urge to call a tool, so those are the ones that need no call."""
    usable = [one for one in setup.toolbox.examples if not any(step.tool in found.used_up for step in one.steps)]
    has_documents = setup.is_guided and any(tool.tool.first_look for tool in setup.toolbox.tools)
    return usable + WITH_DOCUMENTS * has_documents


def add_earlier_turns(packet: Packet, turns: Sequence[EarlierTurn], setup: RequestSetup) -> None:
    """As questions and answers, in the reply format that the model has been given."""
    for turn in turns:
        asked = paragraphs(turn.task, bullets("Tools found this:", turn.found))
        formatted = setup.protocol.demonstrate(Example(asked, [], "Answer.", turn.answer), setup.toolbox)
        packet.add("earlier", formatted or [user(asked), assistant(turn.answer)])
