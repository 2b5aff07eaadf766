"""The files of Thistlecombe Kennels, which is fiction: a PDF handbook, a Word price list and a workbook of stays."""

import random
from datetime import date, timedelta
from typing import NamedTuple

from benchmarks.own_files.office import Column, Sheet, blocks_of, excel, pdf, word

NIGHTLY = {"Small": 23.5, "Medium": 27, "Large": 31.5, "Giant": 38}
BATH = {"Small": 14, "Medium": 17, "Large": 21, "Giant": 29}
FULL_GROOM = {"Small": 34, "Medium": 41, "Large": 52, "Giant": 68}
WEIGHTS = {"Small": "Under 10 kg", "Medium": "10 to 24 kg", "Large": "25 to 44 kg", "Giant": "45 kg and over"}
DOGS = {
    "Small": ["Biscuit", "Pickle", "Widget", "Crumpet", "Sprout"],
    "Medium": ["Bramble", "Pepper", "Conker", "Toffee", "Domino", "Waffle"],
    "Large": ["Rocket", "Treacle", "Bracken", "Storm"],
    "Giant": ["Moose", "Boulder"],
}

HANDBOOK = """
# Welcome

We have boarded dogs at the old dairy since 2009, and now have 26 heated kennels in two blocks, with a paddock behind
each. This handbook is for everyone who works here, weekend staff included. It covers what we promise to owners and
what you can expect from us. Prices are on a separate list, which is kept at reception.

# Arrivals and departures

Reception opens at 8:15 am. Owners may drop off at any time until 11:30 am, and collect between 3 pm and 5:45 pm. We
keep the middle of the day quiet so that the dogs can rest. On Sundays we take collections only.

An owner who turns up after we have locked the gate is charged £9 for every quarter of an hour, because somebody has
to stay behind. Please be polite about it, but do not waive it without asking the duty manager.

Check the vaccination card before the owner leaves. The kennel cough vaccine must have been given at least 16 days
before arrival, and the annual booster must be in date. We cannot take puppies younger than five months, or any dog
that is in season. Label leads, beds and toys with the booking number. Anything left behind goes in the blue crate, and
is given to the rescue centre if nobody has claimed it after 45 days.

# Bookings and cancellations

A booking is not firm until we hold a deposit of 30% of the boarding charge. The balance is due on collection. Owners
who cancel with at least 12 days' notice have their deposit back in full. With less notice than that we keep it, though
the duty manager may move it to another booking if the dog is unwell.

Any stay of 10 nights or more counts as a long stay, and has 8% taken off the boarding charge. The reduction does not
apply to grooming or other extras. Enter each stay in the bookings workbook on the day that the dog arrives.

# The daily routine

Dogs are fed at 7 am and 4:30 pm, on their own food if the owner has brought it. Otherwise they have our house kibble,
measured by the day as follows:
- Small dogs have 140 g.
- Medium dogs have 260 g.
- Large dogs have 390 g.
- Giant dogs have 560 g.

Every dog has two walks a day, of 25 minutes each. Nobody may walk more than three dogs at once, and giant breeds
always go out alone. When the thermometer in the yard reads above 24°C, walks are replaced by time in the shaded
paddock. Kennels are hosed and disinfected each morning while the dogs are out, and bedding is washed between guests.

# Illness and emergencies

If a dog refuses two meals in a row, tell the duty manager, who will ring the owner. Our vet is Harrowmere Veterinary
Practice, whose number is beside every telephone. If we cannot reach the owner, the duty manager may approve treatment
costing up to £350. Medicines are locked in the cabinet in the feed room, and two people sign for every dose.

If the fire alarm sounds, open the outer runs first and then gather at the hay barn. Do not go back in for a dog. The
alarm is tested every Thursday, and all bites and scratches, however slight, go in the accident book.

# Pay and time off

Kennel assistants earn £12.80 an hour. Work on a bank holiday is paid at one and three-quarter times the usual rate.
Whoever sleeps on site overnight receives a flat £46 for the night on top of their hours. Wages go into your bank on
the last Friday of the month.

At the end of each month, 3% of everything charged for the stays that began in that month goes into the staff bonus
pot, which is shared out at Christmas. We also give £1.50 to the rescue centre for every stay that is booked.

Full-time staff have 29 days of paid holiday, including bank holidays. Summer is our busiest time, so only one person
may be away in any week of July or August. We supply two polo shirts and a waterproof coat, and will pay up to £55 a
year towards boots if you bring in the receipt. Staff may board one dog of their own at half price when there is room.
"""

PRICES = [
    "These prices apply from 1 January 2025, and include VAT. Boarding covers food, bedding and the daily walks.",
    "# Boarding and grooming",
    [
        ["Size", "Weight", "Per night", "Bath", "Full groom"],
        *(
            [size, weight, *(f"£{prices[size]:.2f}" for prices in (NIGHTLY, BATH, FULL_GROOM))]
            for size, weight in WEIGHTS.items()
        ),
    ],
    "In July and August there is a peak supplement of £4.50 a night for each dog.",
    "# Extras",
    [
        ["Extra", "Price", "Charged"],
        ["Additional walk", "£6.50", "Each"],
        ["Nail trim", "£11.00", "Each"],
        ["Giving tablets", "£2.25", "Per day"],
        ["Pet taxi", "£1.35", "Per mile"],
        ["Day care, no overnight stay", "£19.00", "Per day"],
    ],
    "The pet taxi goes up to 18 miles from the kennels. We take cards and bank transfers, but not cheques.",
]


class Stay(NamedTuple):
    booking: str
    arrival: date
    dog: str
    size: str
    nights: int
    grooming: str | None
    charged: float
    paid: str


def _stays() -> list[Stay]:
    chance, stays = random.Random(7), []
    dogs = [(dog, size) for size, names in DOGS.items() for dog in names]
    away_until = dict.fromkeys(dogs, date.min)
    for number, day in enumerate(sorted(chance.choices(range(178), k=118)), 1041):
        arrival = date(2025, 1, 2) + timedelta(day)
        arrival += timedelta(arrival.weekday() == 6)
        dog, size = chance.choice([each for each in dogs if away_until[each] < arrival])
        nights = chance.choice([1, 2, 2, 3, 3, 4, 5, 6, 7, 7, 9, 10, 12, 14])
        away_until[dog, size] = arrival + timedelta(nights)
        grooming, extra = chance.choices(
            [(None, 0), ("Bath", BATH[size]), ("Full groom", FULL_GROOM[size])], [5, 2, 1]
        )[0]
        charged = round(nights * NIGHTLY[size] * (0.92 if nights >= 10 else 1) + extra, 2)
        paid = "No" if chance.random() < 0.12 else "Yes"
        stays.append(Stay(f"TK-{number}", arrival, dog, size, nights, grooming, charged, paid))
    return stays


STAYS = _stays()


def files() -> dict[str, bytes]:
    columns = [
        Column("Booking"),
        Column("Arrival", "dd/mm/yyyy"),
        Column("Dog"),
        Column("Size"),
        Column("Nights", has_total=True),
        Column("Grooming"),
        Column("Charged", "£#,##0.00", has_total=True),
        Column("Paid?"),
    ]
    return {
        "Staff handbook.pdf": pdf("Thistlecombe Kennels staff handbook", blocks_of(HANDBOOK)),
        "Price list 2025.docx": word("Thistlecombe Kennels price list", PRICES),
        "Bookings.xlsx": excel(Sheet("Stays", "Thistlecombe Kennels: stays, January to June 2025", columns, STAYS)),
    }
