"""What a conversation has done, in plain words. A hand-over is written from this, so any model can carry on."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.events import Action, Observation
from engine.log import narration
from engine.support.text import bullets, clipped, paragraphs

SHORT_RESULT = 200
LONGEST_SUMMARY = 3_000
_LONGEST_CALL = 300
_NOTES_ROOM = 6_000
_CARRY_ON = "Carry on with the task from here. Do not repeat work that is done."


@dataclass
class _Result:
    call: str
    text: str
    ok: bool

    def line(self, longest: int | None = None) -> str:
        return f"{self.call} {'gave' if self.ok else 'failed'}: {clipped(self.text, longest or len(self.text))}"


@dataclass
class Memory:
    task: str
    notes: list[str] = field(default_factory=list)
    summary: str = ""
    steps: list[list[_Result]] = field(default_factory=list)
    """Since the summary."""

    def add_step(self, pairs: Sequence[tuple[Action, Observation]]) -> None:
        calls = (f"{action.tool}({clipped(narration.arguments(action), _LONGEST_CALL)})" for action, _ in pairs)
        self.steps.append([_Result(call, seen.text, seen.ok) for call, (_, seen) in zip(calls, pairs, strict=True)])

    def add_note(self, note: str) -> None:
        """The oldest give way when there is no room, or notes alone could fill the window."""
        self.notes = [*(kept for kept in self.notes if kept != note), note]
        while len(self.notes) > 1 and sum(map(len, self.notes)) > _NOTES_ROOM:
            self.notes.pop(0)

    def shorten_old_results(self) -> int:
        """All but the last step's. Returns how many there were to shorten."""
        long = [result for step in self.steps[:-1] for result in step if len(result.text) > 1.5 * SHORT_RESULT]
        for result in long:
            result.text = clipped(result.text, SHORT_RESULT)
        return len(long)

    def to_summarise(self, room: int) -> str:
        """All the steps, with their results cut to fit about `room` characters."""
        results = [result for step in self.steps for result in step]
        longest = max(SHORT_RESULT, room // max(1, len(results)))
        lines = bullets("Steps since then:" if self.summary else "Steps:", (r.line(longest) for r in results))
        earlier = f"Earlier summary:\n{self.summary}" if self.summary else ""
        return paragraphs(f"The task:\n{clipped(self.task, room)}", earlier, lines[-2 * room :])

    def replace_with(self, summary: str, room: int) -> None:
        """The last step stays, since the model has not seen its results yet."""
        self.summary, self.steps = clipped(summary, LONGEST_SUMMARY), self.steps[-1:]
        for step in self.steps:
            for result in step:
                result.text = clipped(result.text, max(SHORT_RESULT, room // len(step)))

    @property
    def size(self) -> int:
        return sum(len(result.line()) for step in self.steps for result in step)

    def hand_over(self) -> str:
        """The task comes first, word for word."""
        done = paragraphs(
            bullets("Notes:", self.notes),
            f"Summary of your work so far:\n{self.summary}" if self.summary else "",
            bullets("Your latest steps:", (result.line() for step in self.steps for result in step)),
        )
        return f"{self.task}\n\n{done}\n\n{_CARRY_ON}" if done else self.task
