"""Improve, with two tries, on an agent whose instructions are poor on purpose: they never name the three teams."""

import time

from engine.assistants import report
from engine.spec import AgentSpec
from engine.test_sets.cases import CaseSet, case

MESSAGES = {
    "Accounts": [
        "I was charged twice for my bike service.",
        "Please send me a VAT invoice for last month.",
        "My refund has still not reached my card.",
        "Why has my monthly payment gone up?",
        "The discount code was not taken off my bill.",
    ],
    "Workshop": [
        "My rear brake squeals whenever it rains.",
        "The chain slips off in top gear.",
        "The battery will not hold its charge any more.",
        "My front wheel wobbles since I hit a kerb.",
        "There is a crack in the frame near the saddle.",
    ],
    "Dispatch": [
        "My parcel was due on Monday and has not come.",
        "Can you send my order to my office instead?",
        "The tracking number does not work.",
        "The courier left my box at the wrong house.",
        "When will my helmet be shipped?",
    ],
}


def measure(workspace, model):
    poor = "Say in a few words what the customer's message is about."
    agent, began = AgentSpec(name="Sorter", instructions=poor, strategy="direct", model=model), time.perf_counter()
    cases = CaseSet(name="Messages", cases=[case(text, team) for team, texts in MESSAGES.items() for text in texts])
    id = workspace.assistants.improve(workspace.tests.named(cases.name), cases, (agent, None), tries=2)
    (job := workspace.assistants.resume(id, None)).finished.result()
    state = workspace.assistants.standing(id).state
    for row, one in zip(report.rows(state), state.candidates, strict=True):
        print(row, repr(one.agent and one.agent.instructions))
    print(job.problem or report.conclusion(state), f"It took {(time.perf_counter() - began) / 60:.0f} minutes.")
