"""Model-written questions on the files of Thistlecombe Kennels, which is fiction."""

from datetime import date, timedelta
from statistics import mean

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
from benchmarks.own_files.tuning.files import BATH, FULL_GROOM, NIGHTLY, STAYS, files

_LOOK_UPS = [
    ask(LOOK_UP, "What time does reception open?", "8:15 am|8:15", search("reception opens", "8:15 am")),
    ask(LOOK_UP, "Which vet do we use?", "Harrowmere", search("vet", "Harrowmere Veterinary")),
    ask(LOOK_UP, "How much is a nail trim?", "£11", search("nail trim", "£11.00")),
    ask(LOOK_UP, "What does a full groom cost for a large dog?", "£52", search("full groom large", "£52.00")),
    ask(
        LOOK_UP,
        "How hot does it have to get before we stop taking the dogs out?",
        "24|above 24|over 24|more than 24",
        search("too hot for walks", "above 24°C"),
    ),
    ask(
        LOOK_UP,
        "How long do we hang on to lost property?",
        "45 days",
        search("lost property left behind", "after 45 days"),
    ),
    ask(
        LOOK_UP,
        "What's the nightly rate for a 30 kg labrador in March?",
        "£31.50",
        search("per night weight kg", "25 to 44 kg"),
    ),
]

_SUMS = [
    ask(
        SUM,
        "What do 6 nights in February cost for a medium dog?",
        6 * NIGHTLY["Medium"],
        search("medium per night", "£27.00"),
        calculate("6 * 27"),
    ),
    ask(
        SUM,
        "An owner arrived 45 minutes after the gate was locked. What do we charge for that?",
        3 * 9,
        search("late gate locked", "£9 for every quarter of an hour"),
        calculate("45 / 15 * 9"),
    ),
    ask(
        SUM,
        "The boarding charge for a booking comes to £243. How big a deposit do I ask for?",
        243 * 0.3,
        search("deposit", "30%"),
        calculate("243 * 0.3"),
    ),
    ask(
        SUM,
        "How much does a kennel assistant earn for 7 hours on a bank holiday?",
        7 * 12.8 * 1.75,
        search("bank holiday pay", "£12.80 an hour"),
        search("bank holiday pay", "one and three-quarter"),
        calculate("7 * 12.8 * 1.75"),
    ),
    ask(
        SUM,
        "How much more is a full groom than a bath for a giant dog?",
        FULL_GROOM["Giant"] - BATH["Giant"],
        search("giant bath", "£29.00"),
        search("giant full groom", "£68.00"),
        calculate("68 - 29"),
    ),
    ask(
        SUM,
        "What will a small dog's 5 nights cost in August?",
        5 * (NIGHTLY["Small"] + 4.5),
        search("small per night", "£23.50"),
        search("August supplement", "£4.50 a night"),
        calculate("5 * (23.5 + 4.5)"),
    ),
    ask(
        SUM,
        "A dog arrives on 9 October 2025. What is the last date on which it can have its kennel cough vaccine?",
        f"{date(2025, 10, 9) - timedelta(16):%d %B}",
        search("kennel cough vaccine", "at least 16 days"),
        dates("2025-10-09 - 16 days"),
    ),
]

_TABLES = [
    ask(TABLE, "How many stays are in the bookings workbook?", len(STAYS), sql("SELECT COUNT(*) FROM bookings")),
    ask(
        TABLE,
        "How much did we charge altogether for all the stays?",
        sum(stay.charged for stay in STAYS),
        sql("SELECT SUM(charged) FROM bookings"),
    ),
    ask(
        TABLE,
        "How much money are we still owed for stays?",
        sum(stay.charged for stay in STAYS if stay.paid == "No"),
        sql("SELECT SUM(charged) FROM bookings WHERE [Paid?] = 'No'"),
    ),
    ask(
        TABLE,
        "Which dog has spent the most nights with us in total?",
        leader((stay.dog, stay.nights) for stay in STAYS),
        sql("SELECT dog FROM bookings GROUP BY dog ORDER BY SUM(nights) DESC LIMIT 1"),
    ),
    ask(
        TABLE,
        "How many stays began in April 2025?",
        sum(stay.arrival.month == 4 for stay in STAYS),
        sql("SELECT COUNT(*) FROM bookings WHERE arrival LIKE '2025-04%'"),
    ),
    ask(
        TABLE,
        "On average, how many nights does a large dog stay? Give one decimal place.",
        mean(stay.nights for stay in STAYS if stay.size == "Large"),
        sql("SELECT AVG(nights) FROM bookings WHERE size = 'Large'"),
        tolerance=0.051,
    ),
    ask(
        TABLE,
        f"What was the bill for booking {STAYS[61].booking}?",
        STAYS[61].charged,
        sql(f"SELECT charged FROM bookings WHERE booking = '{STAYS[61].booking}'"),
    ),
]

