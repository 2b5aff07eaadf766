"""A run as it appears in a terminal."""

import json
import re
import sys
from typing import Protocol

from engine.events import (
    Action,
    AnyEvent,
    End,
    Idea,
    Notice,
    Observation,
    Plan,
    Pruning,
    Question,
    Reply,
    Response,
    Section,
    SectionEnd,
    Start,
    Thought,
    Verdict,
)
from engine.log import narration
from engine.log.paths import PathIndex, first_look_of, is_guided_call
from engine.support.text import one_line

_COLOURS = {"Thought": "medium_purple1", "Action": "dark_orange", "Observation": "dark_cyan", "Failed": "red"}


def printable(text: str) -> str:
    """Control characters from a model or a tool could otherwise give the terminal orders."""
    return re.sub(r"[\0-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text.replace("\r\n", "\n"))


class Printer(Protocol):
    def print(self, event: AnyEvent) -> None: ...

    def show_drafts(self, drafts: list[list[str]]) -> None: ...


class JsonLines:
    def print(self, event: AnyEvent) -> None:
        line = event.model_dump_json()
        if isinstance(event, End):  # The log leaves an empty list out.
            line = json.dumps(
                json.loads(line) | {"unsourced": event.unsourced}, ensure_ascii=False, separators=(",", ":")
            )
        # Escaped, because some readers split lines at these too.
        line = re.sub("[\x7f-\x9f\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", line)
        sys.stdout.write(f"{line}\n")
        sys.stdout.flush()

    def show_drafts(self, drafts: list[list[str]]) -> None:
        """Drafts are not events, so they have no place in this output."""


class Trace:
    _start: Start

    def __init__(self) -> None:
        from rich.console import Console

        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._draft_showing = False
        self._with_thought: set[str] = set()
        self._paths = PathIndex()
        self._ideas: dict[str, str] = {}
        self._questions: dict[str, Question] = {}
        self._heading = ""

    def print(self, event: AnyEvent) -> None:
        self._clear_draft()
        self._paths.note(event)
        step = self._paths.step_of(event.path)
        if step and not isinstance(event, Section | SectionEnd):
            self._head(step.path, f"Step {step.step}")
        elif first_look := first_look_of(event.path):
            self._head(first_look, narration.FIRST_LOOK)
        match event:
            case Start():
                self._start = event
                labels = ", ".join(model.label for model in event.models.values())
                self._line(event.agent.name, "bold", f" · {labels} · run {event.run}", "dim")
                self._row("Task", event.asked)
            case Reply():
                self._row("", narration.reply_figures(self._start, event), "dim")
            case Thought():
                self._with_thought.add(event.path)
                self._row("Thought", event.text)
            case Action():
                if step and step.path not in self._with_thought:
                    self._with_thought.add(step.path)
                    self._row("", narration.NO_THOUGHT, "dim")
                self._row("Action", f"{narration.tool_title(self._start, event)}: {narration.arguments(event)}")
                if is_guided_call(event):
                    self._row("", f"[{narration.GUIDED_CALL}]", "italic")
                self._mark(event)
            case Observation():
                self._row("Observation" if event.ok else "Failed", event.text)
                self._mark(event)
                if event.sources:
                    self._row(
                        "", " · ".join(dict.fromkeys(source.url or source.title for source in event.sources)), "dim"
                    )
            case Notice():
                self._row("Guidance" if narration.is_guidance(event) else "Notice", event.text, "dim")
            case End():
                self._ending(event)
            case _:
                self._strategy_event(event)

    def _mark(self, event: Action | Observation) -> None:
        if altered := narration.alteration(event):
            self._row("", f"[{altered}]", "italic")

    def _head(self, path: str, name: str) -> None:
        """Branches take turns, so a step is named again whenever the trace comes back to it."""
        if self._heading != path:
            self._heading = path
            self._line(f"\n{name}", "bold", "".join(f" · {title}" for title in self._paths.titles(path)), "dim")

    def _strategy_event(self, event: AnyEvent) -> None:
        match event:
            case SectionEnd() if event.text and (section := self._paths.sections[event.path]).kind != "writing":
                self._row(event.status.capitalize(), f"{section.title}: {event.text}")
            case Plan():
                self._marked(narration.plan_title(event), narration.plan_lines(event))
            case Verdict():
                self._row(narration.verdict_title(event), event.feedback)
            case Idea():
                self._ideas[event.path] = event.text
            case Pruning():
                self._marked("Rated", narration.pruning_lines(event, self._ideas))
            case Question():
                self._questions[event.path] = event
                self._row("Question", event.text)
            case Response() if said := narration.response_text(self._questions[event.path], event):
                self._row("You", said)

    def _marked(self, label: str, lines: list[tuple[str, str]]) -> None:
        self._row(label, "\n".join(f"{text} [{mark}]" if mark else text for mark, text in lines))

    def show_drafts(self, drafts: list[list[str]]) -> None:
        """The end of what is being written, on one line that the next event replaces."""
        if self._console.is_terminal and not self._console.is_dumb_terminal and drafts:
            from rich.cells import set_cell_size

            thought, answer, read = drafts[0]
            text = f"{thought} {answer}"[-400:].strip() or read or "Reading what it was sent…"
            room = self._console.width - 16
            tail = set_cell_size(printable(one_line(text, 400))[-room:], room)
            self._console.print(f"{'':14}{tail}", style="dim", end="\r")
            self._draft_showing = True

    def _clear_draft(self) -> None:
        if self._draft_showing:
            self._console.print(" " * (self._console.width - 1), end="\r")
            self._draft_showing = False

    def _ending(self, end: End) -> None:
        if end.answer is not None:
            self._line("\nAnswer", "bold green", f"\n{end.answer}")
            if end.output is not None:
                self._line("\nResult fields", "bold green", f"\n{narration.result_fields(end)}")
            if end.unsourced:
                print(printable(narration.no_source(end.unsourced)), file=sys.stderr)
        else:
            self._line(f"\nNo answer: {narration.ending_words(end)}", "bold red", f"\n{end.why}")
            if end.not_accepted:
                self._row("Last try", end.not_accepted)
            if end.found:
                self._row("Found", "\n".join(end.found))
            self._row("Next", f"{end.advice} ({end.setting})" if end.setting else end.advice)
        self._line(f"\n{narration.totals(self._start, end)}", "dim")

    def _row(self, label: str, text: str, style: str = "") -> None:
        indented = text.replace("\n", "\n" + " " * 14)
        self._line(f"  {label:<12}", f"bold {_COLOURS.get(label, '')}", indented, style)

    def _line(self, first: str, first_style: str, rest: str = "", rest_style: str = "") -> None:
        from rich.text import Text

        self._console.print(Text.assemble((printable(first), first_style), (printable(rest), rest_style)))
