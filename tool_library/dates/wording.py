"""How dates, spans and refusals are written."""

from datetime import date, datetime, time

from engine.tool import ToolError

# Spelled out, since the names that `strftime` gives depend on the computer's language.
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
# No real dates here: a small model would copy them.
FORMS = (
    "Write dates as year-month-day, in one of these forms: “DATE to DATE”, “DATE to today”, “DATE + N days”, "
    "“weekday of DATE”, “HH:MM to HH:MM”, “now in CITY”, “HH:MM CITY in CITY”, “working days DATE to DATE”."
)


def refusal(cause: str) -> ToolError:
    return ToolError(f"{cause} {FORMS}")


def amounts(**units: int) -> str:
    parts = [f"{number} {unit}{'' if abs(number) == 1 else 's'}" for unit, number in units.items() if number]
    return ", ".join(parts) or f"0 {list(units)[-1]}s"


def spoken(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day.day} {MONTHS[day.month - 1].title()} {day.year} ({day})"


def clock(moment: datetime | time) -> str:
    return f"{moment:%H:%M:%S}" if moment.second else f"{moment:%H:%M}"
