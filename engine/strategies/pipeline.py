"""A pipeline: agents in a row, each building on the work before it. A reviewing stage can send work back."""

from dataclasses import dataclass

from engine.conversation.structured import Form
from engine.events import Verdict
from engine.log.endings import Rejected
from engine.run import Run
from engine.spec import Strict, Text
from engine.strategies.base import Strategy, setting
from engine.strategies.diagram import ANSWER, Box, Diagram
from engine.strategies.react import react
from engine.strategies.reflexion import Judgement
from engine.strategies.stages import MOST_STAGES, Assignment, Stage, StagedOptions, assignment_names
from engine.support.text import count, paragraphs

DECIDER = "Read this review of some work. Pass the work unless the review finds something that must be changed."

RESEARCH = Stage(name="Research", instructions="Find and work out the facts that the task needs, and report them.")
WRITE = Stage(name="Write", instructions="Write the answer to the task from the work that follows it.")


class PipelinePrompts(Strict):
    decider: Text = setting(DECIDER, "Turning a review into a verdict")
    sent_back: Text = setting("Your work was sent back. Do it again, and mend this:", "When work is sent back")


class PipelineOptions(StagedOptions):
    stages: tuple[Stage, ...] = setting((RESEARCH, WRITE), "Stages", min_length=1, max_length=MOST_STAGES)
    prompts: PipelinePrompts = PipelinePrompts()


@dataclass
class Station:
    """A stage, and what it has done so far."""

    stage: Stage
    number: int
    name: str
    work: str = ""
    rounds: int = 0
    objections: int = 0

    def send_back(self) -> int | None:
        """The number of the stage that the work goes back to, or None once it has gone back as often as it may."""
        self.objections += 1
        return self.stage.send_back_to if self.objections <= self.stage.times else None


async def pipeline(run: Run, task: str) -> str:
    options = run.options(PipelineOptions)
    stations = stations_of(run, options)
    number, complaint, product = 1, "", ""
    while number <= len(stations):
        station = stations[number - 1]
        here = begin_round(run, station)
        earlier = stations[:number] if complaint else stations[: number - 1]  # To mend its work, it must see it.
        station.work = await work_on(here, station.stage, brief_from(task, earlier, complaint))
        if station.stage.send_back_to is None:
            product = here.finish(station.work)
            number, complaint = number + 1, ""
            continue

        judged = await judge(here, station.work, options)
        back_to = None if judged.passed else station.send_back()
        here.record(Verdict(passed=judged.passed, feedback=judged.feedback, back_to=back_to))
        here.finish(station.work)
        if judged.passed:
            number, complaint = number + 1, ""
        elif back_to:
            number, complaint = back_to, f"{options.prompts.sent_back}\n{station.work}"
        else:
            raise never_accepted(station, judged.feedback, product)
    return product


def begin_round(run: Run, station: Station) -> Run:
    station.rounds += 1
    title = f"{station.name}, round {station.rounds}" if station.rounds > 1 else station.name
    return run.branch(f"stage/{station.number}/round/{station.rounds}").begin("stage", title)


def brief_from(task: str, earlier: list[Station], complaint: str) -> str:
    return paragraphs(task, *(f"From {station.name}:\n{station.work}" for station in earlier), complaint)


async def work_on(run: Run, assignment: Assignment, brief: str) -> str:
    run = run.branch("work").changed(assignment.instructions)
    return await (run.delegate(assignment.agent, brief) if assignment.agent else react(run, brief))


async def judge(run: Run, review: str, options: PipelineOptions) -> Judgement:
    """A reviewing stage writes prose, so another step turns that into a verdict."""
    run.notice("review", review)
    form = Form("reviewer", Judgement, options.prompts.decider)
    return await run.branch("verdict").with_default_role().consult(form, f"The review:\n{review}")


def never_accepted(station: Station, feedback: str, product: str) -> Rejected:
    why = f"{station.name} still did not accept the work after sending it back {count(station.stage.times, 'time')}."
    advice = "Let it send work back more often, or change the instructions of the stage before it."
    return Rejected(f"{why} {feedback}", advice, "strategy.stages", work=product)


def stations_of(run: Run, options: PipelineOptions) -> list[Station]:
    names = assignment_names(options, run.agent, {name: member.agent for name, member in run.ready_agent.team.items()})
    return [Station(stage, number, names[number - 1]) for number, stage in enumerate(options.stages, 1)]


def _steps(options: PipelineOptions) -> tuple[int, int]:
    stages = options.stages
    repeats = sum(s.times * (number - s.send_back_to + 1) for number, s in enumerate(stages, 1) if s.send_back_to)
    return len(stages) + sum(stage.send_back_to is not None for stage in stages), 10 * (len(stages) + repeats)


_STAGE = Box(
    "Stage", "action", each=True, about="It gets the task, and the work of the stages before it.", lit_by=("stage",)
)

PIPELINE = Strategy(
    id="pipeline",
    title="Pipeline",
    summary="Agents in a row, such as research, write and check. Best for work that always has the same stages.",
    cost="The sum of its stages, and more each time work is sent back.",
    loop=pipeline,
    steps=_steps,
    shape="stages",
    options=PipelineOptions,
    diagram=Diagram((_STAGE, ANSWER)),
    lit_lines={"stage": "work_on(", "verdict": "Verdict("},
)
