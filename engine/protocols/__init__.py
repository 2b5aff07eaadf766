"""The ways in which a model can ask for a tool."""

from engine.protocols.base import ToolProtocol
from engine.protocols.json_schema import JsonProtocol
from engine.protocols.native import NativeProtocol
from engine.protocols.text import TextProtocol
from engine.spec import ProtocolName

PROTOCOLS: dict[ProtocolName, ToolProtocol] = {
    "native": NativeProtocol(),
    "json": JsonProtocol(),
    "text": TextProtocol(),
}
