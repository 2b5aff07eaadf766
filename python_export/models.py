"""A model's entry in a script."""

from typing import NamedTuple

from engine.conversation.role import Role
from engine.conversation.system_prompt import PINNED, RequestSetup, opening_packet, takes_examples
from engine.errors import UserError
from engine.guidance import layout
from engine.guidance.first_look import NOTHING, short_documents
from engine.models.base import Setup
from engine.models.local.weights import Weights, catalogue
from engine.protocols.base import THOUGHT_PARTS, ToolProtocol
from engine.protocols.json_schema import JsonProtocol
from engine.protocols.text import TextProtocol
from engine.run import ReadyAgent
from engine.settings.model_directory import ModelDirectory, NeedsDownload
from engine.spec import AgentSpec
from engine.strategies import find_strategy
from engine.support import background
from engine.support.model_id import HUMAN, ModelId
from engine.support.text import bullets, paragraphs
from engine.values.event_parts import Json, ModelInfo, ToolInfo
from python_export.draft import Draft
from python_export.literals import Called, Name

_WRITTEN_BY_THE_SCRIPT = {"model", "messages", "system", "tools", "cache_control", "max_tokens"}
_NEVER_SENT = {"stream", "stream_options", "return_progress"}


class Prefix(NamedTuple):
    """What stands before every task."""

    prompt: str
    tools: list[ToolInfo]
    examples: list[Json]
    documents: str
    """For a guided model: short documents whole, and the columns of the tables."""

    @property
    def schemas(self) -> list[Json]:
        return [{"name": t.sent_as, "description": t.description, "input_schema": t.parameters} for t in self.tools]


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
        asked = setup.protocol.setup(setup.toolbox.infos)
        usual, quiet = (self._options(setup, asked, agent, thinking) for thinking in (True, False))
        about: Json = {
            "send": self._in_its_protocol(self.sender(model), setup.protocol),
            **self._place(model),
            "reply_tokens": agent.reply_tokens or setup.model.reply_tokens,
            "hidden_tokens": setup.model.hidden_tokens,
            "longest_result": setup.model.longest_result,
            "takes_examples": takes_examples(agent, setup.model),
            "options": usual,
            "without_thoughts": quiet if quiet != usual else None,
        }
        given = {name: value for name, value in about.items() if value or name == "address"}
        return draft.value("MODEL", Called(draft.code("Model"), [ModelId.parse(model).name or "local"], given))

    def prefix(self, ready: ReadyAgent) -> Prefix:
        """For the model that uses the agent's tools."""
        agent = ready.agent
        setup = self._setup(agent.strategy.options.get("executor_model") or str(agent.model), ready)
        found = background.submit(short_documents(setup.toolbox)).result() if setup.is_guided else NOTHING
        offered, entries = setup.offered(found), opening_packet(agent, "", "", setup, found).added
        if setup.is_guided:
            self._draft.notes.append("The part of guidance that acts during a run, so it may get fewer answers right.")
        return Prefix(
            paragraphs(bullets(PINNED, agent.memory.pinned), agent.instructions, layout.RULES * setup.is_guided),
            layout.with_contents_apart(offered.tools)[0] if setup.is_guided else ready.toolbox.infos,
            [entry.message for entry in entries if entry.part == "example"],
            next((entry.message["content"] for entry in entries if entry.part == "documents"), ""),
        )

    def _in_its_protocol(self, send: Name, protocol: ToolProtocol) -> Name | Called:
        if not isinstance(protocol, JsonProtocol | TextProtocol):
            return send
        style: Json = {"format": protocol.reply_format(), "without_tools": protocol.reply_format(with_tools=False)}
        if isinstance(protocol, JsonProtocol):
            style["parts"] = list(THOUGHT_PARTS.get(protocol.thoughts, ()))
            style["endings"] = ["answer", *["not_found"] * protocol.may_give_up]
        wrapper = self._draft.code("in_json" if isinstance(protocol, JsonProtocol) else "in_text")
        return self._draft.bound(wrapper, send, self._draft.value("STYLE", style))

    def _setup(self, model: str, ready: ReadyAgent) -> RequestSetup:
        directory, agent, strategy = self._directory, ready.agent, find_strategy(ready.agent.strategy)
        thoughts = False if strategy.wants_no_thoughts else None if strategy.uses_tools else True
        protocol, is_small = directory.protocol(model, agent), directory.is_small(model)
        info = ModelInfo(label=model, protocol=protocol, free=False, is_small=is_small)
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
