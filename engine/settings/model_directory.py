"""The models that a person can choose, and what each choice leads to."""

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from engine.errors import UserError
from engine.models import traits
from engine.models.base import Model, Usage
from engine.models.errors import Endpoint
from engine.models.local import weights as local
from engine.models.local.prompt_caches import PromptCaches
from engine.models.prices import Price, Pricing, is_sold
from engine.models.traits import always_thinks, plain_name, takes_no_tools
from engine.settings.servers import KINDS, is_ollama_cloud
from engine.settings.settings import PROVIDERS, Settings
from engine.spec import AgentSpec, ProtocolName
from engine.support.loopback import on_this_computer
from engine.support.model_id import HUMAN, ModelId
from engine.values.event_parts import ModelInfo

if TYPE_CHECKING:
    from engine.models.local.install import Installation, Offer

DEFAULT_CLAUDE = "claude-sonnet-5-6"
# Offered until the API has listed its own.
KNOWN_CLAUDES = {
    "claude-sonnet-5-6": "Claude Sonnet 5.6",
    "claude-opus-5-6": "Claude Opus 5.6",
    "claude-haiku-5-5": "Claude Haiku 5.5",
    "claude-fable-5-2": "Claude Fable 5.2",
}
_NO_CHARGE = Price(input=0, output=0)


class NeedsDownload(UserError):
    def __init__(self, weights: local.Weights | None) -> None:
        super().__init__(
            f"{weights.title if weights else 'The local model'} has not been downloaded yet. Download it in Settings."
        )
        self.weights = weights
        """None when the choice of weights is still open."""


