"""Model-written questions on the files of Quillfeather Print & Sign, which is fiction."""

from datetime import date, timedelta
from statistics import mean

from benchmarks.own_files.held_out.files import CUSTOMERS, JOBS, PRODUCTS, files
from benchmarks.own_files.questions import (
    BOTH,
    LOOK_UP,
    SUM,
    TABLE,
    Firm,
    ask,
    calculate,
    dates,
    leader,
    search,
    sql,
    unanswered,
)

_TOWNS = {name: town for name, _, town in CUSTOMERS}
_A_JOB = next(job for job in JOBS[30:] if job.rush == "N" and job.product == "Tote bag")

_LOOK_UPS = [
    ask(
        LOOK_UP,
        "How many days do account customers have to pay?",
        "35",
        search("account customers pay", "35 days to pay"),
    ),
    ask(
        LOOK_UP,
        "Who do I call when the wide-format printer breaks down?",
        "Brindlecog",
        search("printer breaks down", "Brindlecog Technical"),
    ),
    ask(LOOK_UP, "What's our hourly rate for installation?", "$72", search("installation", "$72.00")),
    ask(
        LOOK_UP,
        "What temperature do I set the heat press to for tote bags?",
        "290",
        search("tote bags pressed", "pressed at 290"),
    ),
    ask(
        LOOK_UP,
        "How old do you have to be to use the paper cutter?",
        "19|under 19|younger than 19",
        search("age paper cutter", "under 19"),
    ),
    ask(
        LOOK_UP,
        "Is there a reward for referring a friend for a job here? How much?",
        "$275",
        search("referral new hire", "$275"),
    ),
    ask(
        LOOK_UP,
        "What is the price per sign if someone orders 40 yard signs?",
        "$13.20",
        search("yard sign price", "$13.20"),
    ),
]

_SUMS = [
    ask(
        SUM,
        "Quote me 14 posters, no extras.",
        14 * PRODUCTS["Poster"][0],
        search("poster", "$8.40"),
        calculate("14 * 8.4"),
    ),
    ask(
        SUM,
        "What would 70 T-shirts come to?",
        70 * PRODUCTS["T-shirt"][1],
        search("T-shirt", "$14.60"),
        calculate("70 * 14.6"),
    ),
    ask(
        SUM,
        "A customer went through 6 proofs. What do we bill for the proofs?",
        (6 - 2) * 13,
        search("proofs", "first two proofs are free, and each one after that is billed at $13"),
        calculate("(6 - 2) * 13"),
    ),
    ask(
        SUM,
        "How many days of vacation will I have earned after 9 full months?",
        9 * 1.25,
        search("vacation", "1.25 days"),
        calculate("9 * 1.25"),
    ),
    ask(
        SUM,
        "What does a new press operator make for 5 hours on the evening shift?",
        5 * (21.4 + 2.15),
        search("press operators", "$21.40"),
        search("evening shift", "$2.15"),
        calculate("5 * (21.4 + 2.15)"),
    ),
    ask(
        SUM,
        "A job would normally cost $460. What is its price as a rush job?",
        460 * 1.35,
        search("rush job", "35% more"),
        calculate("460 * 1.35"),
    ),
    ask(
        SUM,
        "We dated a written quote August 26, 2024. On what date does it run out?",
        f"{date(2024, 8, 26) + timedelta(21):%B %d}",
        search("quote", "21 days"),
        dates("2024-08-26 + 21 days"),
    ),
]

_TABLES = [
    ask(
        TABLE,
        "How many rush jobs did we do?",
        sum(job.rush == "Y" for job in JOBS),
        sql("SELECT COUNT(*) FROM job_log_jobs WHERE rush = 'Y'"),
    ),
    ask(
        TABLE,
        "What's the total value of the jobs ordered in October 2024?",
        sum(job.amount for job in JOBS if job.ordered.month == 10),
        sql("SELECT SUM([Amount ($)]) FROM job_log_jobs WHERE [Order Date] LIKE '2024-10%'"),
    ),
    ask(
        TABLE,
        "Who is our biggest customer by dollars?",
        leader((job.customer, job.amount) for job in JOBS),
        sql("SELECT customer FROM job_log_jobs GROUP BY customer ORDER BY SUM([Amount ($)]) DESC LIMIT 1"),
    ),
    ask(
        TABLE,
        "How many window decals have we printed in all?",
        sum(job.quantity for job in JOBS if job.product == "Window decal"),
        sql("SELECT SUM(qty) FROM job_log_jobs WHERE product = 'Window decal'"),
    ),
    ask(
        TABLE,
        "What was the amount of our largest single job?",
        max(job.amount for job in JOBS),
        sql("SELECT MAX([Amount ($)]) FROM job_log_jobs"),
    ),
    ask(
        TABLE,
        "What is the average amount of an Oxbarrow Realty job, to the cent?",
        mean(job.amount for job in JOBS if job.customer == "Oxbarrow Realty"),
        sql("SELECT AVG([Amount ($)]) FROM job_log_jobs WHERE customer = 'Oxbarrow Realty'"),
        tolerance=0.011,
    ),
    ask(
        TABLE,
        "How many jobs came from customers based in Glimmerton?",
        sum(_TOWNS[job.customer] == "Glimmerton" for job in JOBS),
        sql("SELECT COUNT(*) FROM job_log_jobs JOIN job_log_customers USING (customer) WHERE town = 'Glimmerton'"),
    ),
]

