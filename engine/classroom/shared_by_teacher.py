"""What the owner has put within members' reach: published agents and lessons with their files, and a run to follow."""

from contextlib import suppress
from dataclasses import replace

from engine.agents.default_limits import fitting_limits
from engine.agents.references import tools_in, with_tools
from engine.classroom.owner import Owner
from engine.errors import StorageError, UserError
from engine.inventory.inventory import file_choice
from engine.records import SavedAgent
from engine.spec import PinnedFile
from engine.tools.run_folder import files_in


class SharedByTeacher:
    def __init__(self, owner: Owner) -> None:
        self.owner = owner

    def agents(self) -> list[SavedAgent]:
        return list(filter(None, map(self._lent, self.owner.agents.published())))

    def agent(self, id: str | None) -> SavedAgent | None:
        published = self.owner.agents.published() if id else []
        return next((self._lent(agent) for agent in published if agent.id == id), None)

    def shown_run(self) -> str | None:
        run_id = self.owner.process_state.classroom.read().shown_run
        with suppress(UserError):  # It may have been deleted.
            return run_id and self.owner.runs.summary(run_id).id
        return None

    def has_file(self, sha256: str) -> bool:
        files = (file for agent in self.agents() for use in tools_in(agent.spec) for file in file_choice(use).files)
        if any(isinstance(file, PinnedFile) and file.sha256 == sha256 for file in files):
            return True
        if any(sha256 in lesson.files_read for lesson in self.owner.lessons.published().values()):
            return self.owner.inventory.blobs.path(sha256).is_file()  # An imported lesson can name anyone's file.
        return bool((run_id := self.shown_run()) and sha256 in files_in(self.owner.runs.events(run_id)))

    def _lent(self, agent: SavedAgent) -> SavedAgent | None:
        """Its files are named by their hashes, since a member cannot see the owner's collections."""
        spec = agent.spec
        if "limits" in (agent.locked or ()):  # One that is left open would grow with a member's choice of strategy.
            spec = spec.model_copy(update={"limits": spec.limits.falling_back_on(fitting_limits(spec))})
        try:
            return replace(agent, spec=with_tools(spec, self.owner.inventory.resolved))
        except StorageError:
            raise
        except UserError:  # A collection that it needs is gone.
            return None
