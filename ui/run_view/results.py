"""What an Observation carries besides its text: sources, a table with its chart, and written files."""

import re
from dataclasses import dataclass

from engine.errors import UserError
from engine.events import AnyEvent, End, Observation, Start
from engine.tool import Source, Table
from engine.values.event_parts import Json
from ui.run_view.patch import Patch

_MOST_ANSWER_SOURCES = 6
_MOST_BARS = 24
_PERIOD = re.compile(r"(19|20)\d\d(-(W?\d\d|Q\d)(-\d\d)?)?")


def extras(observation: Observation) -> Json:
    """For its row in the timeline."""
    found = {
        "sources": [_link(observation, number) for number in _distinct(observation.sources)],
        "table": observation.table and {**observation.table.model_dump(), "chart": chart(observation.table)},
        "files": _files(observation.wrote),
    }
    return {name: value for name, value in found.items() if value}


def chart(table: Table) -> Json | None:
    """One fits where each row is a label with a number: bars, or for dates in order, a line."""
    columns = [[row[place] for row in table.rows] for place in range(len(table.columns))]
    figures = [
        place
        for place, values in enumerate(columns)
        if place and all(isinstance(value, int | float) for value in values) and not _is_id(table.columns[place])
    ]
    if len(table.rows) < 2 or not figures or len(columns) > 4:
        return None
    named = next((values for values in columns[: figures[-1]] if all(isinstance(v, str) for v in values)), columns[0])
    labels = ["(empty)" if label is None else str(label) for label in named]
    is_series = all(map(_PERIOD.fullmatch, labels)) and labels == sorted(labels) and len(labels) > 3
    if len(set(labels)) < len(labels) or not (is_series or len(labels) <= _MOST_BARS):
        return None
    shape = "line" if is_series else "bars"
    return {"shape": shape, "title": table.columns[figures[-1]], "labels": labels, "values": columns[figures[-1]]}


@dataclass
class _Found:
    link: Json
    words: set[str]
    is_query: bool
    """Its result is a few values, so one word in common says much."""


class Attachments:
    """Gathers a run's sources and files, for its ending and for the routes that open them."""

    def __init__(self) -> None:
        self._with_sources: dict[int, Observation] = {}
        self.file_names: dict[str, str] = {}
        """By hash. No other file can be had through this run."""
        self._written: dict[str, str] = {}
        self._found: list[_Found] = []

    def apply(self, event: AnyEvent, patch: Patch) -> None:
        if isinstance(event, Start | Observation):
            wrote = event.inherited if isinstance(event, Start) else event.wrote
            self._written |= wrote
            self.file_names |= {sha256: name for name, sha256 in wrote.items()}
        if isinstance(event, Observation):
            self._with_sources |= {event.seq: event} if event.sources else {}
            self.file_names |= {source.sha256: source.file for source in event.sources if source.sha256}
            parts = event.text.split("\n\n" if "\n\n" in event.text else "\n")
            for number in range(len(event.sources)):
                text = parts[number] if len(parts) == len(event.sources) else event.text
                self._found.append(_Found(_link(event, number), _words(text), event.table is not None))
        if isinstance(event, End):
            patch.state["ending"] |= {"sources": self._behind(event.answer), "files": _files(self._written)}

    def with_source(self, seq: int, number: int) -> Observation:
        observation = self._with_sources.get(seq)
        if observation is None or number >= len(observation.sources) or observation.sources[number].url:
            raise UserError("This run has no such source.")
        return observation

    def _behind(self, answer: str | None) -> list[Json]:
        """Of what the agent found, whatever has the most words in common with its answer."""
        said = _words(answer or "")
        ranked = sorted(self._found if answer else [], key=lambda found: -len(said & found.words))
        best = len(said & ranked[0].words) if ranked else 0
        links: dict[str, Json] = {}
        for found in ranked:
            if 2 * len(said & found.words) >= best or (found.is_query and said & found.words):
                links.setdefault(found.link["title"], found.link)
        return list(links.values())[:_MOST_ANSWER_SOURCES]


def _link(observation: Observation, number: int) -> Json:
    source = observation.sources[number]
    if not source.url:
        return {"title": source.title, "opens": f"{observation.seq}/{number}"}
    return {"title": source.title, **({"url": source.url} if re.match(r"https?://", source.url) else {})}


def _distinct(sources: list[Source]) -> list[int]:
    titles = [source.title for source in sources]
    return [titles.index(title) for title in dict.fromkeys(titles)]


def _files(wrote: dict[str, str]) -> list[Json]:
    return [{"name": name, "sha256": sha256} for name, sha256 in wrote.items()]


def _is_id(column: str) -> bool:
    return bool(re.search(r"(^|_| )id$", column.lower()))


def _words(text: str) -> set[str]:
    ungrouped = re.sub(r"(?<=\d),(?=\d{3})", "", text[:20_000].casefold())
    return set(re.findall(r"[\u4e00-\u9fff]|\d+|[^\W\d\u4e00-\u9fff]{4,}", ungrouped))
