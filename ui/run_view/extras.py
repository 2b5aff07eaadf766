"""What an Observation or an answer carries besides its text: sources, tables, charts and written files."""

import re
from dataclasses import dataclass

from engine.errors import UserError
from engine.events import AnyEvent, End, Observation, Start
from engine.tool import Chart, Series, Source, Table
from engine.values.event_parts import Json
from ui.run_view.markdown import tables_in
from ui.run_view.patch import Patch

_MOST_ANSWER_SOURCES = 6
_MOST_BARS, _MOST_CHARTS = 24, 6
_PERIOD = re.compile(r"(19|20)\d\d(-(W?\d\d|Q\d)(-\d\d)?)?")


def extras(observation: Observation) -> Json:
    """For its row in the timeline."""
    table = observation.table
    drawn = observation.chart or (table and chart(table))
    found = {
        "sources": [_link(observation, number) for number in _distinct(observation.sources)],
        "table": table and {**table.model_dump(), "chart": drawn and drawn.model_dump(), "place": str(observation.seq)},
        "files": _files(observation.wrote),
    }
    return {name: value for name, value in found.items() if value}


def chart(table: Table) -> Chart | None:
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
    series = Series.model_validate({"name": table.columns[figures[-1]], "values": columns[figures[-1]]})
    return Chart(shape="line" if is_series else "bars", title=series.name, labels=labels, series=[series])


@dataclass
class _Found:
    link: Json
    words: set[str]
    is_query: bool
    """Its result is a few values, so one word in common says much."""


class Extras:
    """Gathers a run's sources, tables and files, for its ending and for the routes that open them."""

    def __init__(self) -> None:
        self._with_sources: dict[int, Observation] = {}
        self.file_names: dict[str, str] = {}
        """By hash. No other file can be had through this run."""
        self.written_names: dict[str, str] = {}
        self.picture_types: dict[str, str] = {}
        self._tables: dict[str, tuple[Table, Chart | None]] = {}
        """By place: an Observation's `seq`, or which of the answer's tables it is."""
        self._offered: dict[str, str] = {}
        """The titles of those that go with the answer."""
        self._written: dict[str, str] = {}
        self._found: list[_Found] = []

    def apply(self, event: AnyEvent, patch: Patch) -> None:
        if isinstance(event, Start | Observation):
            wrote = event.inherited if isinstance(event, Start) else event.wrote
            self._written |= wrote
            self.written_names |= {sha256: name for name, sha256 in wrote.items()}
            self.file_names |= self.written_names
        if isinstance(event, Start):
            self.file_names |= {one.file.sha256: one.file.name for one in event.attachments}
            self.file_names |= {one.sha256: one.title for one in event.pictures}
            self.picture_types = {one.sha256: one.media_type for one in event.pictures}
        if isinstance(event, Observation):
            self._tables |= {str(event.seq): (event.table, event.chart)} if event.table else {}
            self._with_sources |= {event.seq: event} if event.sources else {}
            self.file_names |= {source.sha256: source.file for source in event.sources if source.sha256}
            parts = event.text.split("\n\n" if "\n\n" in event.text else "\n")
            for number in range(len(event.sources)):
                text = parts[number] if len(parts) == len(event.sources) else event.text
                self._found.append(_Found(_link(event, number), _words(text), event.table is not None))
        if isinstance(event, End):
            patch.state["ending"] |= {"sources": self._behind(event.answer), "files": _files(self._written)}
            patch.state["ending"] |= self._to_hand_on(event.answer) if event.answer is not None else {}

    def table(self, place: str, only_offered: bool = False) -> tuple[Table, Chart | None]:
        if place not in (self._offered if only_offered else self._tables):
            raise UserError("This run has no such table.")
        return self._tables[place]

    def with_source(self, seq: int, number: int) -> Observation:
        observation = self._with_sources.get(seq)
        if observation is None or number >= len(observation.sources) or observation.sources[number].url:
            raise UserError("This run has no such source.")
        return observation

    def _to_hand_on(self, answer: str) -> Json:
        """A chart that was drawn again replaces the one with its title. An answer's own tables go before a query's."""
        latest = {drawn.title: (place, drawn) for place, (_, drawn) in self._tables.items() if drawn}
        charts = list(latest.values())[-_MOST_CHARTS:]
        queried = [place for place, (table, _) in self._tables.items() if len(table.rows) > 1]
        written = {f"answer-{number}": table for number, table in enumerate(tables_in(answer), 1)}
        self._tables |= {place: (table, None) for place, table in written.items()}
        titles = {place: f"table {place[7:]}" if len(written) > 1 else "the table" for place in written}
        titles = titles or dict.fromkeys([] if charts else queried[-1:], "the last query's rows")
        self._offered = {place: "the chart" if len(charts) == 1 else f"“{one.title}”" for place, one in charts} | titles
        tables = [{"title": title, "place": place} for place, title in self._offered.items()]
        return {"charts": [drawn.model_dump() for _, drawn in charts], "tables": tables}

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
