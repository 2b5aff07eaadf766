"""A lesson, as it is written in a file."""

import hashlib
from bisect import bisect_right
from functools import cache, cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from engine.agents.examples import recording
from engine.analysis.grading import holds
from engine.errors import UserError
from engine.events import Action, AnyEvent, End, Observation, Request
from engine.lessons.positions import Moment, moments
from engine.records import RECORDED
from engine.runs.json_file import read_run
from engine.spec import Name, Strict, Whole
from engine.support.safe_yaml import read_yaml, write_yaml
from engine.support.validation import checked

FORMAT = 1
MAX_BYTES = 5_000_000
_MOST_GOAL_WORK = 5_000_000  # In characters searched, or their like: about a second's worth.

Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2_000)]


class Goal(Strict):
    """A check on a run."""

    answer_has: tuple[Words, ...] = ()
    uses: tuple[Words, ...] = ()
    """Tools, by their names."""

    def unmet(self, events: list[AnyEvent]) -> str:
        end = events[-1]
        if not (isinstance(end, End) and end.answer is not None):
            return "The run ended without an answer."
        worked = {event.path for event in events if isinstance(event, Observation) and event.ok}
        used = {event.tool for event in events if isinstance(event, Action) and event.path in worked}
        for tool in (tool for tool in self.uses if tool not in used):
            return f"The run got no result from {tool}."
        return "" if all(holds(end.answer, wanted) for wanted in self.answer_has) else "The answer is not right."


class Choice(Strict):
    text: Words
    why: Words
    right: bool = False
    run: Name | None = None
    """Shown when this is chosen. The screen's goal then decides whether it is right."""


class Spot(Strict):
    step: Whole = Field(ge=1)
    why: Words
    hint: Words


class ChallengeTask(Goal):
    task: Words


class Scored(Goal):
    run: Name


class Screen(Strict):
    say: Words
    run: Name | None = None
    at: Moment = "end"
    then: Moment | None = None
    """The run plays on to here after the right answer."""
    show: Literal["loop", "graph", "packet", "diagnosis", "code", "costs"] = "loop"
    question: Words | None = None
    choices: tuple[Choice, ...] = Field(default=(), max_length=8)
    spot: Spot | None = None
    goal: Goal | None = None
    edit: Literal["observation", "agent"] | None = None
    """What the learner may change freely, when there is a model."""
    play: bool = False
    """The learner is the model, for the agent and the task of `run`."""
    challenge: tuple[ChallengeTask, ...] = Field(default=(), max_length=10)
    build: Name | None = None
    """The learner builds the loop. It must answer the task of `run`, and stop this run, which has no answer."""
    scored: tuple[Scored, ...] = Field(default=(), max_length=20)
    """Runs that are shown as the results of a test set."""

    @property
    def is_only_to_read(self) -> bool:
        return not (self.choices or self.spot or self.play or self.challenge or self.build)

    @property
    def runs(self) -> set[str]:
        named = self.run, self.build, *(one.run for one in self.choices), *(one.run for one in self.scored)
        return set(filter(None, named))

    @model_validator(mode="after")
    def _can_be_done(self) -> Self:
        if sum(map(bool, (self.choices, self.spot, self.play, self.challenge, self.build))) > 1:
            raise ValueError("it can have only one of choices, spot, play, challenge and build")
        if self.scored and (self.run or self.challenge):
            raise ValueError("“scored” takes the place of a run, so it cannot have one too")
        if not self.run and (self.spot or self.play or self.edit or self.then or self.build):
            raise ValueError("it needs a run")
        if (self.choices or self.spot) and not self.question:
            raise ValueError("it needs a question")
        if self.question and len(self.choices) < 2 and not (self.spot or self.play or self.challenge):
            raise ValueError("its question needs two or more choices")
        if self.choices and not any(choice.right or choice.run for choice in self.choices):
            raise ValueError("none of its choices is marked as right")
        return self


