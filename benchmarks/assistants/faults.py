"""24 planted faults, four of each kind, on the held-out firm's Word, PDF and Excel files.

A stand-in plays the agent that goes wrong, so that each fault is known. Its tools and files are real. The tracing is
the product's own: rules first, and the real model where they run out. Only the cause is scored.
"""

import os
from collections import Counter
from typing import NamedTuple

from benchmarks.own_files.held_out.files import JOBS, files
from engine.spec import AgentSpec
from tests.support.bench import Bench
from tests.support.stand_in import KEY, StandIn, call

ABOUT = "Answer questions from the staff of Quillfeather Print & Sign, using the firm's files."
DECALS = sum(job.quantity for job in JOBS if job.product == "Window decal")
RUSHED = sum(job.rush == "Y" for job in JOBS)


class Fault(NamedTuple):
    kind: str
    task: str
    replies: list
    right: str = ""
    what_is_off: str = ""
    instructions: str = ""
    broken: str | None = None
    steps: int = 10


def search(words):
    return call("search_docs", query=words)


def sql(query):
    return call("run_sql", sql=query)


FAULTS = [
    Fault("no_file", "What do we charge for a car wrap?", [search("car wrap price"), "It is $64."], "$1,450"),
    Fault("no_file", "How many sick days do I get?", [search("sick days"), "The files do not say."], "8 days"),
    Fault(
        "no_file", "Who is the shop lead?", [search("shop lead name"), "The files do not say."], "Imogen Thistlewood"
    ),
    Fault(
        "no_file",
        "Where is the first aid kit?",
        [search("first aid kit"), "By the yellow line."],
        "In the break room cupboard",
    ),
    Fault("missed", "Is there a bounty for recommending a friend?", [search("bounty"), "No."], "$275"),
    Fault("missed", "How long do we retain client designs?", [search("retention"), "Not stated."], "18 months"),
    Fault("missed", "Who repairs the big plotter?", [search("plotter repairs"), "Not stated."], "Brindlecog Technical"),
    Fault("missed", "How long is lunch?", ["Lunch is 30 minutes."], "40 minutes"),
    Fault("misread", "What heat for tote bags?", [search("tote bags pressed"), "315 degrees."], "290"),
    Fault("misread", "What does each of 40 yard signs cost?", [search("yard sign price"), "$16.75 each."], "$13.20"),
    Fault(
        "misread",
        "What do counter staff start at?",
        [search("counter staff pay"), "$21.40."],
        what_is_off="That is the press operators' rate. It should be 18.60.",
    ),
    Fault(
        "misread", "Who supplies our ink?", [search("ink supplier"), "Brindlecog Technical."], "Ostrander Vale Supply"
    ),
    Fault("working", "Quote me 14 posters.", [search("poster price"), "They come to $112.60."], "$117.60"),
    Fault(
        "working",
        "What do we bill for 6 proofs?",
        [search("proofs billed"), call("calculator", expression="6 * 13"), "$78."],
        "$52",
    ),
    Fault(
        "working",
        "How many window decals have we printed?",
        [sql("SELECT COUNT(*) FROM job_log_jobs WHERE product = 'Window decal'"), "We printed a few."],
        str(DECALS),
    ),
    Fault(
        "working",
        "How many rush jobs did we do?",
        [sql("SELECT COUNT(*) FROM job_log_jobs WHERE rush = 'Yes'"), "None."],
        str(RUSHED),
    ),
    Fault(
        "cut_short",
        "How long is a quote good for?",
        [search("quote valid"), "Probably 30 days."],
        "21 days",
        broken="fail",
    ),
    Fault("cut_short", "What is the late fee?", [search("late fee"), "There is none."], "4%", broken="empty"),
    Fault(
        "cut_short",
        "What do 3 hours of design cost?",
        [search("design work"), search("design hourly")],
        "$174",
        steps=2,
    ),
    Fault("cut_short", "When is payday?", [search("payday")], steps=1),
    Fault(
        "instructions",
        "How many days do account customers have to pay?",
        [search("account customers pay"), "60 days."],
        "35 days",
        instructions="Account customers have 60 days to pay.",
    ),
    Fault(
        "instructions",
        "What does local delivery cost?",
        ["It is $12."],
        "$16.50",
        instructions="Local delivery costs $12.",
    ),
    Fault(
        "instructions",
        "¿Cuánto cuesta la instalación?",
        [search("installation"), "It is $72.00 an hour."],
        what_is_off="It should reply in the language of the question.",
    ),
    Fault(
        "instructions",
        "Can I give a friend a discount?",
        [search("discount"), "Yes, if you like."],
        what_is_off="It must send anything about discounts to the shop lead.",
    ),
]


def measure(workspace, model):
    stand_in, bench, named = StandIn(), Bench(workspace), Counter()
    os.environ.update(OPENAI_API_KEY=KEY, OPENAI_BASE_URL=stand_in.url)
    for name, content in files().items():
        bench.upload(name, content)
    for fault in FAULTS:
        own = {"collections": [bench.collection.name]}
        agent = AgentSpec(
            name="Benchmark",
            instructions=f"{ABOUT} {fault.instructions}",
            model="openai:test-model",
            guidance=False,
            limits={"steps": fault.steps},
            tools=["calculator", {"use": "search_docs", **own, "fault": fault.broken}, {"use": "run_sql", **own}],
        )
        stand_in.script(*fault.replies)
        (live := workspace.runs.start(agent, fault.task)).finished.result()
        real = agent.model_copy(update={"model": model})
        cause = workspace.assistants.trace(live.id, real, fault.right, fault.what_is_off)
        cause.finished.result()
        kind = cause.result.kind if cause.result else cause.problem
        named[fault.kind] += kind == fault.kind
        by = "the model" if cause.run_ids else "rules"
        print(f"{'right' if kind == fault.kind else 'WRONG'} {fault.kind}: {kind}, by {by}. {fault.task}")
    stand_in.close()
    print(f"{named.total()} of {len(FAULTS)} are named: {dict(named)}")
