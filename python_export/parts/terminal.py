"""The script's command line."""

import argparse
import json
import re
import sys
from collections.abc import Callable

from engine.errors import UserError
from engine.tool import Json
from python_export.parts.agent import Agent
from python_export.parts.run import RUN, Stop, log


def main(agent: Agent, with_fields: Callable[[Agent, str, list[str]], tuple[str, Json | None]] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Runs the agent on a task, and prints its answer.")
    parser.add_argument("task")
    parser.add_argument("--input", action="append", default=[], metavar="NAME=VALUE", help="one of its inputs")
    parser.add_argument("--yes", action="store_true", help="approve plans and calls")
    parser.add_argument("--json", action="store_true", help="print every event, one a line")
    given = parser.parse_args()
    RUN.as_json, RUN.approves_all, task, why = given.json, given.yes, given.task.strip(), ""
    if not with_fields and (given.input or not task):
        parser.error("This agent takes a task, and no inputs.")
    log("start", agent={"name": agent.name}, task=task)
    try:
        answer, output = with_fields(agent, task, given.input) if with_fields else (agent.strategy(agent, task), None)
        reason = "answered"
    except UserError as error:
        print(error, file=sys.stderr)
        return 2
    except Stop as stop:
        answer, output, reason, why = "", None, stop.reason, str(stop)
    doubtful = unsourced(answer, [agent.system, task, *given.input, *(text for _, text in RUN.results)])
    used = {"steps": RUN.steps, "tokens": RUN.tokens, "cost_usd": RUN.cost_usd}
    log("end", reason=reason, why=why, answer=answer or None, output=output, unsourced=doubtful, **used)
    if answer and not given.json:
        text = re.sub(r"[\0-\b\v-\x1f]", "", json.dumps(output, ensure_ascii=False) if output else answer)
        sys.stdout.buffer.write(f"{text}\n".encode(sys.stdout.encoding, "replace"))
    if why or doubtful:
        print(f"No answer. {why}" if why else f"No source for {', '.join(doubtful)} in any result.", file=sys.stderr)
    return 1 if why else 0


def unsourced(answer: str, sources: list[str]) -> list[str]:
    """The answer's figures that no source holds, allowing for rounding and percentages."""
    figure = r"(?<![\w.])(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?"
    known = {float(one.replace(",", "")) * scale for one in re.findall(figure, " ".join(sources)) for scale in (1, 100)}
    stated = dict.fromkeys(re.findall(figure, re.sub(r"(?m)^[\s*#]*\d\d?[.)] ", "", answer)))
    margins = {one: 0.500001 / 10 ** len(one.partition(".")[2][:15]) for one in stated}
    return [one for one in stated if all(abs(float(one.replace(",", "")) - value) > margins[one] for value in known)]
