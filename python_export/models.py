"""A model's entry in a script."""

from engine.conversation.role import Role
from engine.conversation.system_prompt import RequestSetup, takes_examples
from engine.errors import UserError
from engine.models.base import Setup
from engine.models.local.weights import Weights, catalogue
from engine.run import ReadyAgent
from engine.settings.model_directory import ModelDirectory, NeedsDownload
from engine.spec import AgentSpec
from engine.strategies import find_strategy
from engine.support.model_id import HUMAN, ModelId
from engine.values.event_parts import Json, ModelInfo
from python_export.draft import Draft
from python_export.literals import Called, Name

_WRITTEN_BY_THE_SCRIPT = {"model", "messages", "system", "tools", "cache_control", "max_tokens"}
_NEVER_SENT = {"stream", "stream_options", "return_progress"}


class Models:
    def __init__(self, directory: ModelDirectory, draft: Draft) -> None:
        self._directory, self._draft = directory, draft

    def checked(self, model: str) -> str:
        if model == HUMAN:
            raise UserError("A script cannot have you as its model. Choose another model, then export it.")
        if missing := self._directory.missing_connection(model):
            raise UserError(missing)
        return model

    def sender(self, model: str) -> Name:
        senders = {"anthropic": "send_to_claude", "openai": "send_to_openai", None: "send_to_local"}
        return self._draft.code(senders[ModelId.parse(model).provider])

    def entry(self, model: str, ready: ReadyAgent) -> Name:
        agent, setup, draft = ready.agent, self._setup(model, ready), self._draft
        send, protocol = self.sender(model), type(setup.protocol).__name__
        wrapper = {"JsonProtocol": "in_json", "TextProtocol": "in_text"}.get(protocol)
        asked = setup.protocol.setup(setup.toolbox.infos)
        usual, quiet = (self._options(setup, asked, agent, thinking) for thinking in (True, False))
        about: Json = {
            "send": draft.bound(draft.code(wrapper), send) if wrapper else send,
            **self._place(model),
            "reply_tokens": agent.reply_tokens or setup.model.reply_tokens,
            "hidden_tokens": setup.model.hidden_tokens,
            "longest_result": setup.model.longest_result,
            "options": usual,
            "without_thoughts": quiet if quiet != usual else None,
            "takes_examples": takes_examples(agent, setup.model),
        }
        if self._directory.is_small(model) if agent.guidance == "auto" else agent.guidance:
            draft.notes.append("Guidance for small models, so it may get fewer answers right than in Loopglass.")
        given = {name: value for name, value in about.items() if value or name == "address"}
        return draft.value("MODEL", Called(draft.code("Model"), [ModelId.parse(model).name or "local"], given))

    def examples(self, model: str, ready: ReadyAgent) -> list[Json]:
        setup = self._setup(model, ready)
        shown = setup.toolbox.examples if takes_examples(ready.agent, setup.model) else []
        return [message for example in shown for message in setup.protocol.demonstrate(example, setup.toolbox)]

    def _setup(self, model: str, ready: ReadyAgent) -> RequestSetup:
        """As a run without guidance has it."""
        directory, strategy = self._directory, find_strategy(ready.agent.strategy)
        memory = ready.agent.memory.model_copy(update={"structured_thoughts": False})
        agent = ready.agent.model_copy(update={"guidance": False, "memory": memory})
        thoughts = False if strategy.wants_no_thoughts else None if strategy.uses_tools else True
        info = ModelInfo(label=model, protocol=directory.protocol(model, agent), free=False)
        exact = f"local:{self._weights(model).id}" if ModelId.parse(model).is_local else model
        role = Role(tools=strategy.uses_tools, thoughts=thoughts)
        return RequestSetup.of(agent, role, directory.connect(exact, only_to_replay=True), info, ready.toolbox)

    def _weights(self, model: str) -> Weights:
        """They need not be downloaded yet."""
        try:
            return self._directory.weights(model)
        except NeedsDownload as missing:
            return missing.weights or catalogue()[0]

    def _options(self, setup: RequestSetup, asked: Setup, agent: AgentSpec, thinking: bool) -> Json:
        body = setup.model.open("", Setup(tools=asked.tools, stop=asked.stop, thinking=thinking, effort=agent.effort))
        suffix = body["messages"][0]["content"] if ModelId.parse(setup.model.id).is_local else ""
        kept = {name: value for name, value in body.items() if name not in _WRITTEN_BY_THE_SCRIPT | _NEVER_SENT}
        return kept | ({"system_suffix": suffix} if suffix else {})

    def _place(self, model: str) -> Json:
        directory, notes, parsed = self._directory, self._draft.notes, ModelId.parse(model)
        if parsed.is_local:
            notes.append("The local model's weights. On another computer, set LOOPGLASS_GGUF to a .gguf file.")
            return {"address": str(self._weights(model).path)}
        known, price = directory.settings.about(parsed.back_end), directory.price(model)
        if directory.settings.key_source(parsed.back_end) or not directory.is_free(model):
            notes.append(f"Your key. The script reads {known.key_variable}.")
        if not price:
            notes.append(f"A price for {directory.label(model)}, so its cost is not limited.")
        return {
            "address": directory.settings.base_url(parsed.back_end),
            "key_variable": known.key_variable,
            "address_variable": known.url_variable,
            "dollars_a_token": price and tuple(round(price[side] / 1e6, 15) for side in ("input", "output")),
        }
