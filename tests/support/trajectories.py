"""The published ReAct trajectories, as logs that can be diagnosed."""

import json
import re

from engine.events import Action, End, Observation, Reply, Request, Start, Thought
from engine.spec import AgentSpec, Limits
from engine.values.event_parts import Completion, ModelInfo, ToolInfo

_LABEL = re.compile(r"(?m)^(Thought|Action|Observation) \d+:")
_EMPTY = ("Could not find", "No more results", "No Results", "No More Results", "The last page Searched was not found")
_TOOLS = [
    ToolInfo(name=name, title=name, sent_as=name, description="", parameters={}, entry=0)
    for name in ("Search", "Lookup")
]


def trajectories(path):
    """Each row, with its log. Token counts are not given, so a token is taken as four characters."""
    return [(row, _log(row)) for row in map(json.loads, path.read_bytes().splitlines())]


def _log(row):
    limit = 7 if row["source"] == "react/fever" else 6  # As in the two original harnesses.
    agent = AgentSpec(name="Published", model="local", tools=["wikipedia"], limits=Limits(steps=limit))
    models = {"local": ModelInfo(label="Published", protocol="text")}
    events = [Start(agent=agent, task=row["question"], today="", models=models, tools=_TOOLS)]
    parts, step, size, answer = _LABEL.split(row["text"])[1:], 0, len(row["question"]), None
    for label, text in zip(parts[::2], map(str.strip, parts[1::2]), strict=True):
        if label == "Thought":
            step += 1
            events += [*_step(step, size // 4), Thought(path=f"step/{step}", text=text)]
        elif label == "Action":
            name, _, argument = text.partition("[")
            action = Action(
                path=f"step/{step}/call/1", id=str(step), tool=name.strip().capitalize(), args={"input": argument[:-1]}
            )
        elif action.tool == "Finish" and not text.lower().startswith("invalid"):
            answer = action.args["input"]
        else:
            ok, is_empty = not text.lower().startswith("invalid"), text.startswith(_EMPTY)
            events += [
                action,
                Observation(path=action.path, id=action.id, text=text, ok=ok, is_empty=is_empty, seconds=0),
            ]
        size += len(text)
    reason = "step_limit" if answer is None else "answered"
    return [*events, End(reason=reason, answer=answer, steps=step, tokens=0, cost_usd=0)]


def _step(step, tokens):
    both = {"path": f"step/{step}", "step": step, "model": "local"}
    return [
        Request(**both, after=None, opening=None, added=[], max_tokens=1, estimated_tokens=tokens, hash=""),
        Reply(
            **both, input_tokens=tokens, output_tokens=0, cost_usd=0, stop_reason=None, seconds=0, content=Completion()
        ),
    ]
