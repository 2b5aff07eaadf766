"""Running one agent with no workspace and no database. An exported script starts here."""

import argparse
import asyncio
import base64
import importlib
import json
import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, cast

from engine.errors import UserError
from engine.events import AnyEvent, End, Question, Response, Start
from engine.log import narration
from engine.log.log import Log, timestamp
from engine.models.base import Model
from engine.models.errors import Endpoint
from engine.models.prices import Price, Pricing
from engine.records import Controls
from engine.run import ReadyAgent, Run
from engine.runtime.execute import execute
from engine.spec import AgentSpec, PinnedFile, ToolUse
from engine.support.model_id import ModelId
from engine.support.text import well_formed
from engine.tools.blobs import Blobs
from engine.tools.build import toolbox_of
from engine.tools.run_folder import RunFolder, written
from engine.values.event_parts import AgentSnapshot, Json, ModelInfo
from engine.values.fields import read_inputs
from engine.values.supplies import Program, Secret, Services, StoredFile, Supplies


def main(agent: Json, models: Json, setup: Json, scratch: Path, beside: Path) -> int:
    """`scratch` is removed afterwards. `beside` is the script's own folder."""
    parser = argparse.ArgumentParser(description="Runs the agent on a task, and prints its answer.")
    parser.add_argument("task")
    parser.add_argument("--input", action="append", default=[], metavar="NAME=VALUE", help="one of its inputs")
    parser.add_argument("--yes", action="store_true", help="approve plans and calls")
    parser.add_argument("--json", action="store_true", help="print every event, one a line")
    options = parser.parse_args()
    try:
        if not (options.task.strip() or options.input):
            raise UserError("The task is empty.")
        end = asyncio.run(_run(_Assembly(setup, scratch, beside), agent, models, options))
    except UserError as error:
        print(error, file=sys.stderr)
        return 2
    if end.answer is None:
        print(f"No answer. {end.why} {end.advice}", file=sys.stderr)
    elif not options.json:
        print(end.answer if end.output is None else json.dumps(end.output, ensure_ascii=False), flush=True)
        if end.unsourced:
            print(narration.no_source(end.unsourced), file=sys.stderr)
    return int(end.answer is None)


async def _run(assembly: "_Assembly", agent: Json, models: Json, options: argparse.Namespace) -> End:
    def show(event: AnyEvent, earlier: Sequence[AnyEvent]) -> None:
        if options.json and isinstance(event, End):  # The log leaves an empty list out.
            print(json.dumps(event.model_dump(mode="json") | {"unsourced": event.unsourced}), flush=True)
        elif options.json:
            print(event.model_dump_json(), flush=True)

    ready_agent, log = assembly.ready_agent(agent), Log("script", show)
    connected = {id: _connect(id, about) for id, about in models.items()}
    infos = {id: ModelInfo.model_validate(about) for id, about in models.items()}
    task, today = well_formed(options.task.strip()), datetime.now().astimezone().date().isoformat()
    log.add(
        Start(
            task=task,
            inputs=read_inputs(ready_agent.agent.inputs, dict(one.partition("=")[::2] for one in options.input)),
            today=today,
            models=infos,
            at=timestamp(),
            secrecy=ready_agent.secrecy,
            **dict(_snapshot(ready_agent)),
        )
    )
    run = Run.of(log, connected, ready_agent, _Terminal(log, options.yes))
    try:
        return await execute(run.scope, run.answer(), asyncio.Event())
    finally:
        await assembly.supplies.close()
        assembly.hand_over(log.events)


def _snapshot(ready_agent: ReadyAgent) -> AgentSnapshot:
    team = {name: _snapshot(member) for name, member in ready_agent.team.items()}
    return AgentSnapshot(agent=ready_agent.agent, tools=ready_agent.toolbox.infos, team=team)


