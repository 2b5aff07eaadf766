"""A model on this computer, through llama.cpp."""

import os
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import xllamacpp

from engine.errors import UserError
from engine.tool import Json
from python_export.parts.agent import Agent, Reply
from python_export.parts.models.openai_compatible import read_openai
from python_export.parts.run import RUN, Stop


def send_to_local(agent: Agent, messages: list[Json], max_tokens: int) -> Reply:
    system = {"role": "system", "content": f"{agent.system}\n\n{agent.model.options.get('system_suffix', '')}".strip()}
    request = {**agent.model.options, "max_tokens": max_tokens, "messages": [system, *messages]}
    if agent.schema:
        request["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": agent.schema}}
    response = local_server(agent.model.address).handle_chat_completions(request)
    if not RUN.steps:
        RUN.began = time.monotonic()  # Loading the model, and its first reading of the prompt, are not run time.
    if "choices" not in response:
        raise Stop("error", f"The local model could not reply: {response}")
    return read_openai(response)


@cache
def local_server(weights: str) -> xllamacpp.Server:
    path, params = os.environ.get("LOOPGLASS_GGUF") or weights, xllamacpp.CommonParams()
    params.model.path, params.n_ctx, params.n_parallel, params.verbosity = path, 8192, 1, 1
    # It also listens on a port, which nothing else is to use.
    params.hostnames, params.port, params.api_keys, params.ui = ["127.0.0.1"], 0, [os.urandom(16).hex()], False
    with suppress(RuntimeError):
        if Path(path).is_file():
            return xllamacpp.Server(params)
    raise UserError("The local model's weights could not be loaded. Set LOOPGLASS_GGUF to the path of a .gguf file.")