class ModelDirectory:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.prompt_caches = PromptCaches(settings.secrets_file.with_name("prompt-caches"))
        self.installation: Installation | None = None
        """The latest download. It goes on when its page is closed."""

    def install(self, offer: "Offer") -> "Installation":
        from engine.models.local.install import Installation

        if not self.installation or self.installation.state != "working":
            self.installation = Installation(offer)
        return self.installation

    def set_default_local(self, weights: local.Weights) -> None:
        with self.settings.changing() as preferences:
            preferences.local_model = weights.id

    def remove_local(self, weights: local.Weights) -> None:
        """A file of the person's own is forgotten, never deleted."""
        try:
            weights.remove()
        except OSError as error:
            raise UserError(f"{weights.title} cannot be removed ({error.strerror}). Restart and try again.") from error
        self.prompt_caches.drop(weights)
        with self.settings.changing() as preferences:
            if preferences.local_model == weights.id:
                preferences.local_model = ""

    def default(self) -> str:
        if not self.settings.key_source("anthropic"):
            return "local"
        listed = self.listed("anthropic")
        sonnets = (name for name in listed if "sonnet" in name)
        return f"anthropic:{DEFAULT_CLAUDE if DEFAULT_CLAUDE in listed else next(sonnets, DEFAULT_CLAUDE)}"

    def calls_at_once(self, model: str) -> int | None:
        """None if there is no line for it."""
        return None if ModelId.parse(model).provider else 1

    def searcher(self) -> str:
        return str(ModelId.parse(self.default()).with_search())

    def choices(self) -> list[str]:
        downloaded = local.installed()
        particular = [f"local:{weights.id}" for weights in downloaded] if len(downloaded) > 1 else []
        remote = [f"{each}:{name}" for each in self.settings.connections() for name in self.listed(each)]
        return ["local", *particular, *remote, HUMAN]

    def listed(self, connection: str) -> dict[str, str]:
        fallback = KNOWN_CLAUDES if connection == "anthropic" else {}
        if not self.settings.is_set_up(connection):
            return fallback
        return self.settings.preferences.listed_models.get(self.listing_key(connection)) or fallback

    def listing_key(self, connection: str) -> str:
        """Two connections to one address can have keys that open different models."""
        url = self.settings.base_url(connection)
        return url if connection in PROVIDERS else f"{connection} {url}"

    def label(self, model: str) -> str:
        name = (parsed := ModelId.parse(model)).name
        if model == HUMAN:
            return "You (be the model)"
        if parsed.connection and parsed.connection not in PROVIDERS:
            return f"{plain_name(name)} on {self.settings.about(parsed.connection).title}"
        if parsed.provider:
            title = self.listed(parsed.provider).get(name) or KNOWN_CLAUDES.get(name, name)
            return f"{title} with web search" if parsed.searches else title
        try:
            return f"{local.find(name).title} on this computer" if name else "On this computer (free)"
        except UserError:
            return name

    def what_leaves(self, model: str) -> str:
        connection = (parsed := ModelId.parse(model)).connection
        if connection is None:
            return "Nothing leaves this computer."
        if missing := self.missing_connection(model):
            return missing
        if (server := self.settings.server(connection)) and is_ollama_cloud(server, parsed.name):
            return "Your instructions, task and tool results leave this computer for Ollama's cloud."
        address = urlsplit(url := self.settings.base_url(connection))
        if on_this_computer(url):
            return f"Your instructions, task and tool results go to {address.netloc}, a server on this computer."
        return f"Your instructions, task and tool results leave this computer for {address.netloc}."

    def missing_connection(self, model: str) -> str:
        """What to do, if the model's connection is not here."""
        connection = ModelId.parse(model).connection
        if connection is None or connection in self.settings.connections():
            return ""
        return (
            f"The model {model} needs a connection called “{connection}”, and there is none here. "
            "Add it in Settings, under Model servers, or choose another model."
        )

    def is_free(self, model: str) -> bool:
        connection = (parsed := ModelId.parse(model)).connection
        if connection is None:
            return True
        server = self.settings.server(connection)
        if not server or not on_this_computer(server.url) or is_ollama_cloud(server, parsed.name):
            return False
        if self.settings.preferences.prices.get(model, _NO_CHARGE) != _NO_CHARGE:
            return False
        if server.kind == "other":  # A key, or a paid model's name, is the sign of a proxy to a paid service.
            return not (self.settings.key_source(connection) or is_sold(parsed.name))
        return KINDS[server.kind].runs_models

    def weights(self, model: str) -> local.Weights:
        name = ModelId.parse(model).name or self.settings.preferences.local_model
        weights = local.find(name) if name else None
        if weights is None or (weights.failed_to_load and not ModelId.parse(model).name):
            weights = local.best_installed()
        if weights is None or not weights.installed:
            raise NeedsDownload(weights)
        return weights

    def resolve(self, model: str | None, agent: AgentSpec) -> tuple[str, ModelInfo]:
        """The exact model that a run would use. Says what is missing, before the run starts."""
        model = model or self.default()
        connection, protocol = ModelId.parse(model).connection, self.protocol(model, agent)
        if model == HUMAN:
            return model, ModelInfo(label="You as the model", protocol=protocol, free=True)
        if connection is None:
            weights = self.weights(model)
            return f"local:{weights.id}", ModelInfo(
                label=weights.title, protocol=protocol, free=True, is_small=self.is_small(model)
            )
        self._service_for(model)
        label, free = self.label(model), self.is_free(model)
        return model, ModelInfo(
            label=label,
            protocol=protocol,
            free=free,
            always_thinks=always_thinks(model),
            is_small=self.is_small(model),
            sees=self.sees(model, agent),
        )

    def sees(self, model: str, agent: AgentSpec) -> bool:
        parsed = ModelId.parse(model)
        is_known_to = parsed.provider == "anthropic" or traits.sees_pictures(parsed.name)
        return parsed.connection is not None and (is_known_to or agent.sees_pictures)

    def is_small(self, model: str) -> bool:
        """Where its name gives no size, one that runs on this computer is taken to be."""
        parsed = ModelId.parse(model)
        if model == HUMAN or parsed.provider == "anthropic":
            return False
        by_name = traits.is_small(parsed.name.rpartition("/")[2])
        return self.is_free(model) if by_name is None else by_name

    def protocol(self, model: str, agent: AgentSpec) -> ProtocolName:
        if agent.protocol != "auto":
            return agent.protocol
        if ModelId.parse(model).provider:
            usual: ProtocolName = "json" if takes_no_tools(ModelId.parse(model).name) else "native"
            return self.settings.preferences.protocols.get(self.protocol_key(model)) or usual
        return "text" if model == HUMAN else "json"

    def price(self, model: str) -> dict[str, float] | None:
        """Dollars for a million tokens in and out, on a short call."""
        pricing = self._pricing(model)
        costs = {"input": pricing.cost(Usage(1_000, 0)), "output": pricing.cost(Usage(0, 1_000))}
        return None if None in costs.values() else {name: round(1_000 * (cost or 0), 6) for name, cost in costs.items()}

    def sample_cost(self, model: str) -> float | None:
        """Of a thousand tokens each way. None when the price is unknown."""
        return self._pricing(model).cost(Usage(1_000, 1_000)) if ModelId.parse(model).provider else 0

    def _pricing(self, model: str) -> Pricing:
        parsed = ModelId.parse(model).with_search(False)
        connection, own = parsed.connection or "openai", self.settings.preferences.prices.get(str(parsed))
        if connection in PROVIDERS:
            return Pricing(connection, parsed.name, self.settings.base_url(connection), own)
        price_list = KINDS[server.kind].price_list if (server := self.settings.server(connection)) else ""
        price = _NO_CHARGE if self.is_free(model) else own
        return Pricing(price_list, parsed.name, self.settings.base_url(connection), price)

    def protocol_key(self, model: str) -> str:
        parsed = ModelId.parse(model)
        return f"{self.listing_key(parsed.connection or 'openai')} {parsed.name}"

    def _service_for(self, model: str) -> Endpoint:
        if missing := self.missing_connection(model):
            raise UserError(missing)
        return self.service(ModelId.parse(model).back_end)

    def service(self, connection: str) -> Endpoint:
        known = self.settings.about(connection)
        if not self.settings.is_set_up(connection):
            if connection not in PROVIDERS:
                raise UserError(f"{known.title} needs an API key. Paste one in Settings, or set {known.key_variable}.")
            if connection == "anthropic":
                raise UserError(f"Claude needs an API key. Paste one under Model, or set {known.key_variable}.")
            raise UserError(f"No OpenAI-compatible server is set up. Add one in Settings, or set {known.url_variable}.")
        name = "The model server" if connection == "openai" else known.title
        return Endpoint(name, self.settings.base_url(connection), self.settings.key(connection))

    def is_lm_studio(self, model: str) -> bool:
        server = self.settings.server(ModelId.parse(model).back_end)
        return server is not None and server.kind == "lmstudio"

    def connect(self, model: str, only_to_replay: bool = False) -> Model:
        """The back ends are imported here, since they take over a second to load. A replay needs no key or weights."""
        parsed = ModelId.parse(model)
        provider, name = parsed.provider, parsed.name
        if model == HUMAN:
            from engine.models.human import Human

            return Human()
        if provider is None:
            from engine.models.local.model import LocalModel

            return LocalModel(local.find(name) if only_to_replay else self.weights(model), self.prompt_caches)
        url = self.settings.base_url(parsed.back_end)
        service = Endpoint(name, url, "none") if only_to_replay else self._service_for(model)
        pricing = self._pricing(model)
        if provider == "anthropic":
            from engine.models.claude import Claude
            from engine.models.claude_search import SearchingClaude

            return (SearchingClaude if parsed.searches else Claude)(name, self.label(model), service, pricing)
        from engine.models.lm_studio import LMStudio
        from engine.models.openai_compatible import OpenAICompatible

        connected = (LMStudio if self.is_lm_studio(model) else OpenAICompatible)(name, service, pricing)
        connected.id = model
        return connected
