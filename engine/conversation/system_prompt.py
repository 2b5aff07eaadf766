"""Everything in a packet that comes before the task."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.conversation.packet import Packet
from engine.conversation.role import Role
from engine.models.base import Model
from engine.models.messages import readable
from engine.models.traits import thinks_unasked
from engine.protocols import protocol_named
from engine.protocols.base import Thoughts, ToolProtocol, assistant, user
from engine.spec import AgentSpec, ProtocolName
from engine.support.text import bullets, paragraphs
from engine.tool import Example
from engine.tools.toolbox import Toolbox
from engine.values.event_parts import EarlierTurn, Opening

CONTEXT = "Today is {today}. Answer in the language of the task."
PINNED = "Always keep these in mind:"


@dataclass(frozen=True)
class RequestSetup:
    """Who is spoken to, in what format, and with which tools."""

    model: Model
    protocol: ToolProtocol
    toolbox: Toolbox

    @classmethod
    def of(cls, agent: AgentSpec, role: Role, model: Model, usual: ProtocolName, toolbox: Toolbox) -> "RequestSetup":
        toolbox = toolbox if role.tools else toolbox.bare()
        name = usual if agent.protocol == "auto" else agent.protocol
        thoughts: Thoughts = "structured" if agent.memory.structured_thoughts else "free"
        if role.thoughts is False:
            thoughts, name = "none", name if toolbox.tools else "native"  # A bare answer needs no format.
        elif role.thoughts and name == "native" and not thinks_unasked(model.id):
            name = "text"
        return cls(model, protocol_named(name, thoughts), toolbox)


def opening_packet(agent: AgentSpec, prompt: str, today: str, setup: RequestSetup) -> Packet:
    model, protocol, toolbox = setup.model, setup.protocol, setup.toolbox
    pinned = bullets(PINNED, agent.memory.pinned)
    instructions = paragraphs(pinned, agent.instructions, prompt, CONTEXT.format(today=today))
    asked = replace(protocol.setup(toolbox.infos), effort=agent.effort)
    system = paragraphs(instructions, asked.guide)
    body = model.open(system, asked)
    tools = paragraphs(asked.guide, *map(readable, body.get("tools", []))) if toolbox.tools else ""
    opening = Opening(instructions=instructions if tools else system, tools=tools, body=body)
    packet = Packet(opening, model.hidden_tokens)
    for example in toolbox.examples if model.learns_from_examples else ():
        packet.add("example", protocol.demonstrate(example, toolbox))
    return packet


def add_earlier_turns(packet: Packet, turns: Sequence[EarlierTurn], setup: RequestSetup) -> None:
    """As questions and answers, in the reply format that the model has been given."""
    for turn in turns:
        asked = paragraphs(turn.task, bullets("Tools found this:", turn.found))
        formatted = setup.protocol.demonstrate(Example(asked, [], "I can answer.", turn.answer), setup.toolbox)
        packet.add("earlier", formatted or [user(asked), assistant(turn.answer)])
