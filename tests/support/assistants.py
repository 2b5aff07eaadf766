"""Scripted replies for the assistants, chosen by whose instructions a request carries."""

import json

from tests.support.roles import Asked
from tests.support.stand_in import Say

OPENINGS = {
    "drafter": "You set up an AI agent",
    "passages": "For each numbered passage",
    "tables": "test questions about tables",
    "reviser": "You revise the instructions",
    "reflector": "An AI agent got some tasks wrong",
    "tracer": "Choose the cause",
}
DRAFT = {
    "is_a_job": True,
    "name": "Staff helper",
    "tools": ["search_docs"],
    "cannot_do": None,
    "instructions": "Answer from the handbook.",
    "example_task": "How much leave do staff get?",
    "loop": "simple",
    "parts": [],
    "inputs": [],
    "fields": [],
}
HANDBOOK = """# Leave
Staff get 27 days of leave in each calendar year. Managers get 32 days of leave in each year.
# Travel
The mileage rate for a private car is 46 pence. A hotel room may cost up to 140 pounds a night.
# Equipment
A laptop is replaced after 48 months of service. Broken equipment goes to Fernleigh Repairs.
"""


def assisted(worker="Done.", **assistants):
    """Each is a reply, or a function of `Asked`. A dictionary is sent as JSON."""

    def reply(body):
        asked = Asked(body)
        part = next((assistants[name] for name, words in OPENINGS.items() if words in asked.system), worker)
        part = part(asked) if callable(part) else part
        return Say(json.dumps(part)) if isinstance(part, dict) else Say(part) if isinstance(part, str) else part

    return reply


def questions_on(asked):
    """For each passage, a question whose answer is its figure."""
    filled = {}
    for number, line in enumerate(asked.task.splitlines(), 1):
        figure = next(word for word in line.split()[1:] if word.isdigit())
        filled |= {f"question_{number}": f"What about {' '.join(line.split()[2:5])}?", f"answer_{number}": figure}
    return filled


def done(job):
    job.finished.result(60)
    return job
