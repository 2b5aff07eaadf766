"""Plan and execute: plan everything first, do the independent parts at the same time, then write the answer."""

import asyncio
from functools import partial

from engine.conversation.structured import Form
from engine.events import Plan
from engine.log.endings import Ending, Rejected
from engine.run import Run
from engine.spec import ModelName, Strict, Text, Whole
from engine.strategies import plans
from engine.strategies.base import Strategy, setting
from engine.strategies.diagram import ANSWER, INSTRUCTIONS, TOOLS, Box, Diagram
from engine.strategies.plans import Outcome, WrittenPlan
from engine.strategies.react import react
from engine.support.text import bullets
from engine.values.event_parts import Subtask

PLANNER = """\
Split the task into as few steps as will do. Each step is done by a helper who has the tools below, and who sees \
only that step and the results of the steps in its depends_on. So put every name and number that a step needs into \
it. Steps that do not depend on each other are done at the same time. Add no step for writing the answer."""

PLANNER_EXAMPLES = """\
What do 4 moorings cost?
{"steps": [{"id": 1, "task": "What does one mooring cost?", "depends_on": []}, \
{"id": 2, "task": "What do 4 moorings cost?", "depends_on": [1]}]}
---
How much larger is Lake Orl than Lake Esk?
{"steps": [{"id": 1, "task": "How large is Lake Orl?", "depends_on": []}, \
{"id": 2, "task": "How large is Lake Esk?", "depends_on": []}, \
{"id": 3, "task": "How much larger is Lake Orl than Lake Esk?", "depends_on": [1, 2]}]}"""

EXECUTOR = "Your task is one part of a larger job. If it cannot be done, begin your answer with FAILED: and say why."
WRITER = "Answer the task from the results that follow it. If a result that you need is missing, say so."


class PlanPrompts(Strict):
    planner: Text = setting(PLANNER, "Planner")
    planner_examples: Text = setting(PLANNER_EXAMPLES, "Worked examples for the planner")
    executor: Text = setting(EXECUTOR, "Each subtask")
    writer: Text = setting(WRITER, "Writing the answer")


class PlanOptions(Strict):
    review: bool = setting(False, "Let me review the plan first")
    planner_model: ModelName | None = setting(None, "Planner's model")
    executor_model: ModelName | None = setting(None, "Subtasks' model")
    steps_each: Whole = setting(5, "Most steps for one subtask", ge=1, le=1_000)
    prompts: PlanPrompts = PlanPrompts()


async def plan_and_execute(run: Run, task: str) -> str:
    options = run.options(PlanOptions)
    plan = await make_plan(run, task, options)
    finished: dict[int, Outcome] = {}
    await carry_out(run, plan.steps, finished, options)
    return await write_answer(run, task, finished, options)


async def make_plan(run: Run, task: str, options: PlanOptions) -> Plan:
    prompts = options.prompts
    form = Form("planner", WrittenPlan, prompts.planner, prompts.planner_examples, lambda p: plans.in_order(p.subtasks))
    planning = run.branch("plan").begin("planning", "Planning")
    written = await as_planner(planning, options).consult(form, task)
    plan = planning.record(Plan(steps=plans.in_order(written.subtasks)))
    planning.finish("")
    return await approved(run.branch("approval"), plan) if options.review else plan


async def approved(run: Run, plan: Plan) -> Plan:
    """The plan as the person lets it through, which may be with changes."""
    response = await run.ask_person("Shall the agent carry out this plan?", plan.steps)
    if response.declined:
        raise Rejected(f"The plan was rejected. {response.text}".strip(), "Reword the task, and run it again.")
    if response.plan and response.plan != plan.steps:
        return run.record(plans.edited(plan.steps, response.plan))
    return plan


def as_planner(run: Run, options: PlanOptions) -> Run:
    tools = bullets("The tools:", (f"{tool.sent_as}: {tool.description}" for tool in run.ready_agent.toolbox.infos))
    return run.changed(tools or "There are no tools.", model=options.planner_model)


