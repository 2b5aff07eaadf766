"""One step chooses a route, and that specialist does the task."""

import pytest

from engine.agents.references import names_in, with_teammates
from engine.errors import UserError
from engine.spec import AgentSpec
from tests.support.roles import asked_of, cast

DESK = {
    "strategy": {
        "use": "router",
        "routes": [
            {"agent": "Billing", "when": "Invoices and refunds"},
            {"name": "Other", "instructions": "Be brief."},
        ],
    },
    "agents": [{"name": "Billing", "instructions": "You do bills.", "tools": ["calculator"]}],
}


def sections(finished):
    return [(event.title, event.text) for event in finished.of("section")]


@pytest.mark.parametrize(
    ("route", "title", "words"), [("billing ", "Billing", "You do bills."), ("Other", "Other", "Be brief.")]
)
def test_the_chosen_route_gets_the_task_and_its_reason_is_logged(run, stand_in, route, title, words):
    finished = run(cast(router={"reason": "Because.", "route": route}, worker="Paid."), task="My bill?", **DESK)

    [router], [worker] = asked_of(stand_in, "router"), asked_of(stand_in, "worker")
    assert "- Billing: Invoices and refunds\n- Other: Anything else." in router.system
    assert (worker.task, words in worker.system) == ("My bill?", True)
    assert sections(finished) == [("Choosing a route", ""), (title, "Because.")]
    assert (finished.end.answer, finished.end.steps) == ("Paid.", 2)


def test_a_model_that_names_no_route_leaves_the_task_to_the_last(run, stand_in):
    finished = run(cast(router={"reason": "Hm.", "route": "Sales"}, worker="Briefly."), **DESK)

    assert "There is no route called “Sales”" in asked_of(stand_in, "router")[1].last
    assert sections(finished)[-1] == ("Other", "No route was chosen, so the task goes to the last one.")
    assert finished.end.answer == "Briefly."


def test_routes_of_one_name_are_told_apart_and_described_by_their_agents(run, stand_in):
    desk = {**DESK, "strategy": {"use": "router", "routes": ["Billing", "Billing", "Billing"]}}

    finished = run(cast(router={"reason": "So.", "route": "Billing 2"}), **desk)

    assert "- Billing: You do bills.\n- Billing 2: You do bills." in asked_of(stand_in, "router")[0].system
    assert finished.of("section")[-1].path == "route/2"


def test_saving_links_each_specialist_and_refuses_a_circle(workspace):
    desk = workspace.agents.save(AgentSpec(name="Desk", **DESK))
    _, billing = workspace.agents.find("Billing")

    assert names_in(desk.spec, with_teammates) == [billing.id]
    with pytest.raises(UserError, match="Billing → Desk → Billing"):
        workspace.agents.save(AgentSpec(name="Billing", strategy={"use": "router", "routes": ["Desk"]}), billing)
