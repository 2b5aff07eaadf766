"""The lessons, the talk and the glossary as one web page."""

import hashlib
from collections.abc import Mapping
from typing import cast

from engine.errors import UserError
from engine.events import Observation, Start
from engine.inventory.inventory import file_choice
from engine.lessons.format import Lesson
from engine.lessons.screens import choices_of, on_show
from engine.spec import PinnedFile, ToolUse
from engine.support.folders import CONTENT
from engine.support.text import file_size
from engine.values.event_parts import Json, ToolInfo
from tool_library.lookup_table import parsed
from ui.assets import COURSE_STYLES
from ui.learn import glossary
from ui.learn.activities import activity
from ui.run_view.talk import script, slides
from ui.sharing.page import held_run, page

LARGEST = 5_000_000


def course_page(lessons: Mapping[str, Lesson]) -> str:
    """It holds those lessons' runs, with their prompts and results, and none of the files that they read."""
    if not lessons:
        raise UserError("Choose at least one lesson.")
    runs: dict[str, Json] = {}
    listed = [_lesson(id, lesson, runs) for id, lesson in lessons.items()]
    data = {"lessons": listed, "slides": slides(), "notes": script(), "glossary": glossary.whole()}
    html = page("lesson/course", "How AI agents work", {"data": data, "runs": runs}, styles=COURSE_STYLES)
    if (size := len(html.encode())) > LARGEST:
        raise UserError(f"That page would have {file_size(size)}, and the most is 5 MB. Leave a long lesson out.")
    return html


def _lesson(id: str, lesson: Lesson, runs: dict[str, Json]) -> Json:
    screens = [_screen(lesson, number, runs) for number in range(len(lesson.screens))]
    return {"id": id, "title": lesson.title, "summary": lesson.summary or "", "screens": screens}


def _screen(lesson: Lesson, number: int, runs: dict[str, Json]) -> Json:
    screen = lesson.screens[number]

    def view(chosen_run: str | None = None, is_right: bool = False) -> Json | None:
        if not (shown := on_show(lesson, number, chosen_run, is_right)):
            return None
        if (id := lesson.run_id(shown.run)) not in runs:
            runs[id] = held_run(lesson.events(shown.run))
        return {
            "run": id,
            "until": shown.last.seq,
            "playsOn": is_right,
            "panel": screen.show,
            "fromTop": bool(screen.spot),
        }

    choices = [
        {
            "text": one.text,
            "why": one.why,
            "isRight": (is_right := lesson.is_right(screen, one)),
            "view": view(one.run, is_right),
        }
        for one in choices_of(lesson, screen)
    ]
    asks = f"{screen.question or screen.say} {sorted(str(one['text']) for one in choices if one['isRight'])}"
    return {
        "key": hashlib.sha256(asks.encode()).hexdigest()[:10],  # Progress outlives a change to other screens.
        "words": glossary.heading(lesson.title) + glossary.explained(screen.say, screen.question or ""),
        "choices": choices,
        "view": None if screen.play else view(),
        "activity": _play(lesson, number) if screen.play else activity(lesson, screen),
        "needsModel": bool(screen.challenge),
    }


def _play(lesson: Lesson, number: int) -> Json:
    screen = lesson.screens[number]
    start = cast(Start, (events := lesson.events(str(screen.run)))[0])
    uses, results = start.resolved or start.agent.tools, [e for e in events if isinstance(e, Observation)]
    tools = [_small_tool(tool, None if tool.entry is None else uses[tool.entry], results) for tool in start.tools]
    goal = screen.goal.model_dump() if screen.goal else {"answer_has": [], "uses": []}
    return {"kind": "play", "task": start.asked, "instructions": start.agent.instructions, "tools": tools, "goal": goal}


def _small_tool(tool: ToolInfo, use: ToolUse | None, results: list[Observation]) -> Json:
    """A search has the samples that it reads, and of anyone's own files only the passages that the run shows."""
    field = next(iter(tool.parameters.get("properties", ())), "input")
    about: Json = {"name": tool.name, "title": tool.title, "description": tool.description, "field": field}
    if use and use.use == "lookup_table":
        names, *rows = parsed(use.options["rows"])
        return about | {"passages": [", ".join(map(": ".join, zip(names, row, strict=True))) for row in rows]}
    if use and use.use == "search_docs":
        named = {one.name for one in file_choice(use).files if isinstance(one, PinnedFile) and one.is_sample}
        texts = [path.read_text("utf-8") for path in sorted((CONTENT / "samples").glob("*.md")) if path.name in named]
        texts += [one.text for one in results if any(s.file in tool.files.keys() - named for s in one.sources)]
        passages = (" ".join(part.split()) for text in texts for part in text.split("\n\n"))
        return about | {
            "passages": list(dict.fromkeys(one for one in passages if one and not one.startswith(("#", "<!--"))))
        }
    return about | {"calculates": bool(use and use.use == "calculator")}
