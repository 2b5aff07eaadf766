"""`loopglass check`: one tiny task for each strategy, to show whether a provider works with Loopglass."""

import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Literal, cast

from cli.arguments import model_named, typed
from cli.download import with_download
from cli.trace import printable
from engine.analysis.grading import holds
from engine.errors import UserError
from engine.events import AnyEvent, End, Observation, Reply
from engine.models.errors import CHOOSE_A_LISTED_MODEL
from engine.models.traits import spends_reply_on_thinking
from engine.runs.live_run import LiveRun
from engine.settings.model_directory import ModelDirectory
from engine.spec import AgentSpec, CatalogueRef
from engine.strategies import STRATEGIES, find_strategy
from engine.strategies.base import Strategy
from engine.strategies.presets import SIMPLEST
from engine.support.loopback import on_this_computer
from engine.support.model_id import HUMAN, ModelId
from engine.support.text import money, one_line
from engine.support.validation import checked
from engine.workspace import Workspace
from tool_library import TOOLS

Status = Literal["pass", "wrong", "fail", "skipped"]
"""With `wrong`, every exchange worked and only the model's answer was poor."""

_WITH_A_TOOL = "Use the calculator to work out 4871 * 362.", "1763302"
_WITHOUT_TOOLS = "What is 17 + 25?", "42"
_LIMITS = {"steps": 12, "tokens": 40_000, "seconds": 600}
_REPLY_TOKENS = 1_500
_REPLY_WITH_THINKING = 6_000
_CHEAP = {"anthropic": "anthropic:claude-haiku-5-5", "openai": "openai:gpt-6-luna"}


@dataclass(frozen=True)
class CheckResult:
    strategy: str
    status: Status
    why: str = ""
    advice: str = ""
    run: str | None = None
    cost_usd: float | None = 0


def check(options: Namespace) -> int:
    if not 0 <= options.budget <= 1_000:
        raise UserError("--budget should be a number of dollars, from 0 to 1000.")
    named = [find_strategy(CatalogueRef(use=typed(name))).id for name in options.strategy or STRATEGIES]
    # The plainest request goes first, so that a failure at the start is the connection's.
    strategies = [STRATEGIES[id] for id in sorted(dict.fromkeys(named), key=lambda id: id != SIMPLEST)]
    workspace = Workspace(TOOLS)
    model = _ready_model(workspace.models, options)
    print(printable(_introduction(workspace.models, model, options.budget)), file=sys.stderr)
    findings = []
    for finding in _findings(workspace, model, strategies, options.budget):
        findings.append(finding)
        print(json.dumps(asdict(finding)) if options.json else printable(_line(finding)), flush=True)
    counts, costs = Counter[str](finding.status for finding in findings), [finding.cost_usd for finding in findings]
    cost = None if None in costs else round(sum(filter(None, costs)), 10)
    totals = {status: counts[status] for status in ("pass", "wrong", "fail", "skipped")}
    words = "\n{pass} passed, {wrong} worked but answered wrongly, {fail} failed, {skipped} skipped.".format(**totals)
    print(json.dumps({"model": model, **totals, "cost_usd": cost}) if options.json else f"{words} Cost: {money(cost)}.")
    return int(bool(counts["fail"] or counts["skipped"]))


def _ready_model(models: ModelDirectory, options: Namespace) -> str:
    given = options.model and model_named(typed(options.model))
    agent = checked(AgentSpec, {"name": "Check", "model": given}, "Nothing was checked")
    if agent.model == HUMAN:
        raise UserError("The check needs a model that answers by itself. Choose one with --model.")
    return with_download(lambda: models.resolve(agent.model, agent)[0], agreed=options.yes)


def _introduction(models: ModelDirectory, model: str, budget: float) -> str:
    connection, words = ModelId.parse(model).connection, f"Checking {models.label(model)}"
    if connection is None or models.is_free(model):
        return f"{words}. It is free, and may take several minutes."
    url, price = models.settings.base_url(connection), models.sample_cost(model)
    if price is None and not on_this_computer(url):
        raise UserError(
            f"The price of {model} is unknown, so no budget could hold. Give its price in Settings, or 0 if it is free."
        )
    if price is None:
        return f"{words}. Its price is unknown, so the budget does not apply. If it costs money, price it in Settings."
    cheap = _CHEAP.get(connection, model)
    is_offered = connection == "anthropic" or url == models.settings.about(connection).default_url
    hint = f" For less, add: --model {cheap}" if is_offered and price > (models.sample_cost(cheap) or price) else ""
    return f"{words}, for {money(budget)} at most.{hint}"


