"""The strategies that plan first."""

from dataclasses import replace
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import Any

from engine.strategies.plans import MOST_SUBTASKS
from engine.support.text import bullets
from engine.tool import Json
from python_export.parts.agent import Agent, Model, told, without_tools
from python_export.parts.forms import consult, part
from python_export.parts.loop import react
from python_export.parts.models.in_writing import exactly
from python_export.parts.person import agrees
from python_export.parts.run import Stop, log


def plan_execute(agent: Agent, task: str, **options: Any) -> str:
    """Plan everything first, do each subtask in a small loop of its own, then write the answer."""
    job = Job(agent, task, **options)
    job.carry_out(job.first_plan())
    return job.answer()


def replan(agent: Agent, task: str, *, review_every: int, most_reviews: int, **options: Any) -> str:
    """Plan, do a few subtasks, and look at the plan again. A failure always brings a review."""
    job = Job(agent, task, **options)
    pending = job.first_plan()
    for _ in range(most_reviews):
        batch, pending = pending[:review_every], pending[review_every:]
        job.carry_out(batch)
        if len(batch) == review_every or any(step["status"] != "Result" for step in batch):
            pending = job.reviewed(pending)
        if not pending:
            break
    job.carry_out(pending)  # Whatever is left when the reviews run out.
    return job.answer()


class Job:
    """A plan's steps are dictionaries. Each gains a `status` and a `line` when it is over."""

    def __init__(
        self,
        agent: Agent,
        task: str,
        *,
        review: bool,
        planner_model: Model | None,
        executor_model: Model | None,
        steps_each: int,
        prompts: Json,
    ) -> None:
        tools = bullets("The tools:", (f"{tool['name']}: {tool['description']}" for tool in agent.tools))
        self.planner = told(agent, tools or "There are no tools.", planner_model)
        self.helper = told(replace(agent, role=""), prompts["executor"], executor_model, most_steps=steps_each)
        self.writer = told(without_tools(agent), prompts["writer"], planner_model, thinks=False)
        self.task, self.review, self.prompts = task, review, prompts
        self.finished: dict[int, Json] = {}
        self.last_id = 0

    def first_plan(self) -> list[Json]:
        plan = self.plan("planner", self.task, partial(in_order, may_be_empty=False))
        if self.review and not agrees("Shall the agent carry out this plan?", [step["task"] for step in plan]):
            raise Stop("rejected", "The plan was rejected. Reword the task, and run it again.")
        return plan

    def reviewed(self, pending: list[Json]) -> list[Json]:
        done = bullets("Finished:", (f"{id}. {self.finished[id]['line']}" for id in sorted(self.finished)))
        to_do = bullets("Still to do:", (f"{s['id']}. {s['task']} Depends on {s['depends_on']}" for s in pending))
        return self.plan("reviewer", f"{self.task}\n{done}\n{to_do}".strip(), partial(self.renumbered, pending))

    def plan(self, who: str, question: str, read: Any) -> list[Json]:
        needs = part("array", "list of the steps whose results it needs", items={"type": "integer"})
        number = part("integer", "its number", maximum=1_000_000, minimum=0)
        step = exactly(id=number, task=part("string", "what to do"), depends_on=needs)
        form, planner = exactly(steps={"items": step, "type": "array"}), told(self.planner, self.prompts[who])
        plan: list[Json] = consult(planner, form, question, read, self.prompts[f"{who}_examples"])
        self.last_id = max([self.last_id, *(step["id"] for step in plan)])
        log("plan", steps=plan)
        return plan

    def renumbered(self, pending: list[Json], written: Json) -> list[Json]:
        """Models number steps as they please, so a step is known by its words. A finished one is not done again."""
        known = {step["task"].casefold(): step["id"] for step in [*pending, *self.finished.values()]}
        ids, steps = {id: id for id in self.finished}, list[Json]()
        for step in in_order(written, done=set(self.finished)):
            needs = [ids[needed] for needed in step["depends_on"]]
            ids[step["id"]] = known.setdefault(step["task"].casefold(), max([self.last_id, *known.values()]) + 1)
            if ids[step["id"]] not in [*self.finished, *(earlier["id"] for earlier in steps)]:
                steps.append({"id": ids[step["id"]], "task": step["task"], "depends_on": needs})
        return steps

    def carry_out(self, steps: list[Json]) -> None:
        for step in steps:
            step["status"], result = self.execute(step["task"], [self.finished[id] for id in step["depends_on"]])
            step["line"] = f"{step['task']} {step['status']}: {result}"
            self.finished[step["id"]] = step

    def execute(self, task: str, inputs: list[Json]) -> tuple[str, str]:
        """The helper sees its own subtask and the results that it depends on, and nothing else."""
        if missing := [step["id"] for step in inputs if step["status"] != "Result"]:
            return "Skipped", f"It needs subtask {missing[0]}, which has no result."
        try:
            result = react(self.helper, f"{task}\n{bullets('Already known:', (s['line'] for s in inputs))}".strip())
        except Stop as stop:
            if stop.reason != "stuck":
                raise
            return "Failed", str(stop)
        has_failed = result.lstrip("*# ").startswith("FAILED")
        return ("Failed", result.partition("FAILED")[2].strip("*: ")) if has_failed else ("Result", result)

    def answer(self) -> str:
        steps = [self.finished[id] for id in sorted(self.finished)]
        if all(step["status"] != "Result" for step in steps):
            raise Stop("stuck", "No subtask of the plan could be done. Check that the agent has the tools for it.")
        return react(self.writer, f"{self.task}\n\n{bullets('Results:', (step['line'] for step in steps))}")


def in_order(written: Json, done: set[int] | None = None, may_be_empty: bool = True) -> list[Json]:
    """The steps, each after those that it depends on."""
    steps, done = {step["id"]: step for step in written["steps"]}, done or set()
    if len(steps) < len(written["steps"]) or len(steps) > MOST_SUBTASKS or not (steps or may_be_empty):
        raise ValueError(f"Give 1 to {MOST_SUBTASKS} steps, each with an id of its own.")
    for needed in {id for step in steps.values() for id in step["depends_on"]} - steps.keys() - done:
        raise ValueError(f"A step depends on {needed}, which is not in the plan.")
    graph = {
        id: [n for n in step["depends_on"] if n in steps and (n != id or n not in done)] for id, step in steps.items()
    }
    try:
        return [steps[id] for id in TopologicalSorter(graph).static_order()]
    except CycleError:
        raise ValueError("The steps wait for each other in a circle. Remove one dependency.") from None