class Lesson(Strict):
    format: Literal[1] = 1
    title: Name
    summary: Words | None = None
    screens: tuple[Screen, ...] = Field(min_length=1, max_length=100)
    runs: dict[Name, str] = Field(default={}, max_length=20)
    """The text of each run file that travels with it. Other names mean Loopglass's own recordings."""

    @cached_property
    def carried(self) -> dict[str, list[AnyEvent]]:
        """By their ids."""
        found = {}
        for name, text in self.runs.items():
            try:
                events = found[self.run_id(name)] = read_run(text.encode())
            except UserError as error:
                raise UserError(f"The lesson cannot be used: “runs.{name}” is wrong. {error}") from error
            for event in events:
                event.run = self.run_id(name)
        return found

    @cached_property
    def files_read(self) -> set[str]:
        """The hash of each file that a run on one of its screens cites or wrote. A tool may have been given more."""
        names = {name for screen in self.screens for name in screen.runs}
        seen = [event for name in names for event in self.events(name) if isinstance(event, Observation)]
        cited = {source.sha256 for event in seen for source in event.sources if source.sha256}
        return cited | {sha256 for event in seen for sha256 in event.wrote.values()}

    @cached_property
    def _hashes(self) -> dict[str, str]:
        return {name: hashlib.sha256(text.encode()).hexdigest()[:16] for name, text in self.runs.items()}

    def run_id(self, name: str) -> str:
        return RECORDED + self._hashes.get(name, name)

    def events(self, name: str) -> list[AnyEvent]:
        if events := self.carried.get(self.run_id(name)) or recording(self.run_id(name)):
            return events
        raise UserError(f"there is no run called “{name}”. Name one of the lesson's “runs”, or a recording.")

    def plays_to(self, number: int) -> AnyEvent:
        """After the right answer on this screen. It stops short of what a later screen asks the learner to predict."""
        screen = self.screens[number]
        at = moments(self.events(str(screen.run)))
        later = (at[other.at] for other in self.screens[number + 1 :] if other.run == screen.run and other.then)
        stops = [at[screen.then or screen.at], *(event for event in later if event.seq > at[screen.at].seq)]
        return min(stops, key=lambda event: event.seq)

    def is_right(self, screen: Screen, choice: Choice) -> bool:
        if choice.run is None:
            return choice.right
        return not (screen.goal and screen.goal.unmet(self.events(choice.run)))


def read_lesson(content: bytes) -> Lesson:
    if len(content) > MAX_BYTES:
        raise UserError("A lesson file can have 5 MB at most. Use a shorter run, or check that this is the right file.")
    return lesson_from(read_yaml(content))


def lesson_from(given: Any) -> Lesson:
    if not isinstance(given, dict) or "screens" not in given:
        raise UserError(
            "This is not a lesson file, which has a “title” and “screens”. Runs are imported on the Runs page."
        )
    if isinstance(given.get("format"), int) and given["format"] > FORMAT:
        raise UserError(f"This lesson is in format {given['format']}, and needs a newer Loopglass. Update this one.")
    lesson = checked(Lesson, given, "The lesson cannot be used")
    lesson.carried  # noqa: B018  Reading them is what checks them.
    outline_of, work = cache(lambda name: _Outline(lesson.events(name))), 0
    for number, screen in enumerate(lesson.screens, 1):
        try:
            work += sum(_goal_work(screen.goal, lesson.events(choice.run)) for choice in screen.choices if choice.run)
            work += sum(_goal_work(one, lesson.events(one.run)) for one in screen.scored)
            if work > _MOST_GOAL_WORK:
                raise UserError("the goals up to here are too much to check. Use fewer, or shorter runs.")
            if screen.choices and not any(lesson.is_right(screen, choice) for choice in screen.choices):
                raise UserError("none of its choices meets its goal.")
            if screen.build and list(map(_has_answer, map(lesson.events, (str(screen.run), screen.build)))) != [
                True,
                False,
            ]:
                raise UserError(
                    "its run must end in an answer, and the run under “build” must reach its limit of steps."
                )
            if screen.run:
                outline_of(screen.run).check(screen)
        except UserError as error:
            raise UserError(f"The lesson cannot be used: “screens.{number}” is wrong: {error}") from error
    return lesson


def write_lesson(lesson: Lesson) -> str:
    return write_yaml({"format": FORMAT, **lesson.model_dump(mode="json", exclude_defaults=True)})


def _has_answer(events: list[AnyEvent]) -> bool | None:
    """False for a run that its limit of steps stopped, and None for any other ending."""
    return {"answered": True, "step_limit": False}.get(events[-1].reason) if isinstance(events[-1], End) else None


def _goal_work(goal: Goal | None, events: list[AnyEvent]) -> int:
    answer = events[-1].answer if isinstance(events[-1], End) else None
    return 10 * len(events) + len(goal.answer_has) * (5_000 + 10 * len(answer or "")) if goal else 0


class _Outline:
    """Worked out once for a run, however many screens show it."""

    def __init__(self, events: list[AnyEvent]) -> None:
        self._moments = moments(events)
        self._requests = [event.seq for event in events if isinstance(event, Request)]

    def check(self, screen: Screen) -> None:
        for moment in (screen.at, screen.then):
            if moment and moment not in self._moments:
                raise UserError(f"its run has no {moment}.")
        last_shown = self._moments[screen.at]
        if self._moments[screen.then or screen.at].seq < last_shown.seq:
            raise UserError("“then” comes before “at”.")
        if screen.spot and screen.spot.step > bisect_right(self._requests, last_shown.seq):
            raise UserError(f"its run shows no step {screen.spot.step}.")
        if screen.edit == "observation" and not isinstance(last_shown, Observation):
            raise UserError("to edit an Observation, “at” must name one.")