def _findings(workspace: Workspace, model: str, strategies: Sequence[Strategy], left: float) -> Iterator[CheckResult]:
    has_replied = is_over = False
    for strategy in strategies:
        if is_over:
            yield CheckResult(strategy.id, "skipped")
            continue
        usual = _WITH_A_TOOL if strategy.uses_tools else _WITHOUT_TOOLS
        task, expected = strategy.smoke_test.task_and_answer or usual
        run = cast(LiveRun, workspace.runs.start(_agent(strategy, model, left), task))
        end, events = _end_of(run), workspace.runs.events(run.id)
        yield CheckResult(strategy.id, *_judged(strategy, events, end, expected), run.id, end.cost_usd)
        left = max(0, left - (end.cost_usd or 0))
        has_replied |= any(isinstance(event, Reply) for event in events)
        is_about_connection = end.reason == "error" and (end.setting is None or end.advice == CHOOSE_A_LISTED_MODEL)
        is_over = end.reason in ("cost_limit", "stopped") or (is_about_connection and not has_replied)


def _agent(strategy: Strategy, model: str, dollars: float) -> AgentSpec:
    thinks = ModelId.parse(model).provider == "openai" and spends_reply_on_thinking(ModelId.parse(model).name)
    agent = {
        "name": f"Check: {strategy.title}",
        "instructions": "Be brief.",
        "model": model,
        "reply_tokens": _REPLY_WITH_THINKING if thinks else _REPLY_TOKENS if ModelId.parse(model).provider else None,
        "strategy": {"use": strategy.id, **strategy.smoke_test.options},
        "tools": ["calculator"] if strategy.uses_tools else [],
        "limits": {**_LIMITS, "cost_usd": dollars},
    }
    return AgentSpec.model_validate(agent)


def _end_of(run: LiveRun) -> End:
    while True:
        try:
            return run.finished.result(0.5)
        except TimeoutError:  # On Windows, an endless wait would not hear Ctrl+C.
            continue
        except KeyboardInterrupt:
            run.stop()


def _judged(strategy: Strategy, events: Sequence[AnyEvent], end: End, expected: str) -> tuple[Status, str, str]:
    """The status, why, and what to do next."""
    look = f"See what happened with: loopglass show {end.run}"
    results = [event for event in events if isinstance(event, Observation)]
    if end.reason == "cost_limit" and end.setting == "limits.cost_usd":
        return "skipped", "The budget ran out.", "Raise --budget, or choose a cheaper model."
    if end.reason in ("cost_limit", "stopped"):
        return "skipped", end.why, end.advice
    if end.reason not in ("answered", "rejected"):
        return "fail", end.why, end.advice if end.reason == "error" else look  # Other advice is about the agent.
    if strategy.uses_tools and not results:
        advice = "Press “Test connection” in Settings, which finds out whether the server ignores tools."
        return "fail", "The model called no tool.", advice
    if strategy.uses_tools and not any(result.ok for result in results):
        return "fail", f"No tool call could be carried out. {one_line(results[-1].text, 200)}", look
    if any(isinstance(event, Reply) and event.tokens_estimated for event in events):
        why = "The server sent no token counts, so tokens and costs are estimates."
        return "fail", why, "Update the server, or have it honour stream_options.include_usage."
    if end.answer is None or not holds(end.answer, expected):
        why = end.why or f"It answered “{one_line(end.answer or '', 80)}”, and the right answer is {expected}."
        return "wrong", why, "The connection works. A stronger model should do better."
    return "pass", "", ""


def _line(finding: CheckResult) -> str:
    status = "FAIL" if finding.status == "fail" else finding.status
    run = f"{money(finding.cost_usd):13}  run {finding.run}" if finding.run else ""
    details = (f"{'':9}{text}" for text in (finding.why, finding.advice) if text)
    return "\n".join([f"{status:7}  {finding.strategy:16}  {run}".rstrip(), *details])