_BOTH = [
    ask(
        BOTH,
        "How many jobs in the log were big enough to need the shop lead's signature?",
        sum(job.amount > 900 for job in JOBS),
        search("signature", "more than $900"),
        sql("SELECT COUNT(*) FROM job_log_jobs WHERE [Amount ($)] > 900"),
    ),
    ask(
        BOTH,
        "What do the late fees on all the overdue jobs add up to?",
        0.04 * sum(job.amount for job in JOBS if job.status == "Overdue"),
        search("late fee", "4% of its amount"),
        sql("SELECT 0.04 * SUM([Amount ($)]) FROM job_log_jobs WHERE status = 'Overdue'"),
        tolerance=0.03,
    ),
    ask(
        BOTH,
        "How big a rebate has Pellwick Youth Soccer earned on the jobs in the log?",
        0.06 * sum(job.amount for job in JOBS if job.customer == "Pellwick Youth Soccer"),
        search("rebate", "rebate of 6%"),
        sql("SELECT 0.06 * SUM([Amount ($)]) FROM job_log_jobs WHERE customer = 'Pellwick Youth Soccer'"),
        tolerance=0.011,
    ),
    ask(
        BOTH,
        "If every rush job in the log was on time, how much did we pay staff in thank-yous?",
        7 * sum(job.rush == "Y" for job in JOBS),
        search("rush thank-you", "$7 thank-you"),
        sql("SELECT 7 * COUNT(*) FROM job_log_jobs WHERE rush = 'Y'"),
    ),
    ask(
        BOTH,
        f"How many business days is the standard turnaround for the product on job {_A_JOB.number}?",
        PRODUCTS[_A_JOB.product][2],
        sql(f"SELECT product FROM job_log_jobs WHERE [Job #] = '{_A_JOB.number}'"),
        search(f"{_A_JOB.product} turnaround", f"{PRODUCTS[_A_JOB.product][2]} business days"),
    ),
    ask(
        BOTH,
        "Had we sold a wire stake with every yard sign in the log, what would the stakes have brought in?",
        1.85 * sum(job.quantity for job in JOBS if job.product == "Yard sign"),
        search("wire stake", "$1.85"),
        sql("SELECT 1.85 * SUM(qty) FROM job_log_jobs WHERE product = 'Yard sign'"),
    ),
    ask(
        BOTH,
        "What would we have charged for local delivery of every one of Tinderlake Dental's jobs?",
        16.5 * sum(job.customer == "Tinderlake Dental" for job in JOBS),
        search("local delivery", "$16.50"),
        sql("SELECT 16.5 * COUNT(*) FROM job_log_jobs WHERE customer = 'Tinderlake Dental'"),
    ),
]

_UNANSWERED = [
    unanswered("What do we charge for a printed hoodie?", about="hoodies?", near_miss="shirt|shirts|tote"),
    unanswered(
        "What is the starting hourly wage for a designer?",
        about="designers?",
        near_miss="operator|operators|counter|design work",
    ),
    unanswered("How many paid sick days do I get a year?", about="sick", near_miss="vacation"),
    unanswered("What does it cost to ship an order out of state?", about="state", near_miss="local"),
    unanswered("What's the code for the alarm?"),
    unanswered("What is Dunmarsh Roofing's phone number?"),
    unanswered(
        "How much profit did we make in September 2024?", about="profits?", near_miss="revenue|sales|jobs|orders"
    ),
]

FIRM = Firm("Quillfeather Print & Sign", files, [*_LOOK_UPS, *_SUMS, *_TABLES, *_BOTH, *_UNANSWERED])
