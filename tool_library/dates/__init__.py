"""Dates and times. One line of plain text in, because that is what small models write best."""

from datetime import UTC, datetime

from pydantic import Field

from engine.tool import Arguments, Example, ExampleStep, Tool, ToolKind
from tool_library.dates.queries import answer
from tool_library.dates.wording import FORMS

__all__ = ["DATES", "answer"]


class Question(Arguments):
    query: str = Field(min_length=1, description=FORMS)


DATES = ToolKind(
    id="dates",
    title="Dates and times",
    summary="Finds the time between dates, ages, weekdays, working days, and the time in other cities.",
    build=lambda *_: Tool(
        description=(
            "Works with dates and times: “2015-03-09 to today” (which gives an age), “2015-03-09 - 40 days”, "
            "“weekday of 2015-03-09”, working days, or the time in a city."
        ),
        arguments=Question,
        function=lambda call: answer(call.query, datetime.now(UTC).astimezone()),
        computes=True,
    ),
    examples=[
        Example(
            "How old was the pier on 9 March 2015?",
            [ExampleStep("Find the time between the dates.", "dates", "1962-01-20 to 2015-03-09", "53 years, 1 month")],
            "Answer.",
            "It was 53 years old.",
            given="Documents: The pier opened on 20 January 1962.",
            asked="the pier's age",
            known="It opened on 20 January 1962.",
        )
    ],
)
