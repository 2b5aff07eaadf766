"""From one sentence to an agent. The model chooses among what exists, and rules put its choices together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.analysis.statements import stems
from engine.assistants import bounds, files, tool_cues
from engine.assistants.job import Assistant, Job, Unusable
from engine.errors import UserError
from engine.inventory.custom_tools import CUSTOM
from engine.inventory.inventory import Inventory
from engine.spec import AgentSpec, FieldSpec, FileChoice, ToolUse
from engine.support.text import bullets, key_of, one_line, paragraphs
from engine.values.event_parts import Json

LONGEST_SENTENCE = 2_000
NOT_A_JOB = (
    "That does not say what the agent should do. Try a sentence like “Answer staff questions from our handbook.”"
)
_MOST_OWN_TOOLS, _MOST_FILES_SHOWN = 20, 4
_FOR = {
    "search_docs": "answer from the user's own documents, such as a handbook, a manual, a contract or notes",
    "run_sql": "count, add up or look up rows in the user's spreadsheets or tables",
    "chart": "draw a chart or graph",
    "calculator": "do arithmetic, such as prices, percentages or conversions",
    "dates": "work out days between dates, deadlines or time zones",
    "files": "save a file to download",
    "python": "run code",
    "wikipedia": "look up facts in Wikipedia",
    "fetch_page": "read a web page whose address it is given",
    "weather": "get the weather or a forecast",
    "web_search": "search the web for news or current facts",
}
_LOOPS = {
    "simple": "react",
    "stages": "pipeline",
    "specialists": "router",
    "self_check": "reflexion",
    "plan": "plan_execute",
}
_TYPES = {"text": "text", "number": "number", "yes_no": "yes_no", "yesno": "yes_no", "date": "date"}
_JUST_THE_TASK = re.compile("task|question|query|request|answer|input|output|result|text|message|response")
_ASKS_FOR_FIELDS = re.compile(r"(?i)\b(given|inputs?|fields?|form)\b")
_INSTRUCTIONS = """\
You set up an AI agent from a description of its job. Choose only the tools that the job needs. Writing, summarising, \
translating and sorting need none.

{tools}

The loop is "simple", unless the description asks for "stages" in a row, for "specialists" to hand tasks to, for a \
"self_check" of each answer, or for a "plan" first. List inputs and fields only if the description names them.

Description: Answer guests' questions from our hotel guide, and text them the answer.
{{"is_a_job": true, "name": "Guest helper", "tools": ["search_docs"], "cannot_do": "send text messages", \
"instructions": "Answer guests' questions from the hotel guide, briefly. If it does not say, say so.", \
"example_task": "When is breakfast?", "loop": "simple", "parts": [], "inputs": [], "fields": []}}

Description: Given a review and its shop, say if it is positive or negative and pull out the price paid.
{{"is_a_job": true, "name": "Review reader", "tools": [], "cannot_do": null, "instructions": "Read the review. \
Say if it is positive or negative, and what was paid.", "example_task": "Lovely lamp, and only 30 euros.", \
"loop": "simple", "parts": [], "inputs": ["shop: text"], "fields": ["mood: positive, negative", "price paid: number"]}}

Description: Rewrite our notices in simple French.
{{"is_a_job": true, "name": "Notice rewriter", "tools": [], "cannot_do": null, "instructions": "Rewrite the notice in \
simple French.", "example_task": "The pool is closed until further notice.", "loop": "simple", "parts": [], \
"inputs": [], "fields": []}}

