"""The files that browsers are sent. Each is named by its path in `static/`."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

STATIC = Path(__file__).with_name("static")
PAGE_STYLES = ("page/page.css", "page/charts.css", "page/waiting.css", "lesson/words.css")
PICTURE_STYLES = ("colours.css", "picture/picture.css")
VIEW_STYLES = (
    *PICTURE_STYLES,
    *(f"run_view/{name}.css" for name in ("view", "timeline", "panels", "results", "lanes", "stage")),
    "page/clickable.css",
)
LESSON_STYLES = (*VIEW_STYLES, "lesson/activity.css")
SAVED_STYLES = (*VIEW_STYLES, "run_view/saved.css")
COURSE_STYLES = (*LESSON_STYLES, "run_view/saved.css", "lesson/words.css", "lesson/course.css")
CHAT_STYLES = (*(one for one in SAVED_STYLES if "stage" not in one), "task/task.css", "chat/chat.css")
VOTE_STYLES = ("colours.css", "run_view/saved.css", "vote/vote.css")
EDITOR_STYLES = (*VIEW_STYLES, "task/task.css", "editor/editor.css", "editor/form.css")
VIS_NETWORK = "run_view/vis-network.js"
"""The name under which the scripts import the library that pyvis carries."""


@cache
def static_text(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def view_html(name: str) -> str:
    """Some views have a run view inside them."""
    return static_text(f"{name}.html").replace("<!-- run view -->", static_text("run_view/view.html"))


def vis_network() -> Path:
    """Found without importing pyvis, which is slow."""
    pyvis = find_spec("pyvis")
    assert pyvis
    return Path(str(pyvis.origin)).parent / "lib" / "vis-9.1.2" / "vis-network.min.js"
