"""Named connections: the model servers that the owner adds, and the kinds of server that Loopglass knows."""

import re
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from engine.errors import UserError
from engine.support.model_id import BUILT_IN, CONNECTION_NAME

KindId = Literal["ollama", "lmstudio", "openai", "gemini", "openrouter", "deepseek", "mistral", "groq", "other"]


@dataclass(frozen=True)
class ServerKind:
    title: str
    name: str
    """What a connection to it is usually called."""
    url: str
    price_list: str = ""
    """Its id in `genai-prices`."""
    needs_key: bool = False
    runs_models: bool = False
    """It runs the models itself, where another server may pass each call on to a paid service."""


def _hosted(title: str, name: str, url: str, price_list: str) -> ServerKind:
    return ServerKind(title, name, url, price_list, needs_key=True)


KINDS: dict[KindId, ServerKind] = {
    "ollama": ServerKind("Ollama", "ollama", "http://localhost:11434/v1", runs_models=True),
    "lmstudio": ServerKind("LM Studio", "lmstudio", "http://localhost:1234/v1", runs_models=True),
    "openai": _hosted("OpenAI", "openai-api", "https://api.openai.com/v1", "openai"),
    "gemini": _hosted("Gemini", "gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "google"),
    "openrouter": _hosted("OpenRouter", "openrouter", "https://openrouter.ai/api/v1", "openrouter"),
    "deepseek": _hosted("DeepSeek", "deepseek", "https://api.deepseek.com/v1", "deepseek"),
    "mistral": _hosted("Mistral", "mistral", "https://api.mistral.ai/v1", "mistral"),
    "groq": _hosted("Groq", "groq", "https://api.groq.com/openai/v1", "groq"),
    "other": ServerKind("Another address", "", "", "openai"),
}


class Server(BaseModel, frozen=True):
    kind: KindId = "other"
    url: str


def checked_name(name: str) -> str:
    name = "-".join(name.lower().split())
    if not re.fullmatch(CONNECTION_NAME, name):
        raise UserError(
            "A connection's name starts with a letter, and has up to 40 letters (a to z), digits and hyphens. "
            "Write it like office-server."
        )
    if name in BUILT_IN:
        raise UserError(f"The name “{name}” is one of Loopglass's own. Choose another.")
    return name


def key_variable(name: str) -> str:
    """Not the service's usual variable, which a connection of that name could send to any address."""
    return f"LOOPGLASS_KEY_{name.upper().replace('-', '_')}"


def is_ollama_cloud(server: Server, model: str) -> bool:
    """Ollama lists these beside its own, and passes their calls on to ollama.com."""
    return server.kind == "ollama" and model.lower().endswith((":cloud", "-cloud"))
