"""The strategies that hand work to other agents."""

from dataclasses import replace

from engine.support.text import bullets, paragraphs
from engine.tool import Json
from python_export.parts.agent import Agent, Model, told
from python_export.parts.forms import consult, part
from python_export.parts.loop import react
from python_export.parts.models.in_writing import exactly
from python_export.parts.run import Stop
from python_export.parts.strategies.reflexion import judge


def pipeline(agent: Agent, task: str, *, stages: list[Json], prompts: Json) -> str:
    """Agents in a row, each building on the work before it. A reviewing stage can send work back."""
    work, objections = [""] * len(stages), [0] * len(stages)
    at, complaint, product = 0, "", ""
    while at < len(stages):
        stage, seen = stages[at], at + 1 if complaint else at  # To mend its work, it must see it.
        earlier = (f"From {stages[number]['name']}:\n{work[number]}" for number in range(seen))
        work[at] = work_on(agent, stage, paragraphs(task, *earlier, complaint))
        if not stage["send_back_to"]:
            product, at, complaint = work[at], at + 1, ""
        elif judge(replace(agent, role=prompts["decider"]), f"The review:\n{work[at]}")["passed"]:
            at, complaint = at + 1, ""
        elif objections[at] < stage["times"]:
            objections[at] += 1
            at, complaint = stage["send_back_to"] - 1, f"{prompts['sent_back']}\n{work[at]}"
        else:
            raise Stop("rejected", f"{stage['name']} still did not accept the work. {work[at]}")
    return product


def router(agent: Agent, task: str, *, routes: list[Json], router_model: Model | None, prompts: Json) -> str:
    """One step chooses who should do the task, and that specialist does it."""
    names = [route["name"] for route in routes]

    def chosen(choice: Json) -> Json:
        for route in routes:
            if route["name"].casefold() == choice["route"].strip().casefold():
                return route
        raise ValueError(f"There is no route called “{choice['route']}”. Choose from: {', '.join(names)}.")

    listed = bullets("The routes:", (f"{route['name']}: {route['when']}".rstrip(": ") for route in routes))
    reason = part("string", "what the task is about, in one sentence")
    form = exactly(reason=reason, route=part("string", "the route's name", enum=names))
    try:
        route = consult(told(agent, paragraphs(prompts["router"], listed), router_model), form, task, chosen)
    except Stop as stop:
        if stop.reason != "stuck":
            raise
        route = routes[-1]
    return work_on(agent, route, task)


def work_on(agent: Agent, assignment: Json, brief: str) -> str:
    role, other = paragraphs(agent.role, assignment["instructions"]), assignment["agent"]
    return str(other.strategy(replace(other, role=role), brief) if other else react(replace(agent, role=role), brief))
