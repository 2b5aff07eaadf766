"""`loopglass import`: an agent, a lesson or a run, with only what the person grants it."""

import re
import sys
from contextlib import suppress
from typing import IO

from cli.trace import printable
from engine.errors import UserError
from engine.export.agent_zip import is_bundle
from engine.export.grants import Grant, Review
from engine.lessons import format as lesson_file
from engine.runs import json_file
from engine.support.safe_yaml import read_yaml
from engine.values.supplies import Progress
from engine.workspace import Workspace

_HOW_TO_GRANT = "To grant what was withheld, import the file again with --yes, or in the browser."


def import_file(workspace: Workspace, file: IO[bytes], agreed: bool, progress: Progress) -> list[str]:
    """Returns what there is to tell."""
    transfer, content = workspace.transfer, b"" if is_bundle(file) else file.read(json_file.MAX_BYTES + 1)
    if _is_run(content):
        from ui.run_view.drawing import check_drawable

        check_drawable(events := json_file.read_run(content))
        granted = _consent(review := transfer.review_runs(events), agreed)
        told = [f"Imported as run {workspace.runs.adopt(transfer.screened_run(events, granted))}."]
    elif _is_lesson(content):
        from ui.run_view.drawing import check_drawable

        lesson = lesson_file.read_lesson(content)
        for events in lesson.carried.values():
            check_drawable(events)
        granted = _consent(review := transfer.review_runs(*lesson.carried.values()), agreed)
        workspace.lessons.save(transfer.screened_lesson(lesson, granted))
        told = [f"Imported the lesson “{lesson.title}”."]
    else:
        granted = _consent(review := transfer.review(file), agreed)
        imported = transfer.imported(file, progress, granted)
        told = [imported.summary, *imported.to_do]
    withheld = review.withheld(granted)
    return [*told, *withheld, *[_HOW_TO_GRANT] * bool(withheld)]


def _consent(review: Review, agreed: bool) -> list[Grant]:
    _say("As written, it:", *(f"  {line}" for line in review.lines()))
    if agreed:
        _say(*(f"Granted: {grant.text}" for grant in review.grants))
        return review.grants
    return list(filter(_is_granted, review.grants)) if sys.stdin.isatty() else []


def _is_granted(grant: Grant) -> bool:
    print(printable(f"It asks: {grant.text} {grant.without}\nAllow it? [y/N] "), end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _say(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)


def _is_run(content: bytes) -> bool:
    return bool(re.match(rb"\W*?\{", content[:100]) and re.search(rb'"kind"\s*:\s*"loopglass run"', content))


def _is_lesson(content: bytes) -> bool:
    with suppress(UserError):
        given = read_yaml(content) if b"screens" in content and len(content) <= lesson_file.MAX_BYTES else None
        return isinstance(given, dict) and "screens" in given
    return False
