"""Routing: one step chooses who should do the task, and that specialist does it."""

from collections.abc import Mapping

from pydantic import BaseModel, Field

from engine.conversation.structured import Form
from engine.errors import UserError
from engine.log.endings import Ending
from engine.run import Run
from engine.spec import AgentSpec, ModelName, Strict, Text
from engine.strategies.base import Strategy, setting
from engine.strategies.diagram import ANSWER, INSTRUCTIONS, Box, Diagram
from engine.strategies.pipeline import work_on
from engine.strategies.stages import Assignment, TeamOptions, assignment_names
from engine.support.text import bullets, one_line, paragraphs

MOST_ROUTES = 10
ROUTER = "Do not do the task. Choose the one route below that suits it best. If none does, choose the last."


class Route(Assignment):
    when: Text = setting(
        "", "When to choose it", "The router reads this. Without it, it reads the agent's description."
    )


class RouterPrompts(Strict):
    router: Text = setting(ROUTER, "Choosing a route")


class RouterOptions(TeamOptions):
    listed_as = "routes"
    routes: tuple[Route, ...] = setting((Route(name="Other"),), "Routes", min_length=1, max_length=MOST_ROUTES)
    """The last is the fallback."""
    router_model: ModelName | None = setting(None, "Another model for choosing the route")
    prompts: RouterPrompts = RouterPrompts()


async def router(run: Run, task: str) -> str:
    options = run.options(RouterOptions)
    routes = routes_of(options, run.agent, {name: member.agent for name, member in run.ready_agent.team.items()})
    name, reason = await choose(run.branch("routing"), task, routes, options)
    chosen = run.branch(f"route/{list(routes).index(name) + 1}").begin("route", name, reason)
    return chosen.finish(await work_on(chosen, routes[name], task))


async def choose(run: Run, task: str, routes: dict[str, Route], options: RouterOptions) -> tuple[str, str]:
    """The route's name, and the reason for it."""

    class Choice(BaseModel):
        reason: str = Field(description="what the task is about, in one sentence")
        route: str = Field(description="the route's name", json_schema_extra={"enum": [*routes]})

    def named(choice: Choice) -> str:
        if found := next((name for name in routes if name.casefold() == choice.route.strip().casefold()), None):
            return found
        raise UserError(f"There is no route called “{one_line(choice.route, 80)}”. Choose from: {', '.join(routes)}.")

    listed = bullets("The routes:", (f"{name}: {route.when}".rstrip(": ") for name, route in routes.items()))
    form = Form("router", Choice, paragraphs(options.prompts.router, listed), check=named)
    try:
        choice = await run.begin("routing", "Choosing a route").changed(model=options.router_model).consult(form, task)
    except Ending as ending:
        if not ending.is_own_failure:
            raise
        run.finish(ending.why, "failed")
        return list(routes)[-1], "No route was chosen, so the task goes to the last one."
    run.finish(named(choice))
    return named(choice), choice.reason


def routes_of(options: RouterOptions, agent: AgentSpec, team: Mapping[str, AgentSpec]) -> dict[str, Route]:
    """Under names that differ, and each with words that say when to choose it."""
    routes: dict[str, Route] = {}
    for number, (name, route) in enumerate(zip(assignment_names(options, agent, team), options.routes, strict=True)):
        while name.casefold() in map(str.casefold, routes):
            name = f"{name} {number + 1}"
        other = team.get(route.agent or "")
        about = (other.description or other.instructions) if other else ""
        fallback = "Anything else." if number + 1 == len(options.routes) else one_line(about or route.instructions, 300)
        routes[name] = route.model_copy(update={"when": " ".join(route.when.split()) or fallback})
    return routes


ROUTING = Strategy(
    id="router",
    title="Router",
    summary="One step chooses a specialist, who does the task. Best when tasks come in a few kinds.",
    cost="One step more than the specialist alone.",
    loop=router,
    steps=lambda options: (2, 11),
    shape="routes",
    options=RouterOptions,
    diagram=Diagram(
        (
            Box(
                "Router",
                "thought",
                about="One step reads the task and the routes, and chooses one. Its reason is shown in the timeline.",
                holds=(INSTRUCTIONS, "router_model", "prompts.router"),
                lit_by=("routing",),
            ),
            Box(
                "Route",
                "action",
                pruned=True,
                each=True,
                about="It gets the task if the router chooses it. The last route gets whatever suits no other.",
                lit_by=("route",),
            ),
            ANSWER,
        )
    ),
    lit_lines={"routing": "choose(", "route": "work_on("},
)
