"""The ways in which a model can ask for a tool."""

from engine.protocols.base import Thoughts, ToolProtocol
from engine.protocols.json_schema import JsonProtocol
from engine.protocols.native import NativeProtocol
from engine.protocols.text import TextProtocol
from engine.spec import ProtocolName


def protocol_named(name: ProtocolName, thoughts: Thoughts = "free", may_give_up: bool = False) -> ToolProtocol:
    match name:
        case "native":
            return NativeProtocol(thoughts)
        case "json":
            return JsonProtocol(thoughts, may_give_up)
        case "text":
            return TextProtocol("free" if thoughts == "planned" else thoughts)  # Nothing would hold it to the parts.
