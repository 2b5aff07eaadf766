"""A run or the course as one HTML file. It uses the run view's own scripts, and can make no request."""

import base64
import gzip
import json
import posixpath
import re
from collections.abc import Sequence
from html import escape
from typing import Any, cast

from engine.events import AnyEvent, End, Request, Start
from engine.support.text import one_line
from engine.values.event_parts import Json
from ui.assets import SAVED_STYLES, VIS_NETWORK, static_text, view_html, vis_network
from ui.run_view.drawing import Drawing
from ui.sharing.markdown import UNFINISHED

_POLICY = "default-src 'none'; script-src 'unsafe-inline' blob:; style-src 'unsafe-inline'; img-src data:"
# Not JSDoc's `@import`, which names types and loads nothing.
_IMPORT = re.compile(r'(^import [^"]+|await [^"\n]*import\()"(\.[\w./-]+\.js)"', re.MULTILINE)
_REPLACED = {"run_view/stream.js": "run_view/saved.js", "run_view/links.js": "run_view/saved.js"}
# All that came from a run is inside the packed text, where no tag can be read as one.
_LOADER = """
(async () => {
  const bytes = Uint8Array.from(atob(document.getElementById("packed").textContent), (letter) => letter.charCodeAt(0));
  window.saved = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const addresses = {};
  for (const [name, source] of saved.modules) {
    const linked = source.replace(/"saved:([^"]+)"/g, (_, other) => JSON.stringify(addresses[other]));
    addresses[name] = URL.createObjectURL(new Blob([linked], { type: "text/javascript" }));
  }
  const { View } = await import(Object.values(addresses).at(-1));
  new View(document.body).update({ data: saved.data, setTriggerValue() {} });
})();
"""


def run_page(events: Sequence[AnyEvent]) -> str:
    start = cast(Start, events[0])
    return page("run_view/view", f"{start.agent.name}: {one_line(start.asked, 80)}", held_run(events))


def held_run(events: Sequence[AnyEvent]) -> Json:
    """What `saved.js` answers from."""
    drawing, lists = Drawing(events), _Lists()
    steps, packets = {event.path: event.step for event in events if isinstance(event, Request)}, {}
    for request in (event for event in events if isinstance(event, Request)):
        packet, before = drawing.packets.details(request.step), steps.get(request.after or "")
        for part in packet["parts"]:
            part["pieces"] = lists.add(part["pieces"], part["id"], request.step, before)
        packet["request"]["messages"] = lists.add(packet["request"]["messages"], "messages", request.step, before)
        packets[request.step] = packet
    status = events[-1].reason if isinstance(events[-1], End) else "stopped"
    data = {"run": "saved", "status": status, "question": 0, "setting": "saved"}
    if not isinstance(events[-1], End):
        data["note"] = UNFINISHED
    return {"data": data, "patches": drawing.patches, "packets": packets, "lists": lists.stored}


def page(view: str, title: str, held: Json, styles: Sequence[str] = SAVED_STYLES) -> str:
    modules: dict[str, str] = {}
    _gather(f"{view}.js", modules)
    packed = gzip.compress(json.dumps({**held, "modules": list(modules.items())}).encode(), mtime=0)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<link rel="icon" href="data:,">
<style>{"".join(map(static_text, styles))}</style>
<main>
<h1>{escape(title)}</h1>
<noscript>This file needs JavaScript. It asks the network for nothing.</noscript>
{view_html(view)}</main>
<script id="packed" type="text/plain">{base64.b64encode(packed).decode()}</script>
<script>{_LOADER}</script>
</html>
"""


def _gather(name: str, modules: dict[str, str]) -> None:
    """Each module comes after those that it imports."""
    if name == VIS_NETWORK:
        modules[name] = vis_network().read_text(encoding="utf-8").partition("//# sourceMappingURL")[0]
    elif name not in modules:

        def linked(found: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2]))
            _gather(other := _REPLACED.get(other, other), modules)
            return f'{found[1]}"saved:{other}"'

        modules[name] = _IMPORT.sub(linked, static_text(name))


class _Lists:
    """A packet repeats the one before it, so only what is new is kept. `saved.js` puts them together."""

    def __init__(self) -> None:
        self.stored: list[tuple[int | None, int, list[Any]]] = []
        self._latest: dict[tuple[str, int | None], tuple[int, list[Any]]] = {}

    def add(self, items: list[Any], name: str, step: int, before: int | None) -> int:
        number, earlier = self._latest.pop((name, before), (None, []))
        differing = (place for place, (old, new) in enumerate(zip(earlier, items, strict=False)) if old != new)
        shared = next(differing, min(len(earlier), len(items)))
        self._latest[name, step] = len(self.stored), items
        self.stored.append((number, shared, items[shared:]))
        return len(self.stored) - 1
