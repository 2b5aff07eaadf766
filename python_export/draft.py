"""What a script needs, as it is collected: code to copy, values to write, files to pack, and what is left out."""

import base64
import hashlib
import zlib
from typing import Any

from engine.errors import UserError
from python_export.linker import PARTS
from python_export.literals import Called, Name
from python_export.modules import Ref, defined_in

MOST_PACKED = 50_000_000


class Draft:
    def __init__(self) -> None:
        self.wanted: list[Ref] = []
        self.values: dict[str, Any] = {}
        self.packed: dict[str, bytes] = {}
        self.notes: list[str] = []
        self._packed_as: dict[str, str] = {}

    def code(self, name: str) -> Name:
        """A definition in `parts`."""
        ref = defined_in(PARTS, name)
        assert ref, name
        return self.copy(ref)

    def copy(self, ref: Ref) -> Name:
        self.wanted.append(ref)
        return Name(ref.name)

    def bound(self, function: Name, *args: Any, **keywords: Any) -> Name | Called:
        if not (args or keywords):
            return function
        return Called(self.copy(Ref("functools", "partial")), [function, *args], keywords)

    def value(self, stem: str, value: Any) -> Name:
        """Equal values share a name."""
        same = (name for name, other in self.values.items() if name.startswith(stem) and other == value)
        number = sum(name.startswith(stem) for name in self.values) + 1
        self.values[name := next(same, stem if number == 1 else f"{stem}_{number}")] = value
        return Name(name)

    def pack(self, stem: str, content: bytes) -> str:
        name = self._packed_as.setdefault(hashlib.sha256(content).hexdigest(), f"{stem}_{len(self.packed) + 1}")
        if name not in self.packed and len(content) <= 10 * MOST_PACKED:
            self.packed[name] = base64.encodebytes(zlib.compress(content))
        if name not in self.packed or sum(map(len, self.packed.values())) > MOST_PACKED:
            raise UserError(
                f"This agent's files would take over {MOST_PACKED // 10**6} MB of a script. "
                "Give it fewer files, or call it through the HTTP API."
            )
        return name
