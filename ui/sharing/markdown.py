"""A run as a Markdown document. What came from people, models and tools is fenced, so that it stays text."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

from engine import events
from engine.events import AnyEvent, Start
from engine.log import narration, unsourced
from engine.log.paths import PathIndex, first_look_of, is_guided_call
from engine.strategies import find_strategy
from ui.widgets.messages import as_typed

UNFINISHED = "This was saved before the run ended."


def run_markdown(log: Sequence[AnyEvent]) -> str:
    start, places, ideas = cast(Start, log[0]), PathIndex(), dict[str, str]()
    models = ", ".join(model.label for model in start.models.values())
    blocks = [f"# {_line(start.agent.name)}", _line(narration.origin(start))]
    blocks.append(_line(f"{find_strategy(start.agent.strategy).title} · {models} · {start.today}"))
    first_looks: set[str] = set()
    for event in log:
        places.note(event)
        if isinstance(event, events.Request):
            blocks.append(f"## {_line(' · '.join([*places.titles(event.path), f'Step {event.step}']))}")
        elif (first_look := first_look_of(event.path)) and first_look not in first_looks:
            first_looks.add(first_look)
            blocks.append(f"## {_line(' · '.join([*places.titles(event.path), narration.FIRST_LOOK]))}")
        elif isinstance(event, events.Idea):
            ideas[event.path] = event.text
        elif isinstance(event, events.End):
            blocks += ["## Result", _line(narration.totals(start, event))]
        blocks += [f"**{_line(label)}**\n\n{_fenced(text)}" for label, text in _said(start, event, ideas) if text]
    if caution := narration.no_source(unsourced.in_log(log)):
        blocks.append(f"> {_line(caution)}")
    if not isinstance(log[-1], events.End):
        blocks.append(UNFINISHED)
    return "\n\n".join(filter(None, blocks)) + "\n"


def _said(start: Start, event: AnyEvent, ideas: dict[str, str]) -> Iterator[tuple[str, str]]:
    match event:
        case Start():
            yield from (("Instructions", event.agent.instructions), ("Task", event.asked))
        case events.Question() if event.step:
            return
        case events.Notice() if narration.is_guidance(event):
            yield "Guidance", event.text
        case events.Thought() | events.Idea() | events.Notice() | events.Question() | events.Response():
            yield event.type.capitalize(), event.text
        case events.Action():
            yield _marked(f"Action: {narration.tool_title(start, event)}", event), narration.arguments(event) or " "
        case events.Observation():
            yield _marked("Observation" if event.ok else "Observation (failed)", event), event.text
        case events.SectionEnd():
            yield event.status.capitalize(), event.text
        case events.Plan():
            yield narration.plan_title(event), _lines(narration.plan_lines(event))
        case events.Pruning():
            yield "Ratings", _lines(narration.pruning_lines(event, ideas))
        case events.Verdict():
            yield narration.verdict_title(event), event.feedback
        case events.End():
            yield ("Answer", event.answer) if event.answer else (narration.ending_words(event), event.why)
            yield "Result fields", narration.result_fields(event)


def _marked(label: str, event: events.Action | events.Observation) -> str:
    chooser = narration.GUIDED_CALL if isinstance(event, events.Action) and is_guided_call(event) else ""
    return " · ".join(filter(None, (label, chooser, narration.alteration(event))))


def _lines(marked: list[tuple[str, str]]) -> str:
    return "\n".join(f"{line} ({mark})" if mark else line for mark, line in marked)


def _line(text: str) -> str:
    return re.sub(r"\\([,'/;?])", r"\1", as_typed(" ".join(text.split())))


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
