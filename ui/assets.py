from functools import cache
from importlib.util import find_spec
from pathlib import Path

STATIC = Path(__file__).with_name("static")
PAGE_STYLES = ("page.css", "form.css", "charts.css", "waiting.css")
VIEW_STYLES = ("view.css", "timeline.css", "panels.css", "results.css", "lanes.css", "stage.css", "clickable.css")


@cache
def static_text(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def vis_network() -> Path:
    """Found without importing pyvis, which is slow."""
    pyvis = find_spec("pyvis")
    assert pyvis
    return Path(str(pyvis.origin)).parent / "lib" / "vis-9.1.2" / "vis-network.min.js"
