"""What is wrong with a draft, each thing at the setting that has it, and what else only the server can tell of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel, ValidationError

from engine.agents.default_limits import fitting_limits, shortfall
from engine.agents.references import names_in, with_models
from engine.errors import StorageError, UserError
from engine.inventory.drafts import Draft
from engine.inventory.inventory import file_choice
from engine.log import narration
from engine.models.traits import always_thinks
from engine.spec import AgentSpec, Limits, ToolUse
from engine.strategies import find_strategy, options_of
from engine.strategies.stages import TeamOptions
from engine.support.validation import reason
from engine.tools.build import build_tools
from engine.tools.builtin import AGENT
from engine.values.event_parts import Json
from engine.workspace import Workspace
from ui.editor.catalogue import model_facts
from ui.run_view.progress import limits_in_words

Path = Sequence[str | int]
_MOST_FILES_NAMED = 30


def check(space: Workspace, draft: Draft) -> Json:
    return _Check(space, draft).outcome()


class _Check:
    def __init__(self, space: Workspace, draft: Draft) -> None:
        self._space, self._draft, self._problems = space, draft, list[Json]()

    def outcome(self) -> Json:
        spec = self._parsed(AgentSpec, self._draft.document, ())
        if spec and self._parsed(find_strategy(spec.strategy).options, spec.strategy.options, ["strategy"]):
            with self._at(["strategy"]):  # An agent that it carries may be at fault.
                return {**self._about(self._space.drafts.spec(self._draft)), "problems": self._problems}
        return {"problems": self._problems}

    def _about(self, spec: AgentSpec) -> Json:
        space, options = self._space, options_of(spec.strategy)
        model = spec.model or space.models.default()
        models = [model_facts(space, one) for one in dict.fromkeys([model, *names_in(spec, with_models)])]
        if missing := space.models.missing_connection(model):
            self._note(["model"], missing)
        elif models[0]["needsKey"]:
            self._note(["model"], "Claude needs an API key." if space.is_owner else "Claude is not set up here.")
        elif find_strategy(spec.strategy).wants_no_thoughts and always_thinks(model):
            self._note(["model"], narration.always_thinks(models[0]["label"]), is_mild=True)
        if isinstance(options, TeamOptions):
            for index, one in enumerate(options.assignments):
                self._teammate(spec, one.agent, ["strategy", options.listed_as, index, "agent"])
        tools = [self._tool(spec, use, ["tools", index]) for index, use in enumerate(spec.tools)]
        return {"models": models, "tools": tools, "sees": space.models.sees(model, spec), **self._limits(spec, model)}

    def _limits(self, spec: AgentSpec, model: str) -> Json:
        fitting = fitting_limits(spec)
        wanted = spec.limits.falling_back_on(fitting)
        allowed: Limits = self._space.permissions.lowered(wanted)
        if warning := shortfall(spec, free=self._space.models.is_free(model)):
            self._note(["limits"], warning)
        if over := [
            said for name, said in limits_in_words(allowed).items() if getattr(wanted, name) != getattr(allowed, name)
        ]:
            self._note(["limits"], f"Your teacher allows at most {', '.join(over)}.", is_mild=True)
        return {"limits": fitting.model_dump()}

    def _teammate(self, spec: AgentSpec, reference: str | None, path: Path) -> None:
        """It is checked as the only one, so that its faults are told apart from the others'."""
        if reference:
            alone = AgentSpec(name=spec.name, tools=(ToolUse(use=AGENT).changed(agent=reference),), agents=spec.agents)
            drafts = self._space.drafts
            with self._at(path):
                self._space.agents.checked_team(alone, drafts.origin(self._draft), drafts.edited_members(self._draft))

    def _tool(self, spec: AgentSpec, use: ToolUse, path: Path) -> Json:
        inventory, handout = self._space.inventory, self._space.drafts.handouts().get(self._draft.key)
        if use.use == AGENT:
            self._teammate(spec, str(use.options.get("agent") or ""), path)
            return {}
        with self._at(path):
            inventory.check(use)
            resolved = inventory.resolved(use)
            if not (handout and any(use.options == lent.options for lent in handout.spec.tools if lent.use == use.use)):
                inventory.permissions.checked_tool(resolved, inventory.connections)
            kind = inventory.kinds[resolved.use]
            if kind.files_of and all(other.use != kind.files_of for other in spec.tools):
                self._note(
                    path,
                    f"It reads the files of {inventory.kinds[kind.files_of].title}. Add that tool too.",
                    is_mild=True,
                )
            if not kind.reader:
                return {"changesWorld": build_tools(resolved, kind, inventory.supplies())[0].tool.changes_world}
            files = [file if isinstance(file, str) else file.name for file in file_choice(resolved).files]
            if kind.reader.samples and not files:
                self._note(path, "It has no files to read. Drop one on the page.", is_mild=True)
            return {"files": files[:_MOST_FILES_NAMED], "fileCount": len(files)}
        return {}

    def _parsed(self, shape: type[BaseModel], value: Any, path: Path) -> Any:
        try:
            return shape.model_validate(value)
        except ValidationError as error:
            for problem in error.errors()[:20]:
                self._note([*path, *problem["loc"]], f"{(said := reason(problem))[0].upper()}{said[1:]}.")
        return None

    @contextmanager
    def _at(self, path: Path) -> Iterator[None]:
        try:
            yield
        except StorageError:
            raise
        except UserError as error:
            self._note(path, str(error))

    def _note(self, path: Path, text: str, is_mild: bool = False) -> None:
        self._problems.append({"path": ".".join(map(str, path)), "text": text, "isMild": is_mild})
