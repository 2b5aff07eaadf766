"""Plan, execute, replan: look at the plan again every few subtasks, and after a failure."""

from engine.conversation.structured import Form
from engine.events import Plan
from engine.run import Run
from engine.spec import Text, Whole
from engine.strategies import plans
from engine.strategies.base import SmokeTest, Strategy, setting
from engine.strategies.diagram import ANSWER, Box, Diagram
from engine.strategies.plan_execute import (
    PLAN,
    SUBTASKS,
    WRITE,
    PlanOptions,
    PlanPrompts,
    as_planner,
    carry_out,
    make_plan,
    write_answer,
)
from engine.strategies.plans import Outcome, WrittenPlan
from engine.support.text import bullets
from engine.values.event_parts import Subtask

REVIEWER = """\
You are reviewing a plan that is under way. Reply with the steps that are still to do. Keep a step that is still \
right word for word, drop any that is no longer needed, and find another way round a step that failed. A step may \
depend on a finished one. If the results already answer the task, reply with no steps."""

REVIEWER_EXAMPLES = """\
What do 4 moorings cost?
Finished:
- 1. What does one mooring cost? Result: 85 euros.
- 2. What do 4 moorings cost? Result: 340 euros.
{"steps": []}
---
How much larger is Lake Orl than Lake Esk?
Finished:
- 1. How large is Lake Orl? Result: 61 ha.
- 2. How large is Lake Esk? Result: 18 ha.
Still to do:
- 3. How much larger is Lake Orl than Lake Esk? Depends on [1, 2]
{"steps": [{"id": 3, "task": "How much larger is Lake Orl than Lake Esk?", "depends_on": [1, 2]}]}"""


class ReplanPrompts(PlanPrompts):
    reviewer: Text = setting(REVIEWER, "Reviewing the plan")
    reviewer_examples: Text = setting(REVIEWER_EXAMPLES, "Worked examples for the review")


class ReplanOptions(PlanOptions):
    review_every: Whole = setting(2, "Replan after this many subtasks", ge=1, le=plans.MOST_SUBTASKS)
    most_reviews: Whole = setting(4, "Most new plans", "After these, the plan is finished as it stands.", ge=1, le=100)
    prompts: ReplanPrompts = ReplanPrompts()


async def replan(run: Run, task: str) -> str:
    options = run.options(ReplanOptions)
    plan = await make_plan(run, task, options)
    finished: dict[int, Outcome] = {}
    pending, ever_planned = plan.steps, [*plan.steps, *plan.dropped]
    for number in range(1, options.most_reviews + 1):
        batch, pending = pending[: options.review_every], pending[options.review_every :]
        await carry_out(run, batch, finished, options)
        has_failure = any(finished[subtask.id].status != "done" for subtask in batch)
        if has_failure or len(batch) == options.review_every:
            pending = await review(run.branch(f"replan/{number}"), task, pending, finished, ever_planned, options)
            ever_planned += pending
        if not pending:
            break
    await carry_out(run, pending, finished, options)  # Whatever is left when the reviews run out.
    return await write_answer(run, task, finished, options)


async def review(
    run: Run,
    task: str,
    pending: list[Subtask],
    finished: dict[int, Outcome],
    ever_planned: list[Subtask],
    options: ReplanOptions,
) -> list[Subtask]:
    """What is still to do, as the planner sees it now."""
    next_id = max(subtask.id for subtask in ever_planned) + 1  # An id names a path in the log, so none is used twice.

    def revised(written: WrittenPlan) -> Plan:
        return plans.revised(written.subtasks, pending, finished, next_id)

    done = bullets("Finished:", (f"{id}. {finished[id].line}" for id in sorted(finished)))
    to_do = bullets("Still to do:", (f"{step.id}. {step.task} Depends on {step.depends_on}" for step in pending))
    form = Form("planner", WrittenPlan, options.prompts.reviewer, options.prompts.reviewer_examples, revised)
    planner = as_planner(run.begin("planning", "Replanning"), options)
    plan = run.record(revised(await planner.consult(form, f"{task}\n{done}\n{to_do}".strip())))
    run.finish("")
    return plan.steps


_REVIEW = Box(
    "Review",
    "observation",
    about="After a few subtasks, and after any failure, one step looks at the results and changes what is left to do.",
    holds=("review_every", "most_reviews", "prompts.reviewer", "prompts.reviewer_examples"),
    lit_by=("replan",),
)

REPLAN = Strategy(
    id="replan",
    title="Plan, execute, replan",
    summary="Plan, do a few parts, then look at the plan again. Best when results may change what is needed.",
    cost="Plan and execute, plus a step for each review.",
    loop=replan,
    steps=lambda options: (3 + (options.review_every == 1), 8 * options.steps_each + options.most_reviews),
    shape="plan",
    options=ReplanOptions,
    diagram=Diagram((PLAN, SUBTASKS, _REVIEW, WRITE, ANSWER), back=("Review", "Subtasks")),
    lit_lines={
        "planning": "make_plan(",
        "subtask": "carry_out(run, batch",
        "replan": "review(",
        "writing": "write_answer(",
    },
    smoke_test=SmokeTest({"review_every": 1, "most_reviews": 1}),
)
