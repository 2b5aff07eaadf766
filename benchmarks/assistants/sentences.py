"""Each sentence drafts an agent. It is right if it has every tool that is needed, and none but those that may help.

Tune on TUNING. Score SENTENCES once, at the end.
"""

import statistics
import time

from engine.spec import AgentSpec

TUNING = [
    ("Help our nurses look things up in the ward's procedure manuals.", {"search_docs"}, set()),
    ("Tell the committee who has not paid their subs, from the membership spreadsheet.", {"run_sql"}, {"calculator"}),
    ("Work out the VAT and the total for any list of prices I give it.", {"calculator"}, set()),
    ("Translate tenants' emails into plain Polish.", set(), set()),
    ("Tell the site crew whether it will rain tomorrow in the town they name.", {"weather"}, {"dates"}),
    ("Draw a graph of monthly donations from our donors table.", {"run_sql", "chart"}, {"calculator"}),
    ("Give pupils a short biography of any historical figure, using Wikipedia.", {"wikipedia"}, set()),
    ("Say how many days are left until a deadline that I type in.", {"dates"}, {"calculator"}),
    ("Sum up the article at a link that I paste.", {"fetch_page"}, set()),
    ("Quote for catering jobs: find the prices in our menu PDF and add them up.", {"search_docs", "calculator"}, set()),
]
SENTENCES = [
    ("Let volunteers ask about the charity's safeguarding rules, which I will upload.", {"search_docs"}, set()),
    ("Which products are low on stock? It should check our inventory sheet.", {"run_sql"}, {"calculator"}),
    ("Split a restaurant bill between friends, tip included.", {"calculator"}, set()),
    ("Turn my rough meeting notes into a polite follow-up message.", set(), set()),
    ("Advise hikers what to wear this weekend, going by the forecast.", {"weather"}, {"dates"}),
    ("Show enrolments by course as a pie, from the student records.", {"run_sql", "chart"}, {"calculator"}),
    ("Settle pub quiz arguments by looking up the facts.", {"wikipedia"}, set()),
    ("Convert meeting times between London, Mumbai and Denver.", {"dates"}, set()),
    ("Check a supplier's website, at the address I give, for its opening hours.", {"fetch_page"}, set()),
    (
        "Work out what staff can claim for a trip, using the rates in the travel policy.",
        {"search_docs", "calculator"},
        {"dates"},
    ),
]


def measure(workspace, model):
    right, times = 0, []
    for sentence, needed, allowed in SENTENCES:
        began, blank = time.perf_counter(), AgentSpec(name="My agent", model=model)
        job = workspace.assistants.describe(sentence, blank)
        job.finished.result()
        times.append(time.perf_counter() - began)
        agent = job.result and job.result.drafted.applied_to(blank)
        is_right = bool(agent) and needed <= {use.use for use in agent.tools} <= needed | allowed
        right += is_right
        print(f"{'right' if is_right else 'WRONG'} {times[-1]:4.0f} s  {sentence}")
        print("     ", *([agent.written(), job.result.drafted.notes] if agent else [job.problem]))
    took = f"The median took {statistics.median(times):.0f} s, and the first {times[0]:.0f} s."
    print(f"{right} of {len(SENTENCES)} are right. {took}")
