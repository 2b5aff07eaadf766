"""The models as a member meets them: only those that the owner allows, and nothing to download."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from engine.errors import NotAllowed, UserError
from engine.models.base import Model
from engine.models.local.weights import Weights
from engine.settings.class_rules import Rules
from engine.settings.model_directory import ModelDirectory, NeedsDownload
from engine.settings.settings import Settings
from engine.spec import AgentSpec
from engine.support.model_id import HUMAN, ModelId
from engine.values.event_parts import ModelInfo

if TYPE_CHECKING:
    from engine.models.local.install import Installation, Offer


class MemberModels(ModelDirectory):
    def __init__(self, settings: Settings, rules: Callable[[], Rules]) -> None:
        super().__init__(settings)
        self._rules = rules

    def choices(self) -> list[str]:
        return [*self._rules().allowed_models(super().default), HUMAN]

    def default(self) -> str:
        return super().default() if super().default() in self.choices() else self.choices()[0]

    def calls_at_once(self, model: str) -> int:
        return self._rules().calls_at_once if ModelId.parse(model).provider else 1

    def searcher(self) -> str:
        for model in map(ModelId.parse, (self.default(), *self.choices())):
            if model.can_search:
                return str(model.with_search())
        raise NotAllowed("Web search needs Claude, which your teacher has not allowed. Turn that tool off.")

    def label(self, model: str) -> str:
        return "On the class server (free)" if model == "local" else super().label(model)

    def what_leaves(self, model: str) -> str:
        if ModelId.parse(model).provider:
            return "Your instructions, task and tool results go to the model service that your teacher chose."
        return "Nothing leaves the class server."

    def resolve(self, model: str | None, agent: AgentSpec) -> tuple[str, ModelInfo]:
        self._check(model := model or self.default())
        try:
            resolved = super().resolve(model, agent)
        except NeedsDownload:
            raise NotAllowed("The class server has no model yet. Ask your teacher to download one.") from None
        rules = self._rules()
        if self.sample_cost(model) is None and (rules.member_budget, rules.class_budget) != (
            None,
            None,
        ):
            raise NotAllowed(f"No budget can count {self.label(model)}. Ask your teacher to enter its price.")
        return resolved

    def connect(self, model: str, only_to_replay: bool = False) -> Model:
        if not only_to_replay:
            self._check(model)
        return super().connect(model, only_to_replay)

    def install(self, offer: "Offer") -> "Installation":
        raise NotAllowed

    def remove_local(self, weights: Weights) -> None:
        raise NotAllowed

    def _check(self, model: str) -> None:
        allowed = self.choices()
        with suppress(UserError):
            allowed += [f"local:{self.weights('local').id}"] if "local" in allowed else []
        if str(ModelId.parse(model).with_search(False)) not in allowed:
            names = ", ".join(map(self.label, self.choices()))
            raise NotAllowed(f"Your teacher has not allowed that model. Choose one of these: {names}.")
