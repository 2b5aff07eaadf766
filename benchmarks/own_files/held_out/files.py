"""The files of Quillfeather Print & Sign, which is fiction: a Word handbook, a PDF of rates and a workbook of jobs."""

import random
from datetime import date, timedelta
from typing import NamedTuple

from benchmarks.own_files.office import Column, Sheet, blocks_of, excel, pdf, word

# The price of each in a short run, the price of each in a long run, and the business days to make them.
PRODUCTS = {
    "Poster": (8.4, 6.9, 2),
    "Yard sign": (16.75, 13.2, 4),
    "Vinyl banner": (64, 55, 5),
    "Window decal": (12.3, 9.85, 3),
    "T-shirt": (18.5, 14.6, 8),
    "Tote bag": (11.25, 8.7, 9),
}
LONG_RUN = 25
CUSTOMERS = [
    ("Fernwhistle Brewing", "Business", "Alder Flats"),
    ("Oxbarrow Realty", "Business", "Corvin"),
    ("Tinderlake Dental", "Business", "Corvin"),
    ("Glimmerton Library Friends", "Nonprofit", "Glimmerton"),
    ("Pellwick Youth Soccer", "Nonprofit", "Alder Flats"),
    ("Marrowgate Hardware", "Business", "Glimmerton"),
    ("Sablecreek Academy", "School", "Corvin"),
    ("Juniper Hollow Theater", "Nonprofit", "Alder Flats"),
    ("Dunmarsh Roofing", "Business", "Alder Flats"),
]

HANDBOOK = """
# About the shop

Quillfeather started in a garage in 2014 with one secondhand press, and moved to Foundry Lane three years later. There
are eleven of us now, split between the front counter, the design desk and the production floor. Read this guide in
your first week, and ask the shop lead about anything it leaves out. What we charge is on the rate sheet.

# Taking an order

The counter is staffed from 7:45 a.m. to 5:30 p.m. on weekdays. Every order gets a job number and a line in the job
log, even a reprint. Any job worth more than $900 needs the shop lead's signature before we order stock for it.

Ask for artwork as a PDF. Photos must be at least 240 dpi at the size they will be printed, or they come out fuzzy and
we get the blame. Nothing goes to press until the customer has approved a proof in writing. The first two proofs are
free, and each one after that is billed at $13. A written quote is good for 21 days from the date on it.

We keep a customer's artwork on the server for 18 months after their last order, and then it is erased. Finished work
waits on the pickup shelf for 60 days before we recycle it.

# Getting paid

Walk-in customers pay when they order. Account customers are invoiced on pickup, and have 35 days to pay. When an
invoice is marked overdue in the job log, we add a one-time late fee of 4% of its amount. Do not take a new order from
an overdue account without checking with the bookkeeper.

Registered nonprofits get a rebate of 6% of what they have ordered, which we mail as a check after the end of the year.
Schools and businesses do not qualify. If the mistake in a job is ours, we reprint it for nothing, provided the customer
tells us within seven business days. A typo that was on the approved proof is not our mistake.

# On the production floor

Closed shoes are required past the yellow line, and long hair must be tied back. A few rules have no exceptions:
- Nobody under 19 may run the guillotine cutter.
- Anything heavier than 55 pounds takes two people to lift.
- The heat press is never left on in an empty room.
- Solvent rags go in the red can, which is emptied every night.

Shirts are pressed at 315 degrees Fahrenheit for 14 seconds. Tote bags scorch more easily, and are pressed at 290 for
the same time. When you pull blanks for a shirt order, pull 5% more than the customer asked for to cover misprints,
and return what you do not use.

The wide-format printer gets a nozzle check each morning. If it breaks down, call Brindlecog Technical, who hold the
service contract, and do not open the carriage yourself. Ink and vinyl come from Ostrander Vale Supply on Tuesdays.

# Hours, pay and perks

Press operators start at $21.40 an hour, and counter staff at $18.60. The evening shift, which we run before elections
and graduations, pays a further $2.15 an hour. Payday is every other Wednesday. Anyone who works more than six hours
takes an unpaid lunch of 40 minutes.

You earn 1.25 days of paid vacation for each full month that you work. If you are sick, text the shop lead before your
shift starts. Whoever takes a rush job through to pickup on time gets a $7 thank-you in their next paycheck, and
anyone who brings us a new hire gets $275 once that person has stayed six months.

Park behind the building, and leave the spaces out front for customers. The last person out shuts off the compressor,
checks the heat press and sets the alarm.
"""

RATES = [
    "Rates for 2024, in US dollars. They are for printing on one side from artwork that is ready to print.",
    "# Products",
    [
        ["Product", f"Each, 1 to {LONG_RUN - 1}", f"Each, {LONG_RUN} or more", "Turnaround"],
        *(
            [name, f"${short:.2f}", f"${long:.2f}", f"{days} business days"]
            for name, (short, long, days) in PRODUCTS.items()
        ),
    ],
    "Turnaround is counted from the day that you approve the proof. A rush job is ready in half the time, and costs "
    "35% more.",
    "# Services",
    [
        ["Service", "Rate", "Unit"],
        ["Design work", "$58.00", "per hour"],
        ["Installation", "$72.00", "per hour"],
        ["Laminating a poster", "$3.60", "each"],
        ["Wire stake for a yard sign", "$1.85", "each"],
        ["Local delivery", "$16.50", "per job"],
    ],
    "Local delivery covers Alder Flats, Corvin and Glimmerton. Services are billed separately from printing.",
]


class Job(NamedTuple):
    number: str
    ordered: date
    customer: str
    product: str
    quantity: int
    rush: str
    amount: float
    status: str


def _jobs() -> list[Job]:
    chance, jobs = random.Random(12), []
    weekdays = [day for offset in range(173) if (day := date(2024, 7, 1) + timedelta(offset)).weekday() < 5]
    for number, ordered in enumerate(sorted(chance.choices(weekdays, k=87)), 5203):
        product = chance.choice(list(PRODUCTS))
        quantity = (
            chance.randint(1, 6) if product == "Vinyl banner" else chance.choice([6, 10, 12, 20, 30, 40, 60, 80, 100])
        )
        is_rush = chance.random() < 0.2
        amount = round(quantity * PRODUCTS[product][quantity >= LONG_RUN] * (1.35 if is_rush else 1), 2)
        status = chance.choices(["Paid", "Invoiced" if ordered > date(2024, 11, 17) else "Overdue"], [5, 1])[0]
        customer = chance.choice(CUSTOMERS)[0]
        jobs.append(Job(f"Q{number}", ordered, customer, product, quantity, "Y" if is_rush else "N", amount, status))
    return jobs


JOBS = _jobs()


def files() -> dict[str, bytes]:
    columns = [
        Column("Job #"),
        Column("Order Date", "m/d/yyyy"),
        Column("Customer"),
        Column("Product"),
        Column("Qty"),
        Column("Rush"),
        Column("Amount ($)", "#,##0.00", has_total=True),
        Column("Status"),
    ]
    return {
        "Employee Guide.docx": word("Quillfeather Print & Sign Employee Guide", blocks_of(HANDBOOK)),
        "rate-sheet.pdf": pdf("Quillfeather Print & Sign Rate Sheet", RATES),
        "Job Log.xlsx": excel(
            Sheet("Jobs", "Quillfeather Job Log, July - December 2024", columns, JOBS),
            Sheet("Customers", "Account Customers", [Column("Customer"), Column("Type"), Column("Town")], CUSTOMERS),
        ),
    }