_BOTH = [
    ask(
        BOTH,
        "How many of our stays were long enough to get the long-stay reduction?",
        sum(stay.nights >= 10 for stay in STAYS),
        search("long stay", "10 nights or more"),
        sql("SELECT COUNT(*) FROM bookings WHERE nights >= 10"),
    ),
    ask(
        BOTH,
        "How much went into the staff bonus pot for March 2025?",
        0.03 * sum(stay.charged for stay in STAYS if stay.arrival.month == 3),
        search("bonus pot", "3% of everything"),
        sql("SELECT 0.03 * SUM(charged) FROM bookings WHERE arrival LIKE '2025-03%'"),
        tolerance=0.011,
    ),
    ask(
        BOTH,
        "How much do we give the rescue centre for all the stays in the workbook?",
        1.5 * len(STAYS),
        search("rescue centre", "£1.50"),
        sql("SELECT 1.5 * COUNT(*) FROM bookings"),
    ),
    ask(
        BOTH,
        "At list price, what were all the baths that medium dogs had worth?",
        BATH["Medium"] * sum((stay.size, stay.grooming) == ("Medium", "Bath") for stay in STAYS),
        search("medium bath", "£17.00"),
        sql("SELECT 17 * COUNT(*) FROM bookings WHERE size = 'Medium' AND grooming = 'Bath'"),
    ),
    ask(
        BOTH,
        f"How many grams of house kibble a day should the dog on booking {STAYS[23].booking} get?",
        {"Small": 140, "Medium": 260, "Large": 390, "Giant": 560}[STAYS[23].size],
        sql(f"SELECT size FROM bookings WHERE booking = '{STAYS[23].booking}'"),
        search(f"kibble {STAYS[23].size} dogs", f"{STAYS[23].size} dogs have"),
    ),
    ask(
        BOTH,
        "How many stays were by dogs weighing 45 kg or more?",
        sum(stay.size == "Giant" for stay in STAYS),
        search("45 kg", "Giant"),
        sql("SELECT COUNT(*) FROM bookings WHERE size = 'Giant'"),
    ),
    ask(
        BOTH,
        "If the peak supplement had applied to all of Pickle's nights with us, how much extra would we have charged?",
        4.5 * sum(stay.nights for stay in STAYS if stay.dog == "Pickle"),
        search("peak supplement", "£4.50 a night"),
        sql("SELECT 4.5 * SUM(nights) FROM bookings WHERE dog = 'Pickle'"),
    ),
]

_UNANSWERED = [
    unanswered("How much is it to board a cat for a night?", about="cat|cats", near_miss="dog|dogs"),
    unanswered("What is the duty manager's hourly wage?", about="manager", near_miss="assistant|assistants"),
    unanswered(
        "How much do we charge for giving insulin injections?", about="insulin|injections?", near_miss="tablet|tablets"
    ),
    unanswered("How many weeks of maternity leave do staff get?", about="maternity", near_miss="holiday|holidays"),
    unanswered("What is our VAT registration number?"),
    unanswered("How old is Bramble?"),
    unanswered("How much did we spend on dog food in May 2025?"),
]

FIRM = Firm("Thistlecombe Kennels", files, [*_LOOK_UPS, *_SUMS, *_TABLES, *_BOTH, *_UNANSWERED])
