"""Taking an agent to another computer, with its custom tools and, if wanted, its files. Secrets stay behind."""

from collections.abc import Container, Sequence
from typing import IO

from engine.agents.references import reading, tools_in, with_tools
from engine.agents.yaml_file import MAX_BYTES, write_agent
from engine.errors import UserError
from engine.events import AnyEvent
from engine.export.agent_zip import write_bundle
from engine.export.grants import Grant, Review
from engine.export.importing import AgentImport, Imported, opened_agent
from engine.export.run_screening import screened_run
from engine.export.screening import Screening
from engine.inventory.agents import Agents
from engine.inventory.inventory import Inventory, file_choice
from engine.lessons.format import Lesson, lesson_from
from engine.records import SavedAgent
from engine.runs.json_file import write_run
from engine.settings.model_directory import ModelDirectory
from engine.spec import AgentSpec, ToolUse
from engine.values.supplies import Progress, StoredFile, no_progress


class Transfer:
    """Whatever comes from a file gets only the grants that are passed in. Its `Review` lists those that it asks for."""

    def __init__(self, agents: Agents, inventory: Inventory, models: ModelDirectory) -> None:
        self._models = models
        self._agents, self._inventory, self._collections = agents, inventory, inventory.collections

    # Out

    def exported(self, spec: AgentSpec, saved: SavedAgent | None = None) -> str:
        """Refuses an agent whose sub-agent, tool, collection or upload is gone, as an import of it would."""

        def by_name(use: ToolUse) -> ToolUse:
            choice = file_choice(use)
            files = [file if isinstance(file, str) else file.name for file in choice.files]
            names = [self._collections.find(reference).name for reference in choice.collections]
            self._inventory.check(use.changed(files=None, collections=None))
            for file in choice.files if saved else ():  # Those of an agent file may be paths on the other computer.
                self._collections.pinned_one(file)
            return reading(use, files, names)

        return _readable(with_tools(self._agents.whole(spec, saved), by_name))

    def is_plain(self, spec: AgentSpec, saved: SavedAgent | None = None) -> bool:
        """Whether it has no files to offer. Quick enough for every redraw, it still raises if a part is gone."""
        choices = map(file_choice, tools_in(whole := self._agents.whole(spec, saved)))
        has_files = any(one.collections or not all(map(self._collections.is_sample, one.files)) for one in choices)
        return not has_files and len(whole.model_dump_json()) < MAX_BYTES / 10  # A large one may be refused.

    def export_with_files(self, output: IO[bytes], spec: AgentSpec, saved: SavedAgent | None = None) -> None:
        carried: dict[str, dict[str, StoredFile]] = {}
        loose = self._collections.free_name(f"{spec.name} files")

        def carry(use: ToolUse) -> ToolUse:
            choice, files = file_choice(use), []
            collections = [self._collections.find(reference) for reference in choice.collections]
            for collection in collections:
                carried[collection.name] = {f.name: self._inventory.blobs.file(f.pinned()) for f in collection.files}
            for file in map(self._collections.pinned_one, choice.files):
                name = file.name.replace("/", "_")
                if not file.is_sample:
                    stored = self._inventory.blobs.file(file.model_copy(update={"name": name}))
                    carried.setdefault(loose, {})[name] = stored
                files.append(name if file.is_sample else f"{loose}/{name}")
            return reading(use, files, [collection.name for collection in collections])

        self._agents.checked_team(spec, saved)
        agent = _readable(with_tools(self._agents.whole(spec, saved), carry))
        write_bundle(output, agent, {name: list(files.values()) for name, files in carried.items()})

    # In

    def review(self, content: IO[bytes]) -> Review:
        """Of an agent file or ZIP. It refuses one that could not be imported, and saves nothing."""
        with opened_agent(content) as (spec, bundle):
            return AgentImport(self._agents, self._inventory, spec, bundle).review()

    def imported(
        self, content: IO[bytes], progress: Progress = no_progress, granted: Container[Grant] = ()
    ) -> Imported:
        with opened_agent(content) as (spec, bundle):
            return AgentImport(self._agents, self._inventory, spec, bundle).save(granted, progress, self._models)

    def review_agent(self, spec: AgentSpec) -> Review:
        screening = Screening(self._inventory, self._agents)
        screening.agent(spec)
        return screening.review

    def review_runs(self, *runs: Sequence[AnyEvent]) -> Review:
        screening = Screening(self._inventory, self._agents)
        for events in runs:
            screened_run(events, screening)
        return screening.review

    def screened_run(self, events: Sequence[AnyEvent], granted: Container[Grant] = ()) -> list[AnyEvent]:
        return screened_run(events, Screening(self._inventory, self._agents, granted))

    def screened_lesson(self, lesson: Lesson, granted: Container[Grant] = ()) -> Lesson:
        runs = dict(lesson.runs)
        for name in lesson.runs:
            if (events := self.screened_run(lesson.events(name), granted)) != lesson.events(name):
                runs[name] = write_run(events)
        return lesson_from({**lesson.model_dump(mode="json", exclude_defaults=True), "runs": runs})


def _readable(spec: AgentSpec) -> str:
    text = write_agent(spec)
    if len(text.encode()) > MAX_BYTES:
        raise UserError(
            "With its sub-agents and tools, this agent is over 1 MB, the most that can be imported. "
            "Shorten it, or export its sub-agents one by one."
        )
    return text
