"""ReAct with its parts taken out, to show what each one adds."""

from dataclasses import replace

from engine.run import Run
from engine.spec import Strict, Text
from engine.strategies.base import Strategy, setting
from engine.strategies.diagram import ACTION, ANSWER, INSTRUCTIONS, OBSERVATION, THOUGHT, TOOLS, Diagram
from engine.strategies.react import react


class DirectPrompts(Strict):
    direct: Text = setting("You have no tools. Give the answer at once, without any working.", "Direct answer")


class ReasonPrompts(Strict):
    reason: Text = setting("You have no tools. Think the task through with care, then answer.", "Reason only")


class ActPrompts(Strict):
    act: Text = setting("Use tools without commenting on them, then give the answer.", "Act only")


class DirectOptions(Strict):
    prompts: DirectPrompts = DirectPrompts()


class ReasonOptions(Strict):
    prompts: ReasonPrompts = ReasonPrompts()


class ActOptions(Strict):
    prompts: ActPrompts = ActPrompts()


async def direct(run: Run, task: str) -> str:
    if run.agent.output:
        return await run.fill_in(task)
    return await react(run.changed(run.options(DirectOptions).prompts.direct, thoughts=False, tools=False), task)


async def reason_only(run: Run, task: str) -> str:
    return await react(run.changed(run.options(ReasonOptions).prompts.reason, thoughts=True, tools=False), task)


async def act_only(run: Run, task: str) -> str:
    return await react(run.changed(run.options(ActOptions).prompts.act, thoughts=False), task)


DIRECT = Strategy(
    id="direct",
    title="Direct answer",
    summary="No thoughts and no tools. Use it to see what the model does alone.",
    cost="One step. The cheapest.",
    loop=direct,
    steps=lambda options: (1, 4),
    options=DirectOptions,
    uses_tools=False,
    wants_no_thoughts=True,
    is_for_teaching=True,
    diagram=Diagram((replace(THOUGHT, label="Reply", about="The model reads these and answers at once."), ANSWER)),
)
REASON_ONLY = Strategy(
    id="reason_only",
    title="Reason only",
    summary="Think, then answer, with no tools (chain of thought). For puzzles that need no outside facts.",
    cost="One step, with a longer reply.",
    loop=reason_only,
    steps=lambda options: (1, 4),
    options=ReasonOptions,
    uses_tools=False,
    is_for_teaching=True,
    diagram=Diagram((replace(THOUGHT, about="The model reads these, thinks, and answers in one step."), ANSWER)),
)
ACT_ONLY = Strategy(
    id="act_only",
    title="Act only",
    summary="Use tools with no thoughts in between. For simple look-ups, or to see what thoughts add.",
    cost="A little less than ReAct.",
    loop=act_only,
    steps=lambda options: (1, 10),
    options=ActOptions,
    wants_no_thoughts=True,
    is_for_teaching=True,
    diagram=Diagram(
        (replace(ACTION, holds=(INSTRUCTIONS, TOOLS)), OBSERVATION, ANSWER), back=("Observation", "Action")
    ),
)