Description: green idea Tuesday sofa sofa
{{"is_a_job": false, "name": null, "tools": [], "cannot_do": null, "instructions": null, "example_task": null, "loop": \
"simple", "parts": [], "inputs": [], "fields": []}}"""


@dataclass(frozen=True)
class Drafted:
    settings: Json
    """All but the tools, which depend on the files that the agent has when it is applied."""
    tools: list[ToolUse]
    notes: list[str]
    """What could not be provided, and what is left to do."""

    def applied_to(self, agent: AgentSpec) -> AgentSpec:
        """Tools that the person has set up or given files stay as they are."""
        kept = [use for use in agent.tools if use != ToolUse(use=use.use)]
        has = {_identity(use) for use in kept}
        tools = [*kept, *(use for use in self.tools if _identity(use) not in has)]
        return bounds.changed(agent, self.settings | {"tools": tools})


def checked_sentence(sentence: str) -> str:
    sentence = " ".join(sentence.split())
    if not sentence:
        raise UserError(
            "Say in a sentence what the agent should do, such as “Answer staff questions from our handbook.”"
        )
    if len(sentence) > LONGEST_SENTENCE:
        raise UserError(f"That has {len(sentence):,} characters, and the most is {LONGEST_SENTENCE:,}. Shorten it.")
    if len(stems(sentence)) < 2:
        raise UserError(NOT_A_JOB)
    return sentence


def draft(job: Job[Any], sentence: str, agent: AgentSpec, inventory: Inventory, is_small: bool) -> Drafted:
    offered, purposes = _offered(inventory)
    given = [use for use in agent.tools if FileChoice.given_in(use)]
    shown = files.texts_of(files.pinned_in(map(inventory.resolved, given))[:_MOST_FILES_SHOWN], inventory)
    listed = bullets("Its files:", (f"{file.name}: {one_line(file.text, 160)}" for file in shown))
    said = job.ask(_drafter(purposes), paragraphs(listed, f"Description: {sentence}"))
    if said["is_a_job"] is False:
        raise UserError(NOT_A_JOB)
    if not (said["name"] and said["instructions"]) or bounds.adds_address(sentence, said["instructions"]):
        raise Unusable(
            "The model's reply could not be used, so nothing was changed. Try other words, or a stronger model."
        )
    chosen = tool_cues.corrected(said["tools"] or (), sentence) if is_small else said["tools"] or []
    names = list(dict.fromkeys([*chosen, *["run_sql"] * ("chart" in chosen)]))
    tools, notes = [offered[name] for name in names if name in offered], list[str]()
    lacking = stems(said["cannot_do"] or "") & stems(sentence)
    if lacking and set(chosen) <= set(said["tools"] or ()):  # Or else the tool that it overlooked may do that.
        lacks = one_line(said["cannot_do"], 200).rstrip(".")
        notes.append(f"No tool here can do this: {lacks}. You can connect a service of your own under Add a tool.")
    for kind in (inventory.kinds[name] for name in names if name not in offered):
        notes.append(f"It would use {kind.title}, which is not set up or not allowed here.")
    for use in (use for use in tools if "files" in use.options and all(other.use != use.use for other in given)):
        notes.append(f"{inventory.kinds[use.use].title} has no files yet. Drop them on the page.")
    inputs, output = (_fields(said[part], sentence, must_be_named=part == "inputs") for part in ("inputs", "fields"))
    settings = {
        "name": one_line(said["name"], 60),
        "description": one_line(sentence, 300),
        "instructions": said["instructions"],
        "example_task": said["example_task"] or "",
        "strategy": _strategy(said["loop"], said["parts"] or []),
        # One input is just the task, and one field of text just the answer, unless the sentence asks for them.
        "inputs": inputs if len(inputs) > 1 or _ASKS_FOR_FIELDS.search(sentence) else [],
        "output": output if [one["type"] for one in output] != ["text"] or _ASKS_FOR_FIELDS.search(sentence) else [],
    }
    return Drafted(settings, tools, notes)


def _offered(inventory: Inventory) -> tuple[dict[str, ToolUse], dict[str, str]]:
    """The tools that can be had, and the purpose of each that the model may name. It may name one that cannot be."""
    connections, kinds = inventory.connections, [kind for kind in inventory.kinds.values() if kind.shelf == "built_in"]
    can_search = connections.has_claude or connections.services.search != "claude"
    usable = (
        kind for kind in kinds if inventory.permissions.allows_tool(kind.id) and (kind.id != "web_search" or can_search)
    )
    # A tool that is given no files would answer from the samples.
    offered = {k.id: ToolUse(use=k.id).changed(files=[] if k.reader and k.reader.samples else None) for k in usable}
    purposes = {kind.id: _FOR.get(kind.id, kind.summary) for kind in kinds}
    for tool in [one for one in inventory.custom.all() if one.name not in purposes][:_MOST_OWN_TOOLS]:
        offered[tool.name] = ToolUse(use=CUSTOM).changed(tool=tool.id)
        purposes[tool.name] = one_line(tool.definition.description or tool.name, 160)
    return offered, purposes


def _drafter(purposes: dict[str, str]) -> Assistant:
    tools = bullets(
        "The tools, each with what it is for:", (f"{name}: {purpose}" for name, purpose in purposes.items())
    )
    output = [
        FieldSpec(name="is_a_job", type="yes_no", description="Whether the description makes sense as a job"),
        FieldSpec(name="name"),
        FieldSpec(name="tools", type="choice", choices=tuple(purposes), many=True),
        FieldSpec(name="cannot_do", description="What it asks for that no tool can do"),
        FieldSpec(name="instructions"),
        FieldSpec(name="example_task"),
        FieldSpec(name="loop", type="choice", choices=tuple(_LOOPS)),
        FieldSpec(name="parts", many=True, description="Each stage or specialist, as name: what it does"),
        FieldSpec(name="inputs", many=True),
        FieldSpec(name="fields", many=True),
    ]
    return Assistant("Drafting an agent", _INSTRUCTIONS.format(tools=tools), output)


def _strategy(loop: str | None, parts: Sequence[str]) -> Any:
    use = _LOOPS[loop or "simple"]
    if use not in ("pipeline", "router"):
        return use
    named = [
        (one_line(name, 60), job.strip() or name)
        for name, _, job in (one.partition(":") for one in parts[:8])
        if name.strip()
    ]
    if len(named) < 2:
        return "react"
    if use == "pipeline":
        return {"use": use, "stages": [{"name": name, "instructions": job} for name, job in named]}
    return {
        "use": use,
        "routes": [*({"name": name, "when": job, "instructions": job} for name, job in named), {"name": "Other"}],
    }


def _fields(written: Sequence[str] | None, sentence: str, must_be_named: bool) -> list[Json]:
    """A small model lists some for every agent, so only those that the description speaks of are kept."""
    found: dict[str, Json] = {}
    for name, _, kind in (one.partition(":") for one in (written or ())[:12]):
        choices = [one_line(one, 80) for one in re.split(r"[,|/]", kind) if one.strip()]
        is_choice = len(choices) > 1 and key_of(kind) not in _TYPES
        spoken_of = stems(name) | (stems(kind) if is_choice and not must_be_named else set())
        if not _JUST_THE_TASK.fullmatch(key_of(name)) and name.strip() and spoken_of & stems(sentence):
            typed = (
                {"type": "choice", "choices": choices[:50]} if is_choice else {"type": _TYPES.get(key_of(kind), "text")}
            )
            found.setdefault(key_of(one_line(name, 60)), {"name": one_line(name, 60), **typed})
    return list(found.values())


def _identity(use: ToolUse) -> tuple[str, object]:
    return use.use, use.options.get("tool")
