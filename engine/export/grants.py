"""What a file asks for, in words that a person can say yes or no to."""

from collections.abc import Container
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Grant:
    """Something of the person's, or leave to act unasked. A file gets it only with their consent."""

    text: str
    without: str
    """What happens when it is withheld."""


@dataclass
class Review:
    """What a file's agents can do as they are written, and the grants that this takes."""

    reads: list[str] = field(default_factory=list)
    reaches: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    grants: list[Grant] = field(default_factory=list)

    def abilities(self) -> dict[str, str]:
        found = {"Reads": self.reads, "Reaches": self.reaches, "Changes": self.changes}
        nothing = {"Reads": "no files", "Reaches": "nothing but its model", "Changes": "nothing"}
        return {verb: "; ".join(dict.fromkeys(things)) or nothing[verb] for verb, things in found.items()}

    def lines(self) -> list[str]:
        return [f"{verb} {things}." for verb, things in self.abilities().items()]

    def withheld(self, granted: Container[Grant]) -> list[str]:
        return [f"Withheld: {grant.text} {grant.without}" for grant in self.grants if grant not in granted]