async def carry_out(run: Run, plan: list[Subtask], finished: dict[int, Outcome], options: PlanOptions) -> None:
    """Start every subtask at once. Each waits for those that it depends on."""
    over = {subtask.id: asyncio.Event() for subtask in plan}

    async def when_ready(subtask: Subtask, branch: Run) -> None:
        for needed in subtask.depends_on:
            if needed in over:  # Otherwise an earlier batch has finished it.
                await over[needed].wait()
        branch.begin("subtask", f"Subtask {subtask.id}", subtask.task)
        outcome = await execute(branch, subtask, [finished[needed] for needed in subtask.depends_on], options)
        branch.finish(outcome.text, outcome.status)
        finished[subtask.id] = outcome
        over[subtask.id].set()

    await run.parallel({f"subtask/{subtask.id}": partial(when_ready, subtask) for subtask in plan})


async def execute(run: Run, subtask: Subtask, inputs: list[Outcome], options: PlanOptions) -> Outcome:
    """A small ReAct loop that sees its own subtask and its inputs, and nothing else."""
    if missing := [outcome.subtask.id for outcome in inputs if outcome.status != "done"]:
        return Outcome(subtask, "skipped", f"It needs subtask {missing[0]}, which has no result.")
    brief = f"{subtask.task}\n{bullets('Already known:', (outcome.line for outcome in inputs))}".strip()
    run = run.with_default_role().changed(
        options.prompts.executor, model=options.executor_model, most_steps=options.steps_each
    )
    try:
        result = await react(run, brief)
    except Ending as ending:
        if not ending.is_own_failure:
            raise
        return Outcome(subtask, "failed", ending.why)
    if result.lstrip("*# ").startswith("FAILED"):
        return Outcome(subtask, "failed", result.partition("FAILED")[2].strip("*:： ") or "No reason was given.")
    return Outcome(subtask, "done", result)


async def write_answer(run: Run, task: str, finished: dict[int, Outcome], options: PlanOptions) -> str:
    outcomes = [finished[id] for id in sorted(finished)]
    if all(outcome.status != "done" for outcome in outcomes):
        advice = "Check that the agent has the tools for this task, or choose a stronger model."
        raise Ending("stuck", "No subtask of the plan could be done.", advice, "tools")
    writing = run.branch("answer").begin("writing", "Writing the answer")
    writer = writing.changed(options.prompts.writer, model=options.planner_model, tools=False, thoughts=False)
    return writing.finish(await react(writer, f"{task}\n\n{bullets('Results:', (o.line for o in outcomes))}"))


PLAN = Box(
    "Plan",
    "thought",
    about="One step splits the task into subtasks, and says which need the results of others.",
    holds=("review", "planner_model", "prompts.planner", "prompts.planner_examples"),
    lit_by=("plan", "approval"),
)
SUBTASKS = Box(
    "Subtasks",
    "action",
    copies=3,
    about="Each is a small loop of its own, with these instructions and tools. Those that can, run at the same time.",
    holds=(INSTRUCTIONS, TOOLS, "executor_model", "steps_each", "prompts.executor"),
    lit_by=("subtask",),
)
WRITE = Box(
    "Write",
    "thought",
    about="One step writes the answer from the results.",
    holds=("prompts.writer",),
    lit_by=("answer",),
)

PLAN_EXECUTE = Strategy(
    id="plan_execute",
    title="Plan and execute",
    summary="Plan first, then do independent parts at the same time. Best for tasks with several separate parts.",
    cost="More steps than ReAct, each with a short packet. It saves tokens only on long tasks.",
    loop=plan_and_execute,
    steps=lambda options: (3, 8 * options.steps_each),
    shape="plan",
    options=PlanOptions,
    diagram=Diagram((PLAN, SUBTASKS, WRITE, ANSWER)),
    lit_lines={"planning": "make_plan(", "subtask": "carry_out(", "writing": "write_answer("},
)