class _Assembly:
    def __init__(self, setup: Json, scratch: Path, beside: Path) -> None:
        self._tools, self._strategies = (
            {id: _imported(at) for id, at in setup[part].items()} for part in ("tools", "strategies")
        )
        self._scratch, self._beside, self._blobs = scratch, beside, Blobs(scratch)
        self.supplies = Supplies(_Surroundings(setup, beside), self._blobs.derived, RunFolder(self._blobs))

    def ready_agent(self, given: Json) -> ReadyAgent:
        agent = AgentSpec.model_validate({name: value for name, value in given.items() if name != "team"})
        team = {name: self.ready_agent(member) for name, member in given.get("team", {}).items()}
        uses = [(use, replace(self.supplies, files=self._files(use))) for use in agent.tools]
        toolbox = toolbox_of(agent, uses, self._tools, {name: m.agent for name, m in team.items()}, self.supplies)
        return ReadyAgent(agent, toolbox, self._strategies[agent.strategy.use].loop, team)

    def hand_over(self, events: Sequence[AnyEvent]) -> None:
        """What the agent wrote goes to a new folder, under plain names, so that nothing can be overwritten."""
        folder = Path(f"written-{datetime.now().astimezone():%Y%m%d-%H%M%S}-{os.getpid()}")
        for name, sha256 in written(events).items():
            folder.mkdir(exist_ok=True)
            (path := folder / re.sub(r"[^\w. -]|^\.", "_", name)).write_bytes(self._blobs.path(sha256).read_bytes())
            print(f"Wrote {path}", file=sys.stderr)

    def _files(self, use: ToolUse) -> list[StoredFile]:
        files = []
        for pinned in map(PinnedFile.model_validate, use.options.get("files", ())):
            path, packed = self._scratch / pinned.sha256, self._scratch / "packed" / pinned.sha256
            if packed.exists():
                path.write_bytes(base64.b85decode("".join(line[1:] for line in packed.read_text("ascii").split())))
            elif not (path := self._beside / Path(pinned.name).name).is_file():
                raise UserError(f"“{path.name}” was too large to go in this script. Put it in {self._beside}.")
            files.append(StoredFile(pinned.name, pinned.sha256, path, pinned.settings, pinned.is_sample))
        return files


def _imported(place: str) -> Any:
    module, _, name = place.partition(":")
    return getattr(importlib.import_module(module), name)


def _connect(id: str, about: Json) -> Model:
    parsed = ModelId.parse(id)
    provider, name = parsed.provider, parsed.name
    back_end = _imported(about["back_end"])
    model: Any
    if parsed.is_local:
        path = Path(os.environ.get("LOOPGLASS_GGUF") or about["weights"])
        if not path.is_file():
            raise UserError("The local model's weights are not here. Set LOOPGLASS_GGUF to the path of a .gguf file.")
        model = back_end(
            _imported("engine.models.local.weights:Weights")(id=str(path.absolute()), title=about["label"])
        )
    else:
        key, url = (os.environ.get(about[part], "").strip() for part in ("key_variable", "address_variable"))
        if provider == "anthropic" and not key:
            raise UserError("Claude needs an API key. Set ANTHROPIC_API_KEY.")
        url = (url or about["address"]).rstrip("/").removesuffix("/v1")
        url += "/v1" if provider == "openai" and not re.search(r"/v\d", url) else ""
        pricing = Pricing("", name, url, about["price"] and Price.model_validate(about["price"]))
        service = Endpoint(about["label"], url, key)
        model = back_end(name, *[about["label"]] * (provider == "anthropic"), service, pricing)
    model.id = id
    return cast(Model, model)


class _Surroundings:
    embed = None

    def __init__(self, setup: Json, beside: Path) -> None:
        self.services, self.has_claude = Services.model_validate(setup["services"]), setup["has_claude"]
        self.secrets = {
            name: Secret(value=os.environ[about["variable"]], origin=about["origin"])
            for name, about in setup["secrets"].items()
            if os.environ.get(about["variable"])
        }
        self._programs_file = beside / "mcp.json"

    @property
    def programs(self) -> Mapping[str, Program]:
        servers = json.loads(self._programs_file.read_bytes())["mcpServers"] if self._programs_file.exists() else {}
        return {name: Program.model_validate(server) for name, server in servers.items() if "url" not in server}


@dataclass(frozen=True)
class _Terminal:
    log: Log
    agreed: bool

    def controls(self) -> Controls:
        return Controls()

    def response(self, path: str) -> Response:
        question = self.log.find(Question, path)
        assert question
        shown = question.call.args if question.call else [subtask.task for subtask in question.plan or ()]
        is_yes_or_no = bool(question.call or question.plan)
        if is_yes_or_no and self.agreed:
            return Response(path=path)
        if not sys.stdin.isatty():
            return Response(path=path, declined=True, text="There is no terminal to ask in." * is_yes_or_no)
        print(json.dumps([question.text, shown], ensure_ascii=False), "[y/N]" * is_yes_or_no, file=sys.stderr)
        typed = sys.stdin.readline().strip()
        if is_yes_or_no:
            return Response(path=path, declined=typed.lower() not in ("y", "yes"))
        return Response(path=path, text=typed, declined=not typed)
