"""What the tools have found, put briefly."""

from engine.support.text import one_line
from python_export.parts.run import RUN


def findings(since: int = 0) -> list[str]:
    lines = (f"{one_line(asked, 80)} → {one_line(text, 240)}" for asked, text in RUN.results[since:])
    return list(dict.fromkeys(lines))[-5:]
