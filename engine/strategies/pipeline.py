"""A pipeline: agents in a row, each building on the work before it. A reviewing stage can send work back."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Self

from pydantic import model_validator

from engine.consultation import Form
from engine.endings import Rejected
from engine.events import Verdict
from engine.protocols.base import paragraphs
from engine.run import Run
from engine.spec import AgentSpec, Name, Strict, Text, Whole
from engine.strategies.base import Strategy, setting
from engine.strategies.react import react
from engine.strategies.reflexion import Judgement
from engine.wording import count

MOST_STAGES = 10
DECIDER = "Read this review of some work. Pass the work unless the review finds something that must be changed."


class Stage(Strict):
    agent: Name | None = None
    """None is the pipeline's own agent, in a ReAct loop."""
    name: Name | None = None
    instructions: Text = ""
    send_back_to: Whole | None = setting(None, "May send work back to", ge=1)
    """The number of an earlier stage."""
    times: Whole = setting(1, "At most this many times", ge=1, le=10)

    @model_validator(mode="before")
    @classmethod
    def _from_bare_name(cls, value: Any) -> Any:
        return {"agent": value} if isinstance(value, str) else value


RESEARCH = Stage(name="Research", instructions="Find and work out the facts that the task needs, and report them.")
WRITE = Stage(name="Write", instructions="Write the answer to the task from the work that follows it.")


class PipelinePrompts(Strict):
    decider: Text = setting(DECIDER, "Turning a review into a verdict")
    sent_back: Text = setting("Your work was sent back. Do it again, and mend this:", "When work is sent back")


class PipelineOptions(Strict):
    stages: tuple[Stage, ...] = setting((RESEARCH, WRITE), "Stages", min_length=1, max_length=MOST_STAGES)
    prompts: PipelinePrompts = PipelinePrompts()

    @model_validator(mode="after")
    def _work_only_goes_back(self) -> Self:
        for number, stage in enumerate(self.stages, 1):
            if stage.send_back_to and stage.send_back_to >= number:
                raise ValueError(f"stage {number} can send work back only to an earlier stage")
        return self


async def pipeline(run: Run, task: str) -> str:
    options = run.options(PipelineOptions)
    names = stage_names(options, run.agent, {name: member.agent for name, member in run.worker.team.items()})
    work: dict[int, str] = {}
    visits: Counter[int] = Counter()
    returns: Counter[int] = Counter()
    index, complaint, product = 0, "", ""
    while index < len(options.stages):
        stage = options.stages[index]
        visits[index] += 1
        title = names[index] + (f", round {visits[index]}" if visits[index] > 1 else "")
        here = run.branch(f"stage/{index + 1}/round/{visits[index]}").begin("stage", title)
        so_far = (f"From {names[earlier]}:\n{work[earlier]}" for earlier in range(index + bool(complaint)))
        work[index] = await work_on(here.branch("work"), stage, paragraphs(task, *so_far, complaint))
        complaint = ""
        if stage.send_back_to is None:
            product, index = here.finish(work[index]), index + 1
            continue

        here.notice(here.path, "review", work[index])
        form = Form("reviewer", Judgement, options.prompts.decider)
        judged = await here.branch("verdict").afresh().consult(form, f"The review:\n{work[index]}")
        returns[index] += not judged.passed
        goes_back = not judged.passed and returns[index] <= stage.times
        back_to = stage.send_back_to if goes_back else None
        here.record(Verdict(passed=judged.passed, feedback=judged.feedback, back_to=back_to))
        here.finish(work[index])
        if judged.passed:
            index += 1
        elif back_to:
            index, complaint = back_to - 1, f"{options.prompts.sent_back}\n{work[index]}"
        else:
            why = f"{names[index]} still did not accept the work after sending it back {count(stage.times, 'time')}."
            advice = "Let it send work back more often, or change the instructions of the stage before it."
            raise Rejected(f"{why} {judged.feedback}", advice, "strategy.stages", work=product)
    return product


async def work_on(run: Run, stage: Stage, brief: str) -> str:
    run = run.changed(stage.instructions)
    return await (run.hand_to(stage.agent, brief) if stage.agent else react(run, brief))


def stage_names(options: PipelineOptions, agent: AgentSpec, team: Mapping[str, AgentSpec]) -> list[str]:
    return [stage.name or (team[stage.agent] if stage.agent else agent).name for stage in options.stages]


def _steps(options: PipelineOptions) -> tuple[int, int]:
    stages = options.stages
    repeats = sum(s.times * (number - s.send_back_to + 1) for number, s in enumerate(stages, 1) if s.send_back_to)
    return len(stages) + sum(stage.send_back_to is not None for stage in stages), 10 * (len(stages) + repeats)


PIPELINE = Strategy(
    id="pipeline",
    title="Pipeline",
    summary="Agents in a row, such as research, write and check. Best for work that always has the same stages.",
    cost="The sum of its stages, and more each time work is sent back.",
    loop=pipeline,
    steps=_steps,
    shape="stages",
    options=PipelineOptions,
)
